import Clocks
import Support

/// Anything with a time: a flight, a train, a meeting. Every feed is read into these.
///
/// What a bulk timetable fills is stored inline. The rest is in `Details`, which costs one pointer until it is used
/// and whose properties read and write as the event's own.
@dynamicMemberLookup
package struct Event: Hashable, Sendable {
  package struct Details: Hashable, Sendable {
    package var title: String?
    package var description: String?
    package var location: String?
    package var url: String?
    /// The times of an event that is not a flight.
    package var ownStart: Moment?
    package var ownEnd: Moment?
    /// The carrier, where the flight number does not give it.
    package var carrier: String?
    package var codeshares: [FlightNumber] = []
    package var via: [Airport] = []
    package var diversion: Airport?
    package var baggage: String?
    package var aircraft: String?
    package var passenger: String?
    package var seat: String?
    package var booking: String?
    package var notes: String?
    package var categories: [String] = []
    /// How long before the start each reminder is due.
    package var alarms: [Seconds] = []
    /// The notices that the data's providers require.
    package var credits: [String] = []
    package var extras: [String: Value] = [:]
  }

  package var uid: String?
  package var flight: FlightNumber?
  package var registration: String?
  package var departure = Movement()
  package var arrival = Movement()
  package var identity = Identity.unassigned
  package var status: Status?
  private var box = Box()

  package init() {}

  package var details: Details {
    _read { yield box.value }
    _modify { yield &box.value }
  }

  package var hasDetails: Bool { box.isFilled }

  @inlinable package subscript<Member>(dynamicMember path: WritableKeyPath<Details, Member>) -> Member {
    get { details[keyPath: path] }
    _modify { yield &details[keyPath: path] }
  }

  package subscript(side: Side) -> Movement {
    get { side == .departure ? departure : arrival }
    _modify { if side == .departure { yield &departure } else { yield &arrival } }
  }

  package var isFlight: Bool {
    flight != nil || departure.airport != nil || arrival.airport != nil || departure.best != nil || arrival.best != nil
  }

  package var airline: String? { flight?.airline ?? details.carrier }
  /// The operating number, then the codeshares.
  package var numbers: [FlightNumber] { (flight.map { [$0] } ?? []) + details.codeshares }

  /// The end of the flight at which `start` is taken.
  package var startSide: Side {
    let onlyArrivalIsTimed = departure.best?.timed == nil && arrival.best?.timed != nil
    return onlyArrivalIsTimed || (departure.best == nil && arrival.best != nil) ? .arrival : .departure
  }

  package var start: Moment? { self[startSide].best ?? details.ownStart }

  /// For whole days, the last one.
  package var end: Moment? {
    guard let best = arrival.best else { return details.ownEnd }
    guard arrival.delay == nil, !best.isDay, let delay = departure.delay, delay > 0 else { return best }
    return best + delay
  }

  /// From the start to the end, which is the start again if there is no later one.
  package var span: ClosedRange<Instant>? {
    guard let first = start ?? end else { return nil }
    let last = [first, end ?? first].map { $0.isDay ? Moment(day: $0.day + 1, in: $0.zone).instant : $0.instant }
    return first.instant...max(first.instant, last[0], last[1])
  }

  /// Raises the status to what the times show, for sources that give times and say little else.
  package mutating func settleStatus() {
    var shown = Status.unknown
    if departure.isLate || arrival.isLate { shown = .delayed }
    if departure.actual != nil { shown = .departed }
    if arrival.actual != nil { shown = .landed }
    if details.diversion != nil { shown = .diverted }
    status = shown == .unknown ? status ?? .scheduled : max(status ?? shown, shown)
  }
}

/// Details on the heap, which are copied on write and take no room until they are first written.
private struct Box: Hashable, @unchecked Sendable {
  private final class Storage {
    var value: Event.Details
    init(_ value: Event.Details) { self.value = value }
  }

  private static let empty = Event.Details()
  private var storage: Storage?

  var isFilled: Bool { storage != nil }

  var value: Event.Details {
    _read { if let storage { yield storage.value } else { yield Self.empty } }
    _modify {
      let own = isKnownUniquelyReferenced(&storage) ? storage.unsafelyUnwrapped : Storage(value)
      storage = own
      yield &own.value
    }
  }

  static func == (left: Box, right: Box) -> Bool { left.storage === right.storage || left.value == right.value }
  func hash(into hasher: inout Hasher) { hasher.combine(value) }
}
