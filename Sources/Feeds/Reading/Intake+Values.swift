import Clocks
import Events
import Support

/// Reading the values that every format has.
extension Intake {
  /// Nil for a missing number, or a placeholder for one.
  func flightNumber(_ text: String?, airline: String? = nil) throws -> FlightNumber? {
    guard let text else { return nil }
    let number = FlightNumber(text.wholeNumber.map(String.init) ?? text, airline: airline, airlines: airlines)
    guard let number, number.description.utf8.contains(where: \.isDigit) else {
      if text.isPlaceholder { return nil }
      return try number.orThrow(Failure("\(text.quoted) is not a flight number; write it like BA117"))
    }
    suspect.flight = suspect.flight ?? number
    return number
  }

  func flightNumbers(_ texts: [String]) -> [FlightNumber] { texts.compactMap { FlightNumber($0, airlines: airlines) } }

  func written(_ text: String?) throws -> WrittenTime? {
    guard let text, text.utf8.first?.isDigit == true || !text.isPlaceholder else { return nil }
    var time = try WrittenTime(text, evidence: &evidence)
    // Spreadsheets and databases write a time of day on their day zero.
    if time.clock != nil, time.day == Day(year: 1899, month: 12, day: 30) { time.day = nil }
    return time
  }

  /// The zone of local times at `airport`. An unknown airport never falls back, for its times would be wrong.
  func zone(at airport: Airport?, else fallback: Zone? = nil) throws -> Zone {
    if let airport { return try airport.zone.orThrow(Failure.unknownAirport(airport.code)) }
    return try (fallback ?? options.zone).orThrow(
      Failure("a time has no offset and no airport; add one, or name the zone with --input-zone (input_zone in a feed)")
    )
  }

  /// The first time that clocks show `time`, with a warning if they show it twice or never.
  func moment(_ time: WallTime, in zone: Zone) -> Moment {
    let resolution = zone.resolve(time)
    let moment = Moment(resolution.first, in: zone)
    switch resolution {
    case .unique: break
    case .repeated:
      warn(
        "\(time.day) \(time.clock) is repeated in \(zone) as clocks go back; the first is used, unless you add an offset"
      )
    case .skipped:
      warn("\(time.day) \(time.clock) is skipped in \(zone) as clocks go forward; \(moment.wallTime.clock) is used")
    }
    return moment
  }

  /// The first time after `start` that clocks in `zone` show `clock`.
  func first(_ clock: Seconds, in zone: Zone, after start: Instant) -> Moment {
    var time = Moment(start, in: zone).day.at(clock % .day)
    while true {
      let resolution = zone.resolve(time)
      if resolution.first > start { return moment(time, in: zone) }
      if case .repeated(_, let second) = resolution, second > start { return Moment(second, in: zone) }
      time = time + .day
    }
  }

  /// A time that a machine wrote with its offset, shown in the zone of `airport`.
  func instant(_ text: String?, at airport: Airport?) throws -> Moment? {
    try text.map(Moment.init(parsing:)).map { $0.in(airport?.zone ?? $0.zone) }
  }

  /// A provider's airport: from the tables if it is there, else as the provider describes it.
  func airport(codes: [String?], name: String? = nil, zone: String? = nil) -> Airport? {
    let codes = codes.compactMap { $0?.uppercased() }
    if let known = codes.lazy.compactMap({ self.airports[$0] }).first { return known }
    return (codes.first ?? name).map {
      Airport(Airport.Facts(code: $0, name: codes.isEmpty ? nil : name, zone: zone.flatMap(Zone.init(named:))))
    }
  }
}

extension Event {
  /// Sets the airports of a row on the board of `home`. `others` are the route's other stops, in flying order.
  mutating func setRoute(_ side: Side, at home: Airport?, others: [Airport]) {
    self[side].airport = home
    let outward = side == .departure ? others : others.reversed()
    guard let farthest = outward.last else { return }
    if farthest == home, others.count > 1 {
      // The far end of a round trip is this airport again, which would join its departure to its return.
      self[side.other].airport = outward.first
      let stops = side == .departure ? [farthest] + others : others + [farthest]
      details.extras["route"] = .text(stops.map(\.code).joined(separator: "-"))
    } else {
      self[side.other].airport = farthest
      if others.count > 1 { details.via = Array(side == .departure ? others.dropLast() : others.dropFirst()) }
    }
  }

  /// Sets further text, if there is any.
  mutating func setExtra(_ name: String, _ text: String?) { if let text { details.extras[name] = .text(text) } }
}

extension String {
  fileprivate var isPlaceholder: Bool { ["", "na", "none", "null", "tba", "tbc", "tbd", "unknown"].contains(squashed) }

  /// A whole number as a spreadsheet or a data frame may save it: `15`, `-15.00`, `15,0` or `1,545`.
  var wholeNumber: Int? {
    if let plain = Int32(self) { return Int(plain) }
    guard let mark = utf8.lastIndex(where: { $0 == "." || $0 == "," }), let whole = Int16(self[..<mark]) else {
      return nil
    }
    let digits = self[mark...].dropFirst()
    guard digits.utf8.allSatisfy(\.isDigit), let rest = Int16(digits) else { return nil }
    // Three digits are a group of thousands, unless they are all zeros, which could be either.
    if digits.count == 3 { return rest == 0 || whole == 0 ? nil : Int(whole) * 1000 + Int(rest * whole.signum()) }
    return rest == 0 ? Int(whole) : nil
  }
}
