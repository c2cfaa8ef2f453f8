import Clocks
import Documents
import Events
import Support

/// flights.csv of the nycflights13 data set.
struct NYCFlights13: TableLayout {
  private let year, month, day, carrier, flight, tail, origin, destination: Int?
  private let departs, arrives, departed, departureDelay, arrivalDelay: Int?
  private let intake: Intake

  static func recognises(_ header: Header) -> Bool { header.has("year", "month", "day", "sched_dep_time") }

  init(_ header: Header, intake: Intake) throws {
    self.intake = intake
    (year, month, day) = (header["year"], header["month"], header["day"])
    (carrier, flight, tail) = (header["carrier"], header["flight"], header["tailnum"])
    (origin, destination) = (header["origin"], header["dest"])
    (departs, arrives, departed) = (header["sched_dep_time"], header["sched_arr_time"], header["dep_time"])
    (departureDelay, arrivalDelay) = (header["dep_delay"], header["arr_delay"])
    try header.require([
      "year": year, "month": month, "day": day, "origin": origin, "dest": destination, "sched_dep_time": departs,
      "dep_time": departed,
    ])
  }

  func read(_ row: CSVReader.Row) throws {
    func cell(_ column: Int?) -> String? { row[column].flatMap { $0 == "NA" ? nil : $0 } }
    func number(_ column: Int?) throws -> Int { try OnTimeRecord.number(row[column]) ?? 0 }
    let date = try Day(year: number(year), month: number(month), day: number(day)).orThrow(
      Failure("its year, month and day are not a date that exists"))
    let record = OnTimeRecord(
      day: date, carrier: cell(carrier), number: cell(flight), tail: cell(tail), origin: cell(origin),
      destination: cell(destination), departs: cell(departs), arrives: cell(arrives),
      departureDelay: cell(departureDelay),
      arrivalDelay: cell(arrivalDelay), status: cell(departed) == nil ? .cancelled : nil)
    intake.add(try record.event(in: intake))
  }
}
