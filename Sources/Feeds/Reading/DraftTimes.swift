import Clocks
import Events
import Support

/// Works out a record's instants from what was written: which day each time of day is on, and on whose clock.
struct DraftTimes {
  private static let timeParts: [Path.Part] = [.best, .scheduled, .estimated, .actual]

  private let draft: Draft
  private let intake: Intake
  private let date: WrittenTime?
  private let endDate: Day?
  private let duration: Seconds?
  private let zone: Zone?

  init(_ draft: Draft, intake: Intake) throws {
    (self.draft, self.intake) = (draft, intake)
    (date, endDate) = (try intake.written(draft[.date]), try intake.written(draft[.endDate])?.day)
    if let text = draft[.date], date?.day == nil {
      throw Failure("\(text.quoted) is not a date; write one like 2027-01-14")
    }
    duration = try draft[.duration].map(Self.duration).flatMap { $0 > 0 ? $0 : nil }
    zone = try draft[.zone].map(Zone.init(parsing:)) ?? draft.zone
  }

  func set(in event: inout Event) throws {
    let hasMovements = Side.allCases.contains { side in
      Self.timeParts.contains { draft[side, $0] != nil }
    }
    if event.isFlight || hasMovements {
      try setMovements(in: &event)
    } else {
      event.ownStart = try start(intake.written(draft[.start]), at: nil)
      event.ownEnd = try end(intake.written(draft[.end]), at: nil, after: event.ownStart, from: nil)
    }
    if let start = event.start?.timed, let end = event.end?.timed, end.instant < start.instant {
      intake.warn("\(event.name.quoted) ends at \(end), before it starts at \(start); check its dates")
    }
    for case (.path(.extra(let name)), let text) in draft.values {
      if let time = try extra(text, isTime: draft.extraIsTime[name], in: event) { event.extras[name] = .time(time) }
    }
  }

  private func setMovements(in event: inout Event) throws {
    for side in Side.allCases {
      let (airport, earlier) = (event[side].airport, event.departure)
      let (estimated, actual) = (draft[side, .estimated], draft[side, .actual])
      // Output repeats the best-known time under `departure`, where it must not become a scheduled one.
      let plain = plainTime(at: side)
      let scheduled = try intake.written(
        draft[side, .scheduled] ?? (plain == estimated || plain == actual ? nil : plain))
      func place(_ time: WrittenTime?) throws -> Moment? {
        try side == .departure
          ? start(time, at: airport) : end(time, at: airport, after: earlier.planned, from: earlier.airport)
      }
      let planned = scheduled != nil || estimated ?? actual == nil ? try place(scheduled) : nil
      func revised(_ text: String?) throws -> Moment? {
        try intake.written(text).flatMap { try near(planned, $0, at: airport) ?? place($0) }
      }
      (event[side].scheduled, event[side].estimated, event[side].actual) = (
        planned, try revised(estimated), try revised(actual)
      )
      if let planned = planned?.timed, estimated ?? actual == nil, let delay = draft[side, .delay] {
        event[side].estimated = try planned + Self.duration(delay.wholeNumber.map(String.init) ?? delay)
      }
    }
    // A row that names only the destination gives the date of its arrival.
    if event.departure.airport == nil, event.departure.best?.isDay == true, event.arrival.best?.timed != nil,
      plainTime(at: .departure) ?? draft[.departure, .scheduled] == nil
    {
      event.departure.scheduled = nil
    }
  }

  /// `start` and `end` stand in for a flight's times, but the start of one with only an arrival repeats that.
  private func plainTime(at side: Side) -> String? {
    if let own = draft[side, .best] { return own }
    guard side == .departure else { return draft[.end] }
    return draft[.start].flatMap { start in Self.timeParts.contains { draft[.arrival, $0] == start } ? nil : start }
  }

  private func start(_ time: WrittenTime?, at airport: Airport?) throws -> Moment? {
    // A spreadsheet writes a bare date with a time of midnight.
    let dateAlone = date.map { $0.clock == 0 && $0.zone == nil ? WrittenTime(day: $0.day) : $0 }
    guard let time = time ?? dateAlone else { return nil }
    return try moment(time, on: time.day ?? requiredDay() + (time.dayShift ?? 0), at: airport)
  }

