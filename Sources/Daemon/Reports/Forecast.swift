import Clocks
import Events
import Feeds
import Store
import Support

/// What `flightcal check` says of a configuration: each feed's requests in a month, worked out with no network.
package struct Forecast {
  private static let month = 30.days

  package private(set) var lines: [String] = []
  /// Faults in the local files that the feeds name.
  package private(set) var problems: [Failure] = []
  private var rows: [String: [Event]] = [:]

  package init(for configuration: Configuration, now: Instant) {
    for feed in configuration.feeds {
      let account =
        switch feed.source {
        case .file(let path): "0 requests a month; " + read(path, for: feed, now: now)
        case .url: Self.polls(of: feed, cost: 1)
        case .board(let provider, _, let board):
          Self.polls(of: feed, cost: provider.requestCount(for: board.query(at: now)))
        case .lookUps(_, _, let reach): lookUps(of: feed, reach: reach, in: configuration, now: now)
        }
      lines.append("feed \(feed.name): \(account)")
    }
    for calendar in configuration.calendars {
      let targets = [
        calendar.output.map { "writes \($0.path)" },
        calendar.access.map { $0.isPublic ? "is served to anyone" : "is served privately" },
        calendar.destination.map { _ in "syncs to CalDAV" }, calendar.webhook.map { _ in "posts alerts" },
      ]
      lines.append("calendar \(calendar.name): " + (targets.present(joinedBy: ", ").nonEmpty ?? "goes nowhere"))
    }
  }

  private mutating func read(_ path: String, for feed: FeedSettings, now: Instant) -> String {
    do {
      guard FileVersion(path)?.isRegular != false else { throw Failure("is not a plain file", at: path) }
      let batch = try Batch(reading: File(path).readAll(), name: path, options: feed.options, now: now)
      rows[feed.name] = batch.events
      problems += batch.rejections.map(\.failure)
      return "\(batch.events.count.counting("event")) in \(path)"
    } catch {
      problems.append(Failure(error))
      return "its file cannot be read"
    }
  }

  private static func polls(of feed: FeedSettings, cost: Int) -> String {
    let paced = max(feed.every, feed.budget?.interval(cost: cost) ?? 0)
    let pace =
      "\(month / paced * cost) requests a month: \(cost) every \(paced.spoken)"
      + (feed.provider == nil ? "" : ", and more if replies have pages")
    guard let budget = feed.budget else { return pace }
    return "\(pace); budget \(budget)"
      + (paced > feed.every ? " slows it, as every \(feed.every.spoken) would take \(month / feed.every * cost)" : "")
  }

  private func lookUps(of feed: FeedSettings, reach: Seconds, in configuration: Configuration, now: Instant) -> String {
    let cap = feed.budget.map { "; budget \($0)" } ?? ""
    let followed = feed.follows ?? ""
    let stored = {
      try? Store(folder: configuration.stateFolder, access: .guest(countsRequests: false)).events(
        on: .feedEvent, of: followed, tables: configuration.tables)
    }
    guard let rows = rows[followed] ?? stored().flatMap({ $0.isEmpty ? nil : $0 }) else {
      return
        "up to \(LookUpPlan.mostLooks(every: feed.every)) requests a month for each flight in \(followed), which has not been read yet\(cap)"
    }
    // A row with only a date gains its times at the first look, and is then followed like any other.
    let flights = FollowedFlight.all(in: rows, among: []).map { flight in
      var found = flight.row
      if let day = found.start, day.isDay { found.departure.scheduled = Moment(day.instant + 12.hours, in: day.zone) }
      return FollowedFlight(row: flight.row, found: found)
    }
    let monthly = feed.budget.map { Budget(limit: $0.limit * (Budget.month / $0.period), period: Budget.month) }
    let looks = LookUpPlan(
      for: flights, records: [:], every: feed.every, reach: reach, budget: monthly.map { ($0, $0.limit) }, now: now,
      horizon: Self.month
    ).looks
    return
      "about \(looks.count) requests a month for \(Set(looks.map(\.label)).count.counting("flight")) in \(followed)\(cap)"
  }
}
