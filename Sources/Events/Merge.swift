import Clocks
import Support

extension [Event] {
  /// One list from several feeds' identified events. Records of one event become one; the others pass through.
  package init(merging feeds: consuming [[Event]]) {
    self = feeds.isEmpty ? [] : feeds.removeFirst()
    for feed in feeds { self = merged(with: feed) }
  }

  private func merged(with later: [Event]) -> [Event] {
    var partners = [[Match]](repeating: [], count: count)
    var laterPartners = [Match?](repeating: nil, count: later.count)
    for match in Match.candidates(self, later) where self[match.first].isBorneOut(by: later[match.second]) {
      // One record serves several others only if they are the same flight, as two passengers' rows are.
      switch (partners[match.first].first, laterPartners[match.second]) {
      case (nil, nil): break
      case (let made?, nil) where later[made.second].isSameLeg(as: later[match.second]): break
      case (nil, let made?) where self[made.first].isSameLeg(as: self[match.first]): break
      default: continue
      }
      partners[match.first].append(match)
      laterPartners[match.second] = match
    }

    var result: [Event] = []
    for (event, matches) in zip(self, partners) {
      if matches.isEmpty { result.append(event) }
      result += matches.map { event.merged(with: later[$0.second]) }
    }
    result += zip(later, laterPartners).lazy.filter { $0.1 == nil }.map(\.0)
    var taken = Set<Identity>(minimumCapacity: result.count)
    for index in result.indices { result[index].identity = result[index].identity.claimed(among: &taken) }
    return result
  }
}

extension Event {
  /// Field by field `later` wins, but less never replaces more.
  package func merged(with later: Event) -> Event {
    var result = self
    for (path, value) in later.storedValues where !Self.hasOwnRule(path) {
      if value.moment?.isDay != true || result[stored: path]?.moment?.timed == nil { result.set(path, to: value) }
    }
    result.status = [status, later.status].compactMap(\.self).max()
    mergeNumbers(of: later, into: &result)
    mergeRoute(of: later, into: &result)
    if later.hasDetails { result.details.credits = (details.credits + later.details.credits).uniqued() }
    // A traveller's row outlasts a board's, so the UID should follow it.
    if details.passenger == nil, later.details.passenger != nil { result.identity = later.identity }
    return result
  }

  /// Between sources an equal identity is not enough: two sheets number their rows alike, and fly a route twice a day.
  fileprivate func isBorneOut(by other: Event) -> Bool {
    guard distance(toFlight: other) == nil, let mine = anchor, let theirs = other.anchor else { return true }
    guard isFlight else {
      return mine.instant == theirs.instant
        || details.title ?? other.details.title == other.details.title ?? details.title
    }
    return mine.isDay || theirs.isDay || abs(mine.instant - theirs.instant) <= .hour
  }

  fileprivate func isSameLeg(as other: Event) -> Bool {
    plannedSide == other.plannedSide && distance(toFlight: other.withoutPassenger) == 0
  }

  private var withoutPassenger: Event {
    var event = self
    event.set(.field(.passenger), to: nil)
    return event
  }

  private static func hasOwnRule(_ path: Path) -> Bool {
    switch path {
    case .field(.flight), .field(.codeshares), .field(.via), .field(.diversion), .movement(_, .airport): true
    default: false
    }
  }

  private func mergeNumbers(of later: Event, into result: inout Event) {
    if let number = later.flight, !details.codeshares.contains(number) { result.flight = number }
    let others = (numbers + later.numbers).uniqued().filter { $0 != result.flight }
    if others != result.details.codeshares { result.details.codeshares = others }
  }

  private func mergeRoute(of later: Event, into result: inout Event) {
    for side in Side.allCases {
      guard let theirs = later[side].airport else { continue }
      // An end with no time of its own is only the far end of a board's route.
      let isWeaker = later[side].planned == nil || (theirs.zone == nil && self[side].airport?.zone != nil)
      if self[side].airport == nil || !isWeaker { result[side].airport = theirs }
    }
    if let diversion = later.details.diversion { result.details.diversion = diversion }
    if later.status == .diverted, later.details.diversion == nil, let planned = arrival.airport,
      planned != result.arrival.airport
    {
      (result.details.diversion, result.arrival.airport) = (result.arrival.airport, planned)
    }
    let stops = later.details.via.isEmpty ? details.via : later.details.via
    guard !stops.isEmpty else { return }
    let afterOrigin = stops[(stops.lastIndex { $0 == result.departure.airport }.map { $0 + 1 } ?? 0)...]
    result.details.via = Array(afterOrigin.prefix { $0 != result.arrival.airport })
  }
}
