import Support

/// Messages for the user, on standard error.
enum Terminal {
  static func say(_ line: String) { say(lines: line.printable + "\n") }

  /// There is nowhere left to report that standard error cannot be written.
  static func say(lines: String) { try? File.standardError.write(lines) }

  static func report(_ failure: Failure) { for line in ["flightcal: \(failure)"] + failure.advice { say(line) } }

  static func warn(_ failure: Failure) { say([failure.place, "warning", failure.message].present(joinedBy: ": ")) }

  static var allowsControl: Bool { environment("TERM") != "dumb" }
}

/// A bar for work that turns out to be long, on a terminal only.
final class ProgressBar {
  private static let width = 30

  private let label: String
  private let isWanted: Bool
  private var next = ContinuousClock.now + .milliseconds(300)
  private var isShown = false

  init(_ label: String, isWanted: Bool = true) {
    (self.label, self.isWanted) = (
      label.printable.clipped(to: 36), isWanted && File.standardError.isTerminal && Terminal.allowsControl
    )
  }

  func show(_ fraction: Double) {
    guard isWanted, ContinuousClock.now >= next else { return }
    let percent = fraction > 0 ? Int(min(fraction, 1) * 100) : 0
    let filled = percent * Self.width / 100
    Terminal.say(
      lines:
        "\r\(label) \(String(repeating: "█", count: filled))\(String(repeating: "░", count: Self.width - filled)) \(percent)%\u{1B}[K"
    )
    (next, isShown) = (.now + .milliseconds(100), true)
  }

  func clear() { if isShown { Terminal.say(lines: "\r\u{1B}[K") } }
}
