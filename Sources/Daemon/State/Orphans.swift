import Clocks
import Store

extension Store {
  /// How long the state of a feed or calendar outlives its place in the configuration, in case it comes back.
  private static let grace = 90.days

  /// Dates the state that the configuration no longer names, and removes what has been so for long.
  func tidy(for configuration: Configuration, now: Instant) throws {
    try tidy(\FeedRecord.orphaned, on: .feed, with: Shelf.ofFeeds, keeping: configuration.feeds.map(\.name), now: now)
    try tidy(
      \CalendarRecord.orphaned, on: .calendar, with: Shelf.ofCalendars, keeping: configuration.calendars.map(\.id),
      now: now)
  }

  private func tidy<Record: Codable>(
    _ orphaned: WritableKeyPath<Record, Instant?>, on shelf: Shelf, with shelves: [Shelf], keeping known: [String],
    now: Instant
  ) throws {
    var changes = Changes()
    for owner in try owners(on: shelf) where !known.contains(owner) {
      guard var record = try record(Record.self, on: shelf, of: owner) else { continue }
      if let since = record[keyPath: orphaned] {
        if now - since > Self.grace { try forget(owner, on: shelves) }
      } else {
        record[keyPath: orphaned] = now
        changes.put(record: record, on: shelf, of: owner)
      }
    }
    try commit(changes)
  }
}
