import Clocks
import Documents
import Events
import Support

/// flightcal's own CSV, whose headers are key paths.
struct OwnTable: TableLayout {
  private var columns: [(slot: Draft.Slot, position: Int)] = []
  private let intake: Intake

  static func recognises(_ header: Header) -> Bool {
    let slots = header.names.compactMap(OwnColumns.slot(named:))
    let namesEvent = slots.contains { [.flight, .title, .uid].map { .path(.field($0)) }.contains($0) }
    let namesAirport = Side.allCases.contains { slots.contains(.path(.movement($0, .airport))) }
    return slots.contains(where: OwnColumns.isTime)
      && (namesEvent || namesAirport || slots.count == header.names.count { !$0.isEmpty })
      && slots.count >= 2
  }

  /// A list such as `BA117,2027-01-14` needs no header.
  static func impliedHeader(by row: [String], intake: Intake) -> Header? {
    var evidence = DateOrderEvidence()
    guard row.count >= 2, FlightNumber(row[0], airlines: intake.airlines)?.airline != nil,
      (try? WrittenTime(row[1], evidence: &evidence))?.day != nil
    else { return nil }
    return Header(Array(["flight", "date", "from", "to", "departure", "arrival"].prefix(row.count > 2 ? 6 : 2)))
  }

  init(_ header: Header, intake: Intake) throws {
    self.intake = intake
    var unknown: [String] = []
    for (column, name) in header.names.enumerated() where !name.isEmpty {
      guard let slot = Self.slot(named: name, in: header) else {
        unknown.append(name)
        continue
      }
      if !slot.isNotes, let other = columns.first(where: { $0.slot == slot })?.position {
        throw Failure(
          "the columns \(header.names[other].quoted) and \(name.quoted) mean the same; rename or remove one")
      }
      columns.append((slot, column))
    }
    for name in unknown { try OwnColumns.passOver(name, present: Set(columns.map(\.slot)), intake: intake, line: 0) }
  }

  /// Beside a Departure time, the Departure column is the airport or the date, whichever has no column.
  private static func slot(named name: String, in header: Header) -> Draft.Slot? {
    guard let side = Side(rawValue: name.squashed),
      header["\(side.rawValue) time", "\(side.rawValue.prefix(3)) time"] != nil
    else { return OwnColumns.slot(named: name) }
    let (others, airport) = (
      header.names.compactMap(OwnColumns.slot(named:)), Draft.Slot.path(.movement(side, .airport))
    )
    return others.contains(.date) && !others.contains(airport) ? airport : side == .departure ? .date : .endDate
  }

  func read(_ row: CSVReader.Row) throws {
    var draft = Draft()
    for (slot, column) in columns { if let text = row[column] { draft.add(CSV.unguarded(text), to: slot) } }
    try intake.add(draft)
  }
}
