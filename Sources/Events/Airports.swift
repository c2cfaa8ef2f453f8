import Clocks
import Support
import Synchronization

/// The built-in airports, open and closed, under a user's own additions and corrections.
package struct Airports: Sendable {
  private var additions: [String: Airport] = [:]

  package init() {}

  package mutating func add(_ airport: Airport, as codes: [String]) {
    for code in codes { additions[code.uppercased()] = airport }
  }

  /// By IATA or ICAO code, in upper case.
  package subscript(code: String) -> Airport? {
    if additions.isEmpty { return BuiltInAirports.shared[code] }
    return additions[code] ?? BuiltInAirports.shared[code].map { additions[$0.code] ?? $0 }
  }

  /// The airport that `lhr`, `EGLL` or `London / Heathrow (LHR/EGLL)` means.
  package func find(_ text: String) -> Airport? {
    if let airport = self[text] ?? self[text.uppercased()] { return airport }
    guard text.hasSuffix(")"), let open = text.lastIndex(of: "(") else { return nil }
    return String(text[open...]).items(separatedBy: "(/,)").lazy.compactMap { self[$0.uppercased()] }.first
  }

  /// As `find`, but an unknown airport passes through under the name given, with no zone.
  package func named(_ text: String) -> Airport { find(text) ?? Airport(Airport.Facts(code: text)) }

  /// The one airport with an IATA code that a line such as `TOULOUSE FR BLAGNAC` describes.
  package func described(by text: String) -> Airport? {
    let words = text.uppercased().items(separatedBy: " ,")
    guard let split = words.dropFirst().firstIndex(where: { $0.count == 2 }) else { return nil }
    let city = words[..<split].joined().squashed
    let ranked = BuiltInAirports.shared.rows(inCountry: words[split])
      .filter { $0.city.squashed.hasPrefix(city) }
      .map { row in (row.code, words[split...].dropFirst().count { row.name.squashed.contains($0.squashed) }) }
    let best = ranked.filter { $0.1 == ranked.map(\.1).max() }
    return best.count == 1 ? self[best[0].0] : nil
  }
}

/// The embedded tables. Only codes are indexed at first; a row is parsed when it is first asked for.
private final class BuiltInAirports: @unchecked Sendable {
  static let shared = BuiltInAirports()

  private typealias Line = Slice<UnsafeBufferPointer<UInt8>>
  private var lines: [UInt32: Line] = Dictionary(minimumCapacity: 40_000)
  private let parsed = Mutex<[UInt32: Airport]>([:])

  private init() {
    // Open airports come last, so that they keep a code that a closed one once had.
    for table in [Resource.closedAirports.bytes, Resource.airports.bytes] {
      for line in table.split(separator: 10) {
        let iata = line.prefix { $0 != 9 }
        let icao = line[iata.endIndex...].dropFirst().prefix { $0 != 9 }
        for case let key? in [Self.key(iata), Self.key(icao)] { lines[key] = line }
      }
    }
  }

  subscript(code: String) -> Airport? {
    guard let key = Self.key(code.utf8) else { return nil }
    return parsed.withLock { parsed in
      if let known = parsed[key] { return known }
      guard let cells = lines[key].map(Resource.cells) else { return nil }
      parsed[key] = Airport(
        Airport.Facts(
          code: cells[0].nonEmpty ?? cells[1], name: cells[2], city: cells[3].nonEmpty, country: cells[4],
          position: Airport.Position(latitude: cells[5], longitude: cells[6]), zone: Zone(named: cells[7])))
      return parsed[key]
    }
  }

  func rows(inCountry country: String) -> [(code: String, name: String, city: String)] {
    lines.filter { $0.key < 1 << 24 }.map { Resource.cells(of: $0.value) }.filter { $0[4] == country }
      .map { ($0[0], $0[2], $0[3]) }
  }

  private static func key(_ code: some Collection<UInt8>) -> UInt32? {
    (3...4).contains(code.count) ? code.reduce(0) { $0 << 8 | UInt32($1) } : nil
  }
}
