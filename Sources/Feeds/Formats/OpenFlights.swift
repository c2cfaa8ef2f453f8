import Clocks
import Documents
import Events
import Support

/// An OpenFlights flight log, whose columns are fixed and whose header is optional.
struct OpenFlights: TableLayout {
  /// Its exporter does not quote a comma outside the note.
  static let allowsExtraCells = true

  private static let columns = Header([
    "Date", "From", "To", "Flight_Number", "Airline", "Distance", "Duration", "Seat", "Seat_Type", "Class", "Reason",
    "Plane", "Registration", "Trip", "Note", "From_OID", "To_OID", "Airline_OID", "Plane_OID",
  ])
  private static let codes: [(extra: String, column: String, words: [String: String])] = [
    ("seat_type", "Seat_Type", ["W": "window", "A": "aisle", "M": "middle"]),
    ("class", "Class", ["F": "first", "C": "business", "B": "business", "P": "premium economy", "Y": "economy"]),
    ("reason", "Reason", ["B": "business", "L": "leisure", "C": "crew", "O": "other"]),
  ]

  private let header: Header
  private let intake: Intake

  static func recognises(_ header: Header) -> Bool {
    header.has("Date", "From", "To", "Flight_Number")
      && (header.has("From_OID") || header.has("Distance", "Duration", "Seat_Type"))
  }

  static func impliedHeader(by row: [String], intake: Intake) -> Header? {
    var evidence = DateOrderEvidence()
    let isFlight = row.count >= 3 && row[1...2].allSatisfy { intake.airports[$0] != nil }
    // A list with times where the airline and the distance belong is somebody's own.
    guard !row.dropFirst(3).prefix(3).contains(where: { $0.contains(":") }) else { return nil }
    return isFlight && (try? WrittenTime(row[0], evidence: &evidence))?.day != nil ? columns : nil
  }

  init(_ header: Header, intake: Intake) throws {
    (self.header, self.intake) = (header, intake)
    try header.require(["Date": header["Date"], "From": header["From"], "To": header["To"]])
  }

  func read(_ row: CSVReader.Row) throws {
    // An unquoted comma in the airline's name pushes the rest of the row to the right.
    let distance = header["Distance"] ?? .max
    let shift = row[distance].map { $0.utf8.contains(where: \.isLetter) } == true ? 1 : 0
    func cell(_ name: String) -> String? { row[header[name].map { $0 >= distance ? $0 + shift : $0 }] }
    var draft = Draft()
    let date = try wholeDate(cell("Date"))
    // Only a whole export is sure to follow the site's custom.
    if let date, row.count > 6, date.prefix(4).contains(where: "./".contains) {
      intake.customaryOrder = date.contains(".") ? .dmy : .mdy
    }
    (draft[.date], draft[.departure, .airport], draft[.arrival, .airport]) = (date, cell("From"), cell("To"))
    (draft[.flight], draft[.airline], draft[.duration]) = (cell("Flight_Number"), cell("Airline"), cell("Duration"))
    (draft[.seat], draft[.aircraft], draft[.registration], draft[.notes]) = (
      cell("Seat"), cell("Plane"), cell("Registration"), cell("Note")
    )
    var event = try intake.event(from: draft)
    for (extra, column, words) in Self.codes { event.setExtra(extra, cell(column).flatMap { words[$0] }) }
    intake.add(event)
  }
}
