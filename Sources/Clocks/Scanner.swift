import Support

/// A cursor over the bytes of a date, time or duration. Copy it to look ahead.
struct Scanner {
  private let bytes: Bytes
  private var position = 0

  init(_ text: String) {
    // Phones and spreadsheets put no-break spaces before "PM", and typographic signs for a minus.
    let isPlain = text.utf8.allSatisfy { $0 < 128 }
    bytes = Bytes((isPlain ? text : String(text.map { $0.isWhitespace ? " " : "−–".contains($0) ? "-" : $0 })).utf8)
    skipSpaces()
  }

  var isAtEnd: Bool { position == bytes.count }
  var next: UInt8? { isAtEnd ? nil : bytes[position] }
  var rest: String { String(utf8: bytes[position...]) }

  mutating func take(_ character: Unicode.Scalar) -> Bool {
    guard let next, next == character else { return false }
    position += 1
    return true
  }

  mutating func take(while belongs: (UInt8) -> Bool) -> ArraySlice<UInt8> {
    let start = position
    while let next, belongs(next) { position += 1 }
    return bytes[start..<position]
  }

  mutating func skip(anyOf characters: String) { _ = take(while: characters.utf8.contains) }
  mutating func skipSpaces() { _ = take(while: \.isSpace) }

  /// A whole run of digits, if it has an accepted length. Otherwise the cursor stays.
  mutating func number(digits accepted: ClosedRange<Int>) -> (value: Int, digits: Int)? {
    let run = take(while: \.isDigit)
    guard accepted.contains(run.count) else {
      position = run.startIndex
      return nil
    }
    return (run.reduce(0) { $0 * 10 + Int($1 - 48) }, run.count)
  }

  /// A run of letters in lower case, which may be empty.
  mutating func word() -> String {
    next?.isLetter == true ? String(utf8: take(while: \.isLetter)).lowercased() : ""
  }

  /// Runs `body`, and puts the cursor back if it gives nil.
  mutating func attempt<Result>(_ body: (inout Scanner) throws -> Result?) rethrows -> Result? {
    let start = position
    if let result = try body(&self) { return result }
    position = start
    return nil
  }
}
