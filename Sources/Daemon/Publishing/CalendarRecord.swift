import Clocks
import ICalendar

/// All that is stored of a calendar besides its events and entries. New members must be optional, so that old
/// states open.
struct CalendarRecord: Equatable, Codable {
  var fingerprint = ""
  var floor: Revision?
  /// The feeds that it was last made from.
  var feeds: [String] = []
  /// Of the whole text, with when that last changed; nil until there has been data.
  var tag: String?
  var modified: Instant?
  var size = 0
  var entryCount = 0
  var undatedCount = 0
  var warnings: [String] = []
  /// By the name of the target.
  var targets: [String: TargetRecord] = [:]
  /// How many alerts have been queued, which orders them.
  var alertCount = 0
  /// Since when the configuration has not named this calendar.
  var orphaned: Instant?
}

/// The places that a calendar is sent to.
enum Target: String, CaseIterable, Sendable {
  case file, caldav, notify
}

struct TargetRecord: Equatable, Codable {
  var lastSuccess: Instant?
  var trouble: Trouble?
}
