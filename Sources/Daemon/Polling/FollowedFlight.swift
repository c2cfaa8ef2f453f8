import Clocks
import Events
import Support

/// A row of a followed feed, with the provider's record of its flight if there is one.
struct FollowedFlight: Sendable {
  let row: Event
  let found: Event?

  /// Pairs each row that is a flight with the nearest record of it. Several rows can share one record.
  /// A row keeps the record that `links` names, even if that is retimed off the row's date.
  static func all(in rows: [Event], among records: [Event], links: [String: String] = [:]) -> [FollowedFlight] {
    let positions = Dictionary(records.indices.lazy.map { (records[$0].identity, $0) }) { first, _ in first }
    var found = rows.map { row -> Event? in
      guard let position = links[link(from: row)].flatMap(Identity.init(stored:)).flatMap({ positions[$0] }) else {
        return nil
      }
      let isOnRoute = Side.allCases.allSatisfy { [nil, records[position][$0].airport].contains(row[$0].airport) }
      return isOnRoute ? records[position] : nil
    }
    for match in Match.candidates(rows, records) where found[match.first] == nil && rows[match.first].flight != nil {
      found[match.first] = records[match.second]
    }
    return zip(rows, found).filter(\.0.isFlight).map(FollowedFlight.init)
  }

  static func links(of flights: [FollowedFlight]) -> [String: String] {
    Dictionary(flights.compactMap { flight in flight.found.map { (link(from: flight.row), $0.identity.description) } })
    { first, _ in first }
  }

  /// Of what the row says now, so that a row which is edited to another flight loses its link.
  private static func link(from row: Event) -> String {
    [row.flight?.description, row.anchor?.wallTime.compact, row.passenger].present(joinedBy: " ")
  }

  /// The row, filled in, under its own identity.
  var event: Event {
    guard let found else { return row }
    var event = row.merged(with: found)
    event.identity = row.identity
    return event
  }

  /// `BA117 on 2027-01-14`. Rows with one label share their look-ups.
  var label: String { [row.flight?.description ?? row.name, row.anchor.map { "on \($0.day)" }].present(joinedBy: " ") }
}
