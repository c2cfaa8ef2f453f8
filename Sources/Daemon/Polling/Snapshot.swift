import Clocks
import Events
import Feeds
import Support

/// What one feed is believed to hold, and the rules by which absence from a reply removes an event.
struct Snapshot: Sendable {
  /// Why an event that the last reply left out is still here.
  enum Absence: String, Codable, Sendable {
    /// It has begun, or the request did not cover it.
    case excused
    /// One complete reply has covered its time and left it out.
    case missed
    /// A rejected record could be this event.
    case protected
  }

  /// What a reply's silence says.
  enum Scope: Sendable {
    /// Nothing: the reply is only a part.
    case partial
    /// Everything, at once: a local file.
    case truth
    case everything
    case board(BoardQuery)
  }

  /// How long empty replies are taken for an outage.
  static let patience = 6.hours

  var events: [Event] = []
  var absences: [Identity: Absence] = [:]
  /// Since when replies have been empty, though they covered future events.
  var emptySince: Instant?

  /// Takes in a reply. A nil batch is a 304, which repeats the reply before it.
  mutating func take(_ batch: Batch?, scope: Scope, keep: Seconds, now: Instant) {
    var listed = batch?.events ?? events.filter { absences[$0.identity] == nil }
    let unlisted =
      batch == nil
      ? events.filter { absences[$0.identity] != nil }
      : listed.inheritIdentities(from: events).discontinued.map { events[$0] }
    let earlier = absences
    absences = [:]
    if case .partial = scope {
      for event in unlisted { absences[event.identity] = earlier[event.identity] }
      events = listed + unlisted
      return
    }

    let suspects = batch.map { $0.rejections.map(\.suspect).uniqued() }
    func isProtected(_ event: Event) -> Bool {
      suspects?.contains { $0.couldBe(event) } ?? (earlier[event.identity] == .protected)
    }
    let isSuspiciouslyEmpty =
      listed.isEmpty && !scope.isTruth && unlisted.contains { scope.covers($0, now: now) && !isProtected($0) }
    emptySince = isSuspiciouslyEmpty ? emptySince ?? now : nil
    let isPatient = emptySince.map { now - $0 < Self.patience } ?? false
    for event in unlisted {
      if isProtected(event) {
        absences[event.identity] = .protected
      } else if scope.covers(event, now: now) {
        if !scope.isTruth, isPatient || earlier[event.identity] != .missed { absences[event.identity] = .missed }
      } else if !(scope.isTruth && keep == 0), (event.span?.upperBound ?? now) + keep > now {
        absences[event.identity] = .excused
      }
    }
    events = listed + unlisted.filter { absences[$0.identity] != nil }
    if !absences.values.contains(.missed) { emptySince = nil }
  }
}

extension Snapshot.Scope {
  fileprivate var isTruth: Bool { if case .truth = self { true } else { false } }

  /// Whether the event is still to come, and the request would have listed it.
  fileprivate func covers(_ event: Event, now: Instant) -> Bool {
    guard case .board(let query) = self else {
      guard let start = event.start, let span = event.span else { return true }
      return (start.isDay ? span.upperBound : start.instant) > now
    }
    return query.sides.contains { side in
      let movement = event[side]
      guard movement.airport == query.airport, movement.actual == nil, let planned = movement.planned,
        let best = movement.best
      else { return false }
      return query.window.contains(planned.instant) && query.window.contains(best.instant) && best.instant > now
    }
  }
}
