#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// The rules that say what a local clock shows.
///
/// Foundation's `TimeZone` conforms. Its rules are those bundled with the toolchain, so adopt this protocol
/// yourself to use newer ones.
public protocol TimelineZone: Sendable {
  /// How far the local clock is ahead of UTC at `date`.
  func secondsFromGMT(for date: Date) -> Int
}

extension TimeZone: TimelineZone {}
