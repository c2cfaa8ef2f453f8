import Clocks
import Events
import Support

/// A row of the US on-time statistics, which both BTS and nycflights13 are: local `hhmm` clocks and delays in minutes.
struct OnTimeRecord {
  var day: Day
  var carrier: String?
  var number: String?
  var tail: String?
  var origin: String?
  var destination: String?
  var departs: String?
  var arrives: String?
  var minutes: String?
  var departureDelay: String?
  var arrivalDelay: String?
  var status: Status?

  func event(in intake: Intake) throws -> Event {
    var event = Event()
    event.flight = try intake.flightNumber(Self.number(number).map(String.init), airline: carrier)
    if event.flight?.airline == nil, carrier != nil { event.carrier = carrier }
    (event.registration, event.status) = (tail, status)
    event.departure.airport = intake.airports.named(try origin.orThrow(Failure("the row has no origin")))
    event.arrival.airport = intake.airports.named(try destination.orThrow(Failure("the row has no destination")))
    let clock = try Self.clock(departs).orThrow(Failure("the row has no scheduled departure time"))
    let leaves = intake.moment(day.at(clock), in: try intake.zone(at: event.departure.airport))
    event.departure.scheduled = leaves
    if let minutes = try Self.number(minutes), minutes > 0 {
      event.arrival.scheduled = (leaves + minutes.minutes).in(event.arrival.airport?.zone ?? leaves.zone)
    } else if let clock = try Self.clock(arrives) {
      event.arrival.scheduled = intake.first(
        clock, in: try intake.zone(at: event.arrival.airport), after: leaves.instant)
    }
    // A delay can cross midnight, so the actual clock columns cannot be placed on a day.
    if status != .cancelled {
      event.departure.actual = try Self.number(departureDelay).map { leaves + $0.minutes }
      event.arrival.actual = try Self.number(arrivalDelay).flatMap { delay in
        event.arrival.scheduled.map { $0 + delay.minutes }
      }
    }
    event.settleStatus()
    return event
  }

  /// Reads `5`, `-5.00` and `0005`; nil for `NA`.
  static func number(_ text: String?) throws -> Int? {
    guard let text, text != "NA" else { return nil }
    guard let value = text.wholeNumber, abs(value) < 1_000_000 else {
      throw Failure("\(text.quoted) is not a plain whole number; save it with no decimals or thousands separator")
    }
    return value
  }

  private static func clock(_ text: String?) throws -> Seconds? {
    guard let text, let value = try number(text) else { return nil }
    guard (0...2400).contains(value), value % 100 < 60 else { throw Failure("\(text.quoted) is not a time like 0820") }
    return (value / 100).hours + (value % 100).minutes
  }
}
