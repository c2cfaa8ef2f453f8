package typealias Bytes = [UInt8]

extension UInt8 {
  @inlinable package var isDigit: Bool { self &- 48 < 10 }
  @inlinable package var isLetter: Bool { (self | 32) &- 97 < 26 }
  @inlinable package var isSpace: Bool { self == 32 || self &- 9 < 5 }
  @inlinable package var isLineEnd: Bool { self == 10 || self == 13 }

  /// Lets a byte be matched against a character literal in a `switch` or with `==`.
  @inlinable package static func ~= (pattern: Unicode.Scalar, byte: UInt8) -> Bool { pattern.value == byte }
  @inlinable package static func == (byte: UInt8, scalar: Unicode.Scalar) -> Bool { scalar.value == byte }
}

extension String {
  @inlinable package init(utf8 bytes: some Collection<UInt8>) { self.init(decoding: bytes, as: UTF8.self) }

  package var nonEmpty: String? { isEmpty ? nil : self }

  /// Without the white space around it, no-break spaces included.
  package var trimmed: String {
    guard let first = utf8.first, let last = utf8.last, !((33..<127).contains(first) && (33..<127).contains(last))
    else { return self }
    var scalars = unicodeScalars.drop(while: \.isPadding)
    while scalars.last?.isPadding == true { scalars.removeLast() }
    return String(scalars)
  }

  /// Lower-case letters and digits alone, so that `Dep. Time` and `dep_time` compare equal.
  package var squashed: String { lowercased().filter { $0.isLetter || $0.isNumber } }

  /// One line that cannot steer a terminal or forge a log entry.
  package var printable: String {
    guard utf8.contains(where: { !(32..<127).contains($0) }) else { return self }
    return String(UnicodeScalarView(unicodeScalars.map { $0.steersDisplay ? " " : $0 }))
  }

  /// In quotes and cut to length, for a message about somebody's input.
  package var quoted: String { "\"\(clipped(to: 60).printable)\"" }

  package func clipped(to length: Int) -> String {
    let kept = unicodeScalars.prefix(length)
    return kept.endIndex == endIndex ? self : String(kept.dropLast()) + "…"
  }

  /// The non-empty, trimmed parts between any of the separators.
  package func items(separatedBy separators: String = ",") -> [String] {
    split(whereSeparator: separators.contains).compactMap { String($0).trimmed.nonEmpty }
  }

  /// The parts before and after the first `separator`.
  package func cut(at separator: Unicode.Scalar) -> (before: String, after: String)? {
    unicodeScalars.firstIndex(of: separator).map {
      (String(unicodeScalars[..<$0]), String(unicodeScalars[$0...].dropFirst()))
    }
  }

  /// Everything but letters, digits and `-._~` as `%XX`.
  package var percentEncoded: String {
    func isPlain(_ byte: UInt8) -> Bool { byte.isLetter || byte.isDigit || "-._~".utf8.contains(byte) }
    guard !utf8.allSatisfy(isPlain) else { return self }
    return utf8.map { isPlain($0) ? String(Unicode.Scalar($0)) : "%" + [$0].hexadecimal.uppercased() }.joined()
  }
}

extension Unicode.Scalar {
  fileprivate var isPadding: Bool { properties.isWhitespace || self == "\u{FEFF}" || self == "\u{200B}" }

  fileprivate var steersDisplay: Bool {
    switch value {
    case 0..<0x20, 0x7F...0x9F, 0x2028...0x202E, 0x2066...0x2069: true
    default: false
    }
  }
}

extension Collection<UInt8> {
  @inlinable package var hexadecimal: String {
    String(unsafeUninitializedCapacity: count * 2) { buffer in
      func digit(_ value: UInt8) -> UInt8 { value + (value < 10 ? 48 : 87) }
      for (index, byte) in enumerated() {
        (buffer[index * 2], buffer[index * 2 + 1]) = (digit(byte >> 4), digit(byte & 15))
      }
      return count * 2
    }
  }
}

extension Sequence<String?> {
  /// The parts that are there, joined.
  @inlinable package func present(joinedBy separator: String) -> String {
    var text = ""
    for case let part? in self where !part.isEmpty {
      if !text.isEmpty { text += separator }
      text += part
    }
    return text
  }
}

extension Int {
  /// A count that is not negative, with leading zeros up to `width`.
  package func padded(_ width: Int) -> String {
    let digits = String(self)
    return digits.utf8.count >= width ? digits : String(repeating: "0", count: width - digits.utf8.count) + digits
  }

  /// `1 flight`, `2 flights`.
  package func counting(_ noun: String) -> String { "\(self) \(noun)\(self == 1 ? "" : "s")" }

  /// Division that rounds towards the past for times before 1970 too.
  @inlinable package func floorDivided(by divisor: Int) -> Int { (self >= 0 ? self : self - divisor + 1) / divisor }
}

extension Sequence where Element: Hashable {
  /// The first of each equal element, in order.
  @inlinable package func uniqued() -> [Element] {
    var seen = Set<Element>()
    return filter { seen.insert($0).inserted }
  }
}
