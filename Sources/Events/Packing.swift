import Clocks
import Support

/// An event as one short line, which a calendar entry carries so that it can be read back as the same event.
extension Event {
  /// The key of the instant at which the entry starts, given only if the event does not start then.
  package static let entryStartKey = "at"

  /// `KEY=VALUE&…`, percent-encoded, with the own CSV's names for keys. It leaves out what iCalendar itself carries.
  package func packed(where isWanted: (Path) -> Bool, entryStart: Moment) -> String {
    var text = ""
    text.reserveCapacity(160)
    func add(_ key: String, _ value: String) {
      if !text.isEmpty { text += "&" }
      text += key
      text += "="
      text += value
    }
    for (path, value) in storedValues where !Self.isCarriedByEntry(path) && isWanted(path) {
      add(Self.key(for: path), (value.moment.flatMap { localText($0, at: path) } ?? value.text).percentEncoded)
    }
    if entryStart.instant != start?.instant { add(Self.entryStartKey, String(entryStart.instant)) }
    return text
  }

  private static func isCarriedByEntry(_ path: Path) -> Bool {
    if case .field(let field) = path { [.uid, .url, .categories, .alarms].contains(field) } else { false }
  }

  private static func key(for path: Path) -> String {
    switch path {
    case .movement(let side, .airport): side == .departure ? "from" : "to"
    case .movement(let side, .scheduled): side == .departure ? "std" : "sta"
    case .movement(let side, .estimated): side == .departure ? "etd" : "eta"
    case .movement(let side, .actual): side == .departure ? "atd" : "ata"
    case .field(.registration): "reg"
    default: path.description.percentEncoded
    }
  }

  /// The time on its airport's clock, where that can mean nothing else.
  private func localText(_ time: Moment, at path: Path) -> String? {
    guard case .movement(let side, _) = path, !time.isDay, self[side].airport?.zone == time.zone else { return nil }
    let wallTime = time.wallTime
    return time.zone.resolve(wallTime) == .unique(time.instant) ? wallTime.compact : nil
  }
}
