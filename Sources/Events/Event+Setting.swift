import Clocks
import Support

extension Event {
  /// Stores a value at a path that is not derived, or clears it. The value must already be in its one spelling.
  package mutating func set(_ path: Path, to value: Value?, airports: Airports = Airports()) {
    guard value != nil || self[stored: path] != nil else { return }
    let items: [String] = if case .list(let items)? = value { items } else { [] }
    switch path {
    case .field(.start): details.ownStart = value?.moment
    case .field(.end): details.ownEnd = value?.moment
    case .field(.flight): flight = value.map { FlightNumber(normalized: $0.text) }
    case .field(.airline): details.carrier = value?.text
    case .field(.codeshares): details.codeshares = items.map(FlightNumber.init(normalized:))
    case .field(.via): details.via = items.map(airports.named)
    case .field(.status): status = value.flatMap { Status(rawValue: $0.text) }
    case .field(.diversion): details.diversion = value.map { airports.named($0.text) }
    case .field(.categories): details.categories = items
    case .field(.alarms): details.alarms = items.compactMap { try? Seconds(duration: $0) }
    case .field(.credit): details.credits = items
    case .movement(let side, .scheduled): self[side].scheduled = value?.moment
    case .movement(let side, .estimated): self[side].estimated = value?.moment
    case .movement(let side, .actual): self[side].actual = value?.moment
    case .movement(let side, .airport): self[side].airport = value.map { airports.named($0.text) }
    case .extra(let name): details.extras[name] = value
    default: if let text = path.storedText { self[keyPath: text] = value?.text }
    }
  }

  /// The values that the source gave, from which `set` rebuilds the event.
  package var storedValues: [(path: Path, value: Value)] {
    var values: [(path: Path, value: Value)] = []
    forEachStoredValue { values.append(($0, $1)) }
    return values
  }

  package func forEachStoredValue(_ body: (Path, Value) -> Void) {
    for path in hasDetails ? paths : Self.inlinePaths where !path.isDerived {
      if let value = self[stored: path] { body(path, value) }
    }
  }

  private static let inlinePaths = Path.all.filter {
    switch $0 {
    case .movement, .field(.uid), .field(.flight), .field(.status), .field(.registration): !$0.isDerived
    default: false
    }
  }
}
