import Glibc
import Support

/// One line on standard error for each message, with journald's priority prefix where journald is listening.
package struct Log: Sendable {
  var secrets: [Secret] = []
  var output = File.standardError

  private static let isJournal: Bool = {
    var status = stat()
    return fstat(STDERR_FILENO, &status) == 0 && environment("JOURNAL_STREAM") == "\(status.st_dev):\(status.st_ino)"
  }()

  package init() {}

  package func info(_ message: String) { write(message, priority: 6) }
  package func warning(_ message: String) { write(message, priority: 4, label: "warning: ") }
  package func error(_ message: String) { write(message, priority: 3, label: "error: ") }

  /// One line with no secret in it, whatever a server or a file made it say.
  func scrubbed(_ message: String) -> String { message.withholding(secrets).printable }

  private func write(_ message: String, priority: Int, label: String = "") {
    // There is nowhere left to report that the log cannot be written.
    try? output.write((Self.isJournal ? "<\(priority)>" : label) + scrubbed(message) + "\n")
  }
}
