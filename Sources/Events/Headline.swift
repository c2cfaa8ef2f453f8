import Clocks
import Support

extension Event {
  /// A title for a lock screen: what is wrong, then the flight and its route. `side` is the end the reader cares about.
  package func headline(for side: Side? = nil) -> String {
    var title = TextBuilder(capacity: 48)
    func add(_ part: String?) { title.add(title.isEmpty ? "" : " ", part) }
    add(trouble(at: side))
    add(flight?.description ?? details.carrier)
    add(route)
    return title.text.nonEmpty ?? "Flight"
  }

  /// `CANCELLED`, `DIVERTED to SAN`, `+45 min` or `DELAYED`; nil if all is well.
  package func trouble(at side: Side? = nil) -> String? {
    if status == .cancelled { return "CANCELLED" }
    if status == .diverted { return details.diversion.map { "DIVERTED to \($0.code)" } ?? "DIVERTED" }
    guard let delay = delay(at: side) else { return status == .delayed ? "DELAYED" : nil }
    return delay >= Movement.noticeableDelay ? "+\(delay.spoken)" : nil
  }

  /// The delay at `side`, or at whichever end is late if no side is asked for.
  package func delay(at side: Side?) -> Seconds? {
    switch side {
    case .departure: departure.delay
    case .arrival: arrival.delay ?? departure.delay
    case nil: departure.delay ?? 0 >= Movement.noticeableDelay ? departure.delay : arrival.delay ?? departure.delay
    }
  }

  /// `LHR → JFK`, or as much of that as is known.
  package var route: String? {
    switch (departure.airport?.code, arrival.airport?.code) {
    case (let from?, let to?): "\(from) → \(to)"
    case (let from?, nil): "from \(from)"
    case (nil, let to?): "to \(to)"
    case (nil, nil): nil
    }
  }

  /// What a message calls this event.
  package var name: String {
    (isFlight ? [flight?.description, route].present(joinedBy: " ").nonEmpty : nil) ?? details.title ?? "Event"
  }

  /// Forgets a title or location that only repeats what would be shown anyway, so that it cannot go stale.
  package mutating func dropRedundantText() {
    guard isFlight, hasDetails else { return }
    if let title = details.title, [nil, .departure, .arrival].contains(where: { headline(for: $0) == title }) {
      details.title = nil
    }
    if let location = details.location, Side.allCases.contains(where: { self[$0].airport?.label == location }) {
      details.location = nil
    }
  }
}
