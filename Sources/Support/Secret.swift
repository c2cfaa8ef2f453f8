/// A key, password, token or private URL. Printing one shows nothing; `revealed` marks each real use.
package struct Secret: Hashable, Sendable, CustomStringConvertible, CustomReflectable {
  package let revealed: String

  package init(_ value: String) { revealed = value }

  package var description: String { "[secret]" }
  package var customMirror: Mirror { Mirror(self, children: []) }
}

extension String {
  /// With each secret blanked, for text from a server that may echo what it was sent.
  package func withholding(_ secrets: [Secret]) -> String {
    secrets.flatMap { [$0.revealed, $0.revealed.percentEncoded] }
      .filter { $0.count >= 4 }
      .sorted { $0.count > $1.count }
      .reduce(self) { $0.replacing($1, with: "[secret]") }
  }
}
