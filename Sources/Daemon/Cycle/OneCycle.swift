import Calendars
import Store
import Support

/// `flightcal sync`: one cycle, in which every feed is asked and everything is waited for.
package enum OneCycle {
  package enum Outcome {
    case done
    /// Records were rejected, or a feed or a target failed.
    case partial
  }

  package static func run(_ configuration: Configuration, clock: Clock) throws -> Outcome {
    let store = try Store(folder: configuration.stateFolder, access: .writer(purpose: "flightcal sync"))
    let engine = try Engine(configuration, store: store, clock: clock)
    try store.tidy(for: configuration, now: clock.now)
    engine.pollEveryFeed()
    var summaries: [String: String] = [:]
    let now = clock.now
    engine.revise(now: now) { calendar, difference, _ in summaries[calendar.name] = difference.summary }
    try engine.commit(now: now)
    engine.publish(now: now, isAsked: true)
    engine.wait()
    try engine.commit(now: now)
    for calendar in engine.calendars {
      let counts = [calendar.record.entryCount.counting("event"), summaries[calendar.name] ?? "unchanged"]
      let undated = calendar.record.undatedCount > 0 ? "\(calendar.record.undatedCount) undated" : nil
      engine.context.log.info(
        "calendar \(calendar.name): "
          + (calendar.edition == nil
            ? "no data yet, so nothing is published" : (counts + [undated]).present(joinedBy: ", ")))
    }
    let isFailing = engine.calendars.contains { $0.record.targets.values.contains { $0.trouble != nil } }
    return isFailing ? .partial : engine.outcomeOfFeeds
  }

  /// Prints what `run` would change, and changes nothing but the count of requests.
  package static func rehearse(_ configuration: Configuration, clock: Clock, to output: File) throws -> Outcome {
    let store = try Store(
      folder: configuration.stateFolder,
      access: .guest(countsRequests: configuration.feeds.contains { $0.budget != nil }))
    let engine = try Engine(configuration, store: store, clock: clock)
    engine.pollEveryFeed()
    let earlier = Dictionary(uniqueKeysWithValues: engine.calendars.map { ($0.name, $0.ledger.entries) })
    var previews: [String: Preview] = [:]
    engine.revise(now: clock.now) { calendar, difference, alerts in
      previews[calendar.name] = Preview(
        of: calendar, difference: difference, alerts: alerts, earlier: earlier[calendar.name] ?? [:])
    }
    var outcome = engine.outcomeOfFeeds
    for calendar in engine.calendars {
      var lines =
        previews[calendar.name]?.lines ?? ["calendar \(calendar.name): no data yet, so nothing would be published"]
      if let edition = calendar.edition,
        let pusher = Pusher(for: calendar.settings, feeds: calendar.feeds.map(\.settings), context: engine.context)
      {
        do { lines += previews[calendar.name]?.lines(for: try pusher.plan(for: edition)) ?? [] } catch {
          engine.context.log.error("calendar \(calendar.name): caldav: \(Failure(error))")
          outcome = .partial
        }
      }
      try output.write(lines.map { engine.context.log.scrubbed($0) + "\n" }.joined())
    }
    return outcome
  }
}

extension Engine {
  fileprivate func wait() { while isBusy { receive(within: .seconds(1)) } }

  fileprivate func pollEveryFeed() {
    // Look-ups need the rows that they follow.
    for isSecondRound in [false, true] {
      poll(now: context.clock.now, isAsked: { _ in true }, among: { ($0.followed != nil) == isSecondRound })
      wait()
    }
    for feed in feeds {
      if let trouble = feed.record.trouble {
        if !feed.schedule.hasFinished { context.log.error("feed \(feed.name) is stale: \(trouble.message)") }
        continue
      }
      let read = feed.latest.map { "\($0.read) read, \($0.merged) merged, \(feed.record.rejectedCount) rejected" }
      context.log.info(
        "feed \(feed.name): " + [read ?? "nothing new", feed.events.count.counting("event")].joined(separator: "; "))
    }
  }

  fileprivate var outcomeOfFeeds: OneCycle.Outcome {
    feeds.contains { $0.record.trouble != nil || ($0.record.rejectedCount > 0 && $0.latest != nil) } ? .partial : .done
  }
}
