import Clocks
import Feeds

/// All that is stored of a feed besides its events. New members must be optional, so that old states open.
struct FeedRecord: Equatable, Codable {
  var subject = ""
  var recipe = ""
  var validators = Validators()
  var absences: [String: Snapshot.Absence] = [:]
  var emptySince: Instant?
  /// When the events were last read from a body, if a pattern in it gives more as days pass.
  var expanded: Instant?
  var hasAnswered = false
  var lastAttempt: Instant?
  var lastSuccess: Instant?
  var trouble: Trouble?
  /// The requests that the last whole poll took.
  var cost: Int?
  var lookUps: [String: LookUpRecord] = [:]
  /// The record that each followed row was last paired with.
  var links: [String: String]?
  var eventCount = 0
  var rejectedCount = 0
  /// The first few, for `status`.
  var rejections: [String] = []
  /// Followed flights that the provider does not know.
  var unmatched: [String] = []
  /// Since when the configuration has not named this feed.
  var orphaned: Instant?
}

/// Failures in a row.
struct Trouble: Equatable, Sendable, Codable {
  let message: String
  let since: Instant
  let count: Int

  init(_ message: String, at now: Instant, after earlier: Trouble?) {
    (self.message, since, count) = (message, earlier?.since ?? now, (earlier?.count ?? 0) + 1)
  }
}
