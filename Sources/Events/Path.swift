import Clocks
import Support

/// The name of a value in an event, such as `departure.gate`. Keys, filters, templates, mappings and outputs all
/// speak these.
package enum Path: Hashable, Sendable, CustomStringConvertible {
  case field(Field)
  case movement(Side, Part)
  case extra(String)

  package enum Field: String, CaseIterable, Sendable {
    case uid, title, start, end, flight, airline, codeshares, via, status, diversion
    case baggage = "arrival.baggage"
    case aircraft, registration, passenger, seat, booking, notes, description, location, url, categories, alarms, credit
  }

  package enum Part: String, CaseIterable, Sendable {
    case best = ""
    case scheduled, estimated, actual, delay, airport, city, terminal, gate
  }

  package enum Kind: Sendable {
    case text, time, number, list
  }

  /// Every path but the extras, in the order of output columns.
  package static let all: [Path] = {
    let (fields, split) = (Field.allCases.map(Path.field), Field.allCases.firstIndex(of: .baggage) ?? 0)
    return fields[..<split] + Side.allCases.flatMap { side in Part.allCases.map { .movement(side, $0) } }
      + fields[split...]
  }()

  package static let start = Path.field(.start)
  private static let byName = Dictionary(uniqueKeysWithValues: all.map { ($0.description, $0) })

  package init?(name: String) {
    if let known = Self.byName[name] ?? Self.byName[name.lowercased()] {
      self = known
    } else if let (prefix, extra) = name.cut(at: "."), prefix.lowercased() == "extra", !extra.isEmpty,
      extra.allSatisfy({ $0.isLetter || $0.isNumber || "_-.".contains($0) })
    {
      self = .extra(extra.lowercased())
    } else {
      return nil
    }
  }

  package init(parsing name: String) throws {
    self = try Path(name: name.trimmed).orThrow(Failure.unknown("path", name, among: Self.all.map(\.description)))
  }

  package var description: String {
    switch self {
    case .field(let field): field.rawValue
    case .movement(let side, .best): side.rawValue
    case .movement(let side, let part): "\(side.rawValue).\(part.rawValue)"
    case .extra(let name): "extra.\(name)"
    }
  }

  /// Nil for an extra, which is text or a time as its mapping says.
  package var kind: Kind? {
    switch self {
    case .field(.start), .field(.end), .movement(_, .best), .movement(_, .scheduled), .movement(_, .estimated),
      .movement(_, .actual):
      .time
    case .movement(_, .delay): .number
    case .field(.codeshares), .field(.via), .field(.categories), .field(.alarms), .field(.credit): .list
    case .field, .movement: .text
    case .extra: nil
    }
  }

  /// The end of a flight that this path is about.
  package var side: Side? {
    switch self {
    case .movement(let side, _): side
    case .field(.end), .field(.baggage): .arrival
    default: nil
    }
  }

  /// Where a path that holds plain text is stored.
  package var storedText: WritableKeyPath<Event, String?>? {
    switch self {
    case .field(.uid): \.uid
    case .field(.title): \.details.title
    case .field(.description): \.details.description
    case .field(.location): \.details.location
    case .field(.url): \.details.url
    case .field(.baggage): \.details.baggage
    case .field(.aircraft): \.details.aircraft
    case .field(.registration): \.registration
    case .field(.passenger): \.details.passenger
    case .field(.seat): \.details.seat
    case .field(.booking): \.details.booking
    case .field(.notes): \.details.notes
    case .movement(let side, .terminal): side == .departure ? \.departure.terminal : \.arrival.terminal
    case .movement(let side, .gate): side == .departure ? \.departure.gate : \.arrival.gate
    default: nil
    }
  }

  /// Whether the value is worked out from others, and so need not be stored or read.
  package var isDerived: Bool {
    switch self {
    case .movement(_, .best), .movement(_, .delay), .movement(_, .city): true
    default: false
    }
  }
}

extension Event {
  /// The value at `path`, as outputs show it: a flight has a title and a location even if its source gave none.
  package subscript(path: Path) -> Value? {
    switch path {
    case .field(.title): (details.title ?? (isFlight ? headline() : nil)).map(Value.text)
    case .field(.location): (details.location ?? self[startSide].airport?.label).map(Value.text)
    case .field(.start), .field(.end): self[time: path].map(Value.time)
    case .field(.airline): airline.map(Value.text)
    default: self[stored: path]
    }
  }

  /// The value at `path` as the source gave it.
  package subscript(stored path: Path) -> Value? {
    func list(_ items: [String]) -> Value? { items.isEmpty ? nil : .list(items) }
    return switch path {
    case .field(.start): details.ownStart.map(Value.time)
    case .field(.end): details.ownEnd.map(Value.time)
    case .field(.flight): flight.map { .text($0.description) }
    case .field(.airline): details.carrier.map(Value.text)
    case .field(.codeshares): list(details.codeshares.map(\.description))
    case .field(.via): list(details.via.map(\.code))
    case .field(.status): status.map { .text($0.rawValue) }
    case .field(.diversion): details.diversion.map { .text($0.code) }
    case .field(.categories): list(details.categories)
    case .field(.alarms): list(details.alarms.map { $0 % .minute == 0 ? "\($0 / .minute)m" : "\($0)s" })
    case .field(.credit): list(details.credits)
    case .movement(let side, .delay): self[side].delay.map { .number($0 / .minute) }
    case .movement(let side, .airport): self[side].airport.map { .text($0.code) }
    case .movement(let side, .city): self[side].airport.map { .text($0.city ?? $0.name ?? $0.code) }
    case .extra(let name): details.extras[name]
    // Every event is asked for these, and following a key path is slow.
    case .field(.uid): uid.map(Value.text)
    case .field(.registration): registration.map(Value.text)
    case .movement(let side, .terminal): self[side].terminal.map(Value.text)
    case .movement(let side, .gate): self[side].gate.map(Value.text)
    case _ where path.kind == .time: self[time: path].map(Value.time)
    default: path.storedText.flatMap { self[keyPath: $0] }.map(Value.text)
    }
  }

  package subscript(time path: Path) -> Moment? {
    switch path {
    case .field(.start): start
    case .field(.end): end
    case .movement(let side, .best): self[side].best
    case .movement(let side, .scheduled): self[side].scheduled
    case .movement(let side, .estimated): self[side].estimated
    case .movement(let side, .actual): self[side].actual
    case .extra(let name): details.extras[name]?.moment
    default: nil
    }
  }

  /// Every path that this event could have a value at.
  package var paths: [Path] {
    details.extras.isEmpty ? Path.all : Path.all + details.extras.keys.sorted().map(Path.extra)
  }
}

extension [Event] {
  /// An error for each `extra` path at which no event has a value, as it is most likely misspelt.
  package func unknownPaths(among paths: [Path]) -> [Failure] {
    let missing = paths.uniqued().filter { path in path.kind == nil && !isEmpty && !contains { $0[stored: path] != nil }
    }
    guard !missing.isEmpty else { return [] }
    let known = Set(lazy.flatMap(\.details.extras.keys)).sorted().map { Path.extra($0).description }
    return missing.map { Failure.unknown("path", $0.description, among: known) }
  }
}
