import Clocks
import Glibc
import Support

/// An airport from a table, or one that a feed names and no table knows.
package struct Airport: Hashable, Sendable {
  package struct Facts: Hashable, Sendable {
    /// IATA where one exists, else ICAO, else the name as it was given.
    package var code: String
    package var name: String?
    package var city: String?
    package var country: String?
    package var position: Position?
    package var zone: Zone?

    package init(
      code: String, name: String? = nil, city: String? = nil, country: String? = nil, position: Position? = nil,
      zone: Zone? = nil
    ) {
      (self.code, self.name, self.city) = (code, name, city)
      (self.country, self.position, self.zone) = (country, position, zone)
    }
  }

  package struct Position: Hashable, Sendable {
    package let latitude: Double
    package let longitude: Double

    package init?(latitude: String, longitude: String) {
      guard let north = Double(latitude), let east = Double(longitude), abs(north) <= 90, abs(east) <= 180 else {
        return nil
      }
      (self.latitude, self.longitude) = (north, east)
    }
  }

  private static let pool = Interned<Facts>.Pool<Facts>()
  private let facts: Interned<Facts>

  package init(_ facts: Facts) { self.facts = Self.pool.value(for: facts) { facts } }

  package var code: String { facts.value.code }
  package var name: String? { facts.value.name }
  package var city: String? { facts.value.city }
  package var position: Position? { facts.value.position }
  package var zone: Zone? { facts.value.zone }

  /// `London Heathrow Airport (LHR)`.
  package var label: String { name.map { "\($0) (\(code))" } ?? code }
  /// `London (LHR)`.
  package var shortLabel: String { (city ?? name).map { "\($0) (\(code))" } ?? code }

  /// A rough gate-to-gate time, for telling which day's departure an arrival belongs to.
  package func typicalTime(to other: Airport) -> Seconds? {
    guard let from = position, let to = other.position else { return nil }
    let (north, otherNorth) = (from.latitude * .pi / 180, to.latitude * .pi / 180)
    let east = (to.longitude - from.longitude) * .pi / 180
    let cosine = sin(north) * sin(otherNorth) + cos(north) * cos(otherNorth) * cos(east)
    let kilometres = 6371 * acos(min(1, max(-1, cosine)))
    return 35.minutes + Int(kilometres / 830 * 3600)
  }
}
