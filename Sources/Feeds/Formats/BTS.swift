import Clocks
import Documents
import Events
import Support

/// On-time performance from the US Bureau of Transportation Statistics, under any of its four styles of header.
struct BTS: TableLayout {
  private let date, carrier, flight, tail, origin, destination, departs, arrives, minutes: Int?
  private let departureDelay, arrivalDelay, cancelled, diverted, divertedTo, divertedDelay: Int?
  private let intake: Intake

  static func recognises(_ header: Header) -> Bool {
    header.has("FL_DATE") || header["CRSDepTime", "Reporting_Airline", "UniqueCarrier", "OP_UNIQUE_CARRIER"] != nil
  }

  init(_ header: Header, intake: Intake) throws {
    self.intake = intake
    intake.customaryOrder = .mdy
    date = header["FlightDate", "FL_DATE"]
    // The unique codes mark a reused designator, as in "PA (1)", so they come last.
    carrier =
      header[
        "IATA_CODE_Reporting_Airline", "OP_CARRIER", "Carrier", "Reporting_Airline", "OP_UNIQUE_CARRIER",
        "UniqueCarrier"]
    flight = header["Flight_Number_Reporting_Airline", "FlightNum", "OP_CARRIER_FL_NUM", "FL_NUM"]
    (tail, origin, destination) = (header["Tail_Number", "TailNum"], header["Origin"], header["Dest"])
    (departs, arrives, minutes) = (header["CRSDepTime"], header["CRSArrTime"], header["CRSElapsedTime"])
    (departureDelay, arrivalDelay) = (header["DepDelay"], header["ArrDelay"])
    (cancelled, diverted, divertedTo, divertedDelay) = (
      header["Cancelled"], header["Diverted"], header["Div1Airport"], header["DivArrDelay"]
    )
    try header.require([
      "the date (FL_DATE)": date, "the origin (ORIGIN)": origin, "the destination (DEST)": destination,
      "the scheduled departure time (CRS_DEP_TIME)": departs,
      // A flight can go without a number, but whoever must export again should add it too.
      "the flight number (OP_CARRIER_FL_NUM)": flight ?? departs,
    ])
  }

  func read(_ row: CSVReader.Row) throws {
    func isSet(_ column: Int?) throws -> Bool { try OnTimeRecord.number(row[column]) == 1 }
    let record = OnTimeRecord(
      day: try (intake.written(row[date])?.day).orThrow(Failure("the row has no date")),
      carrier: row[carrier].map { $0.cut(at: " ")?.before ?? $0 }, number: row[flight], tail: row[tail],
      origin: row[origin],
      destination: row[destination], departs: row[departs], arrives: row[arrives], minutes: row[minutes],
      departureDelay: row[departureDelay], arrivalDelay: row[arrivalDelay] ?? row[divertedDelay],
      status: try isSet(cancelled) ? .cancelled : isSet(diverted) ? .diverted : nil)
    var event = try record.event(in: intake)
    if record.status == .diverted { event.diversion = row[divertedTo].map(intake.airports.named) }
    intake.add(event)
  }
}
