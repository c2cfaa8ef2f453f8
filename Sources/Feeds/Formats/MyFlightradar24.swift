import Clocks
import Documents
import Events
import Support

/// The CSV export of myFlightradar24, once called Flightdiary.
struct MyFlightradar24: TableLayout {
  private static let codes: [(extra: String, column: String, words: [String])] = [
    ("seat_type", "Seat type", ["window", "middle", "aisle"]),
    ("class", "Flight class", ["economy", "business", "first", "premium economy", "private"]),
    ("reason", "Flight reason", ["leisure", "business", "crew", "other"]),
  ]

  private let header: Header
  private let intake: Intake

  static func recognises(_ header: Header) -> Bool {
    header.has("Date", "Flight number", "Dep time", "Arr time", "Duration")
      && header["Dep_id", "Flight class", "Seat number"] != nil
  }

  init(_ header: Header, intake: Intake) throws {
    (self.header, self.intake) = (header, intake)
    try header.require(["Date": header["Date"], "From": header["From"], "To": header["To"]])
  }

  func read(_ row: CSVReader.Row) throws {
    // Something unknown is written as empty brackets.
    func cell(_ name: String) -> String? { row[header[name]].flatMap { ["()", "(/)"].contains($0) ? nil : $0 } }
    var draft = Draft()
    (draft[.date], draft[.flight], draft[.airline]) = (
      try wholeDate(cell("Date")), cell("Flight number"), cell("Airline")
    )
    (draft[.departure, .airport], draft[.arrival, .airport], draft[.duration]) = (
      cell("From"), cell("To"), cell("Duration")
    )
    (draft[.aircraft], draft[.registration]) = (cell("Aircraft"), cell("Registration"))
    (draft[.seat], draft[.notes]) = (cell("Seat number"), cell("Note"))
    (draft[.departure, .scheduled], draft[.arrival, .scheduled]) = (cell("Dep time"), cell("Arr time"))
    var event = try intake.event(from: withoutPlaceholders(draft))
    for (extra, column, words) in Self.codes {
      event.setExtra(
        extra, cell(column)?.wholeNumber.flatMap { (1...words.count).contains($0) ? words[$0 - 1] : nil })
    }
    intake.add(event)
  }

  /// Midnight also stands for "not entered", and is believed only where the duration bears it out.
  private func withoutPlaceholders(_ draft: Draft) throws -> Draft {
    let doubtful = try Side.allCases.filter { try intake.written(draft[$0, .scheduled])?.clock == 0 }
    if doubtful.isEmpty { return draft }
    if doubtful.count == 1, let length = try intake.written(draft[.duration])?.clock,
      let span = try? intake.event(from: draft).span, span.upperBound - span.lowerBound == length
    {
      return draft
    }
    var draft = draft
    for side in doubtful { draft[side, .scheduled] = nil }
    return draft
  }
}

/// Flight logs allow a year or a month alone, which no calendar can show.
func wholeDate(_ text: String?) throws -> String? {
  guard let text, text.count == 4 || (text.count == 7 && text.contains("-")), Int(text.prefix(4)) != nil else {
    return text
  }
  throw Failure("the date \(text.quoted) has no day; complete it")
}
