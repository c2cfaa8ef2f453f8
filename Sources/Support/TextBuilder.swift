/// Text made of many small pieces. Appending to a `String` costs several times as much, and entries are little else.
package struct TextBuilder {
  package var bytes = Bytes()

  @inlinable package init(capacity: Int) { bytes.reserveCapacity(capacity) }

  @inlinable package var isEmpty: Bool { bytes.isEmpty }
  @inlinable package var text: String { String(utf8: bytes) }

  @inlinable package static func += (builder: inout TextBuilder, text: String) {
    var text = text
    text.withUTF8 { builder.bytes.append(contentsOf: $0) }
  }

  /// Adds both, or nothing if there is no value.
  @inlinable package mutating func add(_ label: String, _ value: String?) {
    guard let value, !value.isEmpty else { return }
    self += label
    self += value
  }
}
