#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// One hour on a local clock: the instants from `start` up to, but not including, `end`.
///
/// When clocks go back, the repeated hour is a second `Hour` with the same `label`. An hour never spans a change
/// of offset, so Lord Howe Island's half-hour change makes one of thirty minutes.
public struct Hour: Hashable, Comparable, Sendable {
  public let start: Date
  public let end: Date
  /// How far the local clock is ahead of UTC throughout this hour.
  public let secondsFromGMT: Int

  /// The hour that holds `date`, or nil if `date` is not a finite time.
  public init?(containing date: Date, in zone: some TimelineZone) {
    guard Self.canHold(date) else { return nil }
    let instant = Int(date.timeIntervalSince1970.rounded(.down))
    func offset(at instant: Int) -> Int { zone.secondsFromGMT(for: Date(timeIntervalSince1970: Double(instant))) }
    let own = offset(at: instant)

    /// The second nearest to `limit` that still has this hour's offset.
    func edge(towards limit: Int) -> Int {
      if offset(at: limit) == own { return limit }
      var (inside, outside) = (instant, limit)
      while abs(outside - inside) > 1 {
        let middle = inside + (outside - inside) / 2
        if offset(at: middle) == own { inside = middle } else { outside = middle }
      }
      return inside
    }

    let onTheHour = instant - Self.remainder(instant + own, 3600)
    start = Date(timeIntervalSince1970: Double(edge(towards: onTheHour)))
    end = Date(timeIntervalSince1970: Double(edge(towards: onTheHour + 3599) + 1))
    secondsFromGMT = own
  }

  public var range: Range<Date> { start..<end }

  /// The local time at which the hour starts, such as `14:00`.
  public var label: String {
    Self.clock(Self.remainder(Int(start.timeIntervalSince1970) + secondsFromGMT, 86400))
  }

  /// The local date, such as `2027-01-14`.
  public var dayLabel: String {
    start.addingTimeInterval(Double(secondsFromGMT)).formatted(Date.ISO8601FormatStyle().year().month().day())
  }

  /// The offset from UTC, such as `+05:45`, which tells a repeated hour from the first.
  public var offsetLabel: String { (secondsFromGMT < 0 ? "-" : "+") + Self.clock(abs(secondsFromGMT)) }

  public static func < (left: Hour, right: Hour) -> Bool { left.start < right.start }

  static func canHold(_ date: Date) -> Bool { abs(date.timeIntervalSince1970) < 1e14 }

  private static func remainder(_ value: Int, _ divisor: Int) -> Int { (value % divisor + divisor) % divisor }

  private static func clock(_ seconds: Int) -> String {
    [seconds / 3600, seconds / 60 % 60].map { $0 < 10 ? "0\($0)" : "\($0)" }.joined(separator: ":")
  }
}