  private func end(_ time: WrittenTime?, at airport: Airport?, after start: Moment?, from origin: Airport?) throws
    -> Moment?
  {
    guard let time = time ?? endDate.map({ WrittenTime(day: $0) }) else {
      guard let start = start?.timed, let duration else { return nil }
      return (start + duration).in(airport?.zone ?? start.zone)
    }
    if let day = time.day ?? endDate { return try moment(time, on: day, at: airport, else: start) }
    let day = try start?.day ?? requiredDay()
    if let shift = time.dayShift {
      // It counts from the date as written, which 24:00 or a time in UTC can leave.
      let written = try intake.written(draft[.departure, .scheduled] ?? plainTime(at: .departure))?.day ?? date?.day
      return try moment(time, on: (written ?? day) + shift, at: airport, else: start)
    }
    let earliest: Instant
    if let start = start?.timed {
      earliest = start.instant + max(0, (duration ?? 0) - 12.hours)
    } else if let start, let typical = airport.flatMap({ origin?.typicalTime(to: $0) }) {
      earliest = start.instant + typical * 3 / 4
    } else {
      return try moment(time, on: day, at: airport)
    }
    let clock = try time.zone ?? self.clock(at: airport, else: start)
    let end = intake.first(time.clock ?? 0, in: clock, after: earliest).in(airport?.zone ?? clock)
    if let start = start?.timed, duration == nil, end.instant - start.instant > 10.hours,
      let typical = airport.flatMap({ origin?.typicalTime(to: $0) }),
      end.instant - start.instant > 2 * typical + 8.hours
    {
      intake.warn(
        "the flight takes \((end.instant - start.instant).spoken) to land at \(end); check that both times are local")
    }
    return end
  }

  /// A revised time of day is at most four hours before the scheduled one, and otherwise after it.
  private func near(_ planned: Moment?, _ time: WrittenTime, at airport: Airport?, earliest: Seconds = -4.hours) throws
    -> Moment?
  {
    guard let planned = planned?.timed, time.day == nil, time.dayShift == nil, let clock = time.clock else {
      return nil
    }
    let zone = try time.zone ?? self.clock(at: airport, else: planned)
    return intake.first(clock, in: zone, after: planned.instant + earliest - 1).in(airport?.zone ?? zone)
  }

  private func moment(_ time: WrittenTime, on day: Day, at airport: Airport?, else other: Moment? = nil) throws
    -> Moment
  {
    guard let clock = time.clock else {
      return Moment(day: day, in: airport?.zone ?? zone ?? intake.options.zone ?? .utc)
    }
    guard let own = time.zone else { return intake.moment(day.at(clock), in: try self.clock(at: airport, else: other)) }
    let moment = intake.moment(day.at(clock), in: own)
    return moment.in(airport?.zone ?? (airport == nil ? zone : nil) ?? own)
  }

  /// The end of an event that is not a flight is on the clock of its start. A flight's two ends never share one.
  private func clock(at airport: Airport?, else start: Moment?) throws -> Zone {
    let isFlight = draft[.flight] ?? draft[.departure, .airport] ?? draft[.arrival, .airport] != nil
    return try intake.zone(at: airport, else: zone ?? intake.options.zone ?? (isFlight ? nil : start?.timed?.zone))
  }

  private func requiredDay() throws -> Day { try (date?.day).orThrow(Failure("a time of day has no date; add one")) }

  private func extra(_ text: String, isTime: Bool?, in event: Event) throws -> Moment? {
    guard let isTime else {
      let time = text.utf8.count >= 10 && text.utf8.first?.isDigit == true ? try? WrittenTime(text) : nil
      let moment = time?.moment ?? time?.day.map { Moment(day: $0, in: .utc) }
      return moment?.description == text || (time?.moment != nil && text.contains("T")) ? moment : nil
    }
    guard isTime, let time = try intake.written(text) else { return nil }
    let airport = event[event.startSide].airport
    return try near(event.anchor, time, at: airport, earliest: -12.hours) ?? start(time, at: airport)
  }

  /// Reads `1:30`, `0130`, `01:30:00`, `1h30m`, or a number of minutes.
  private static func duration(_ text: String) throws -> Seconds {
    if text.count == 4, text.hasPrefix("0"), let clock = try? WrittenTime(text).clock { return clock }
    let parts = text.split(separator: ":", omittingEmptySubsequences: false).map { Int16($0) }
    guard parts.count <= 3, !parts.contains(nil) else { return try Seconds(duration: text) }
    let units: [Seconds] = parts.count == 1 ? [.minute] : [.hour, .minute, 1]
    return (text.hasPrefix("-") ? -1 : 1) * zip(parts, units).reduce(0) { $0 + abs(Int($1.0 ?? 0)) * $1.1 }
  }
}
