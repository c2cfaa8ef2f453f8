import Documents
import Events
import Support

/// The CSV export of the Flighty app.
struct Flighty: TableLayout {
  private let header: Header
  private let intake: Intake

  static func recognises(_ header: Header) -> Bool {
    header.has("Date", "Airline", "Flight", "From", "To")
      && header["Gate Departure (Scheduled)", "Take off (Scheduled)", "Flight Flighty ID"] != nil
  }

  init(_ header: Header, intake: Intake) throws {
    (self.header, self.intake) = (header, intake)
    try header.require(["Date": header["Date"], "From": header["From"], "To": header["To"]])
  }

  func read(_ row: CSVReader.Row) throws {
    func cell(_ name: String) -> String? { row[header[name]] }
    var draft = Draft()
    (draft[.date], draft[.airline], draft[.flight]) = (cell("Date"), cell("Airline"), cell("Flight"))
    for (side, airport, short, gate, runway) in [
      (Side.departure, "From", "Dep", "Gate Departure", "Take off"), (.arrival, "To", "Arr", "Gate Arrival", "Landing"),
    ] {
      (draft[side, .airport], draft[side, .terminal], draft[side, .gate]) = (
        cell(airport), cell("\(short) Terminal"), cell("\(short) Gate")
      )
      draft[side, .scheduled] = cell("\(gate) (Scheduled)") ?? cell("\(runway) (Scheduled)")
      draft[side, .actual] = cell("\(gate) (Actual)") ?? cell("\(runway) (Actual)")
    }
    (draft[.aircraft], draft[.registration], draft[.diversion]) = (
      cell("Aircraft Type Name"), cell("Tail Number"), cell("Diverted To")
    )
    (draft[.booking], draft[.seat], draft[.notes]) = (cell("PNR"), cell("Seat"), cell("Notes"))
    var event = try intake.event(from: draft)
    // A diverted flight lands on the clock of the airport that it went to.
    if let zone = event.diversion?.zone, let landed = event.arrival.actual?.timed {
      event.arrival.actual = intake.moment(landed.wallTime, in: zone)
    }
    for (name, column) in ["seat_type": "Seat Type", "class": "Cabin Class", "reason": "Flight Reason"] {
      event.setExtra(name, cell(column)?.lowercased().replacing("_", with: " "))
    }
    switch cell("Canceled")?.lowercased() {
    case "true", "yes", "1": event.status = .cancelled
    case "false", "no", "0", nil: break
    case let other?: throw Failure("Canceled is \(other.quoted); write true or false")
    }
    event.settleStatus()
    intake.add(event)
  }
}
