import CLibical
import Clocks
import Support

/// The local times at which an RRULE or EXRULE falls, from libical's iterator.
struct Recurrence {
  let rule: icalrecurrencetype
  let start: WallTime
  let isDate: Bool
  let clock: CalendarClock

  /// libical tries every step of a rule, matching or not.
  private static let mostSteps = 1_000_000

  /// A rule with no end of its own stops at `horizon`.
  func times(horizon: Instant) throws -> [WallTime] {
    let tooMany = Failure(
      "its RRULE repeats more than the limit of \(Limits.occurrences) times; give it an earlier end, or set --until")
    let wanted = try end() ?? (rule.count > 0 ? Self.lastTime : clock.wallTime(of: Moment(horizon, in: .utc)))
    let reach = start + Self.mostSteps * step
    var bounded = rule
    // The iterator gets a floating time, so that it follows the local clock and never loads a zone of its own.
    bounded.until = icaltimetype(min(wanted, reach, Self.lastTime), isDate: isDate)
    guard wanted >= start else { return [] }
    guard bounded.rscale.map({ String(cString: $0).uppercased() == "GREGORIAN" }) ?? true else {
      throw Failure("its RRULE counts in a calendar other than the Gregorian, which is not supported")
    }
    let iterator = try icalrecur_iterator_new(bounded, icaltimetype(start, isDate: isDate)).orThrow(
      Failure("its RRULE is not a rule that any date satisfies"))
    defer { icalrecur_iterator_free(iterator) }
    var times: [WallTime] = []
    while let time = icalrecur_iterator_next(iterator).wallTime {
      guard times.count < Limits.occurrences else { throw tooMany }
      times.append(time)
    }
    guard reach >= wanted || (rule.count > 0 && times.count >= rule.count) else { throw tooMany }
    return times
  }

  private static let lastTime = WallTime(seconds: (Day.years.upperBound - 1970) * 365.days)

  /// The mean time between the moments that the iterator tries.
  private var step: Seconds {
    func count<List>(_ list: List) -> Int {
      withUnsafeBytes(of: list) { max(1, $0.bindMemory(to: Int16.self).prefix { $0 != 0x7F7F }.count) }
    }
    let period: Seconds =
      switch rule.freq {
      case ICAL_SECONDLY_RECURRENCE: 1
      case ICAL_MINUTELY_RECURRENCE: .minute / count(rule.by_second)
      case ICAL_HOURLY_RECURRENCE: .hour / count(rule.by_second) / count(rule.by_minute)
      default: .day / count(rule.by_second) / count(rule.by_minute) / count(rule.by_hour)
      }
    return max(1, period) * max(1, Int(rule.interval))
  }

  private func end() throws -> WallTime? {
    // Some apps write "for ever" as a far year.
    guard icaltime_is_null_time(rule.until) == 0, rule.until.year <= Day.years.upperBound else { return nil }
    let until = try rule.until.wallTime.orThrow(Failure("the UNTIL of its RRULE is not a date that exists"))
    if rule.until.is_date == 1 { return until + (.day - 1) }
    return icaltime_is_utc(rule.until) == 1 && !isDate ? clock.wallTime(of: Moment(until, in: .utc)) : until
  }
}
