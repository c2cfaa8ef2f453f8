import Support

/// A flight number in its one spelling: `BA117`, with no space or leading zero and with any suffix letter.
package struct FlightNumber: Hashable, Comparable, Sendable, CustomStringConvertible {
  package let description: String

  /// For text that is already in that spelling.
  package init(normalized text: String) { description = text }

  /// Reads `ba 0117`, `BAW117`, or `117` with `airline`. Letters and digits of another shape, such as a private
  /// aircraft's registration, pass through.
  package init?(_ text: String, airline: String? = nil, airlines: Airlines) {
    let bytes = text.uppercased().utf8.filter { !($0.isSpace || $0 == "-" || $0 == 0xC2 || $0 == 0xA0) }
    guard (1...10).contains(bytes.count), bytes.allSatisfy({ $0.isLetter || $0.isDigit }) else { return nil }
    let length = Self.designatorLength(in: bytes)
    guard Self.isNumber(bytes[length...]) else {
      description = String(utf8: bytes)
      return
    }
    let designator = length > 0 ? String(utf8: bytes[..<length]) : airline?.uppercased() ?? ""
    var number = bytes[length...]
    while number.first == 48, number.dropFirst().first?.isDigit == true { number.removeFirst() }
    description =
      (designator.utf8.count == 3 ? airlines[designator]?.iata ?? designator : designator)
      + String(utf8: number)
  }

  /// The `BA` of `BA117`.
  package var airline: String? {
    let length = Self.designatorLength(in: description.utf8)
    return length == 0 ? nil : String(description.utf8.prefix(length))
  }

  /// The `117` of `BA117`.
  package var number: String { String(description.dropFirst(Self.designatorLength(in: description.utf8))) }

  package static func < (left: FlightNumber, right: FlightNumber) -> Bool { left.description < right.description }

  static func isDesignator(_ bytes: some Collection<UInt8>) -> Bool {
    switch bytes.count {
    case 2: bytes.allSatisfy { $0.isLetter || $0.isDigit } && bytes.contains(where: \.isLetter)
    case 3: bytes.allSatisfy(\.isLetter)
    default: false
    }
  }

  private static func designatorLength(in bytes: some BidirectionalCollection<UInt8>) -> Int {
    func fits(_ length: Int) -> Bool { isDesignator(bytes.prefix(length)) && isNumber(bytes.dropFirst(length)) }
    return fits(2) ? 2 : fits(3) ? 3 : 0
  }

  private static func isNumber(_ bytes: some BidirectionalCollection<UInt8>) -> Bool {
    let digits = bytes.dropLast(bytes.last?.isLetter == true ? 1 : 0)
    return (1...5).contains(digits.count) && digits.allSatisfy(\.isDigit)
  }
}
