import CYAJL
import Support

/// JSON through yajl, which keeps numbers as written and says where each value is.
package enum JSON {
  /// Every top-level value: one for JSON, several for JSON Lines.
  package static func parse(_ bytes: ArraySlice<UInt8>, name: String, firstLine: Int = 1) throws -> [Node] {
    try bytes.withUnsafeBufferPointer { try Parser(input: $0, line: firstLine).run(name: name) }
  }

  /// `text` as a JSON string.
  package static func string(_ text: String) -> String {
    guard text.utf8.contains(where: { $0 < 32 || $0 == "\"" || $0 == "\\" || $0 == 127 || $0 == 0xC2 }) else {
      return "\"\(text)\""
    }
    let escaped = text.unicodeScalars.map { scalar in
      switch scalar {
      case "\"", "\\": "\\\(scalar)"
      case "\n": "\\n"
      case "\u{0}"..."\u{1F}", "\u{7F}"..."\u{9F}": "\\u00" + [UInt8(scalar.value)].hexadecimal
      default: String(scalar)
      }
    }
    return "\"\(escaped.joined())\""
  }

  /// An object of values that are already JSON. Those that are nil are left out.
  package static func object(_ members: [(String, String?)]) -> String {
    var object = TextBuilder(capacity: 400)
    for case (let key, let value?) in members {
      object.add(object.isEmpty ? "{" : ",", string(key))
      object.add(":", value)
    }
    object += object.isEmpty ? "{}" : "}"
    return object.text
  }

  package static func array(_ items: some Sequence<String>) -> String { "[" + items.joined(separator: ",") + "]" }
}

private final class Parser {
  private let input: UnsafeBufferPointer<UInt8>
  private var builder = NodeBuilder()
  private var handle: yajl_handle?
  private var failure: (any Error)?
  private var line: Int
  private var counted = 0

  init(input: UnsafeBufferPointer<UInt8>, line: Int) { (self.input, self.line) = (input, line) }

  func run(name: String) throws -> [Node] {
    guard input.count <= Limits.documentBytes else {
      throw Failure("is larger than the limit of \(Limits.describe(bytes: Limits.documentBytes)) for JSON", at: name)
    }
    return try withUnsafePointer(to: Self.callbacks) { callbacks in
      handle = yajl_alloc(callbacks, nil, Unmanaged.passUnretained(self).toOpaque())
      defer { yajl_free(handle) }
      yajl_allow_several_values(handle)
      var status = yajl_parse(handle, input.baseAddress, input.count)
      let lastLine = currentLine()
      if status == yajl_status_ok { status = yajl_complete_parse(handle) }
      if status == yajl_status_ok { return builder.roots }
      throw Failure(failure ?? Failure("is not whole, valid JSON: \(reason())"), at: "\(name):\(lastLine)")
    }
  }

  private func reason() -> String {
    guard let text = yajl_get_error(handle, 0, nil, 0) else { return "cannot be parsed" }
    defer { yajl_free_error(handle, text) }
    let message = String(cString: text)
    return (message.cut(at: ":")?.after ?? message).trimmed.replacing("premature EOF", with: "it is cut off")
  }

  private func currentLine() -> Int {
    let end = min(yajl_get_bytes_consumed(handle), input.count)
    if end > counted {
      line += input[counted..<end].count { $0 == 10 }
      counted = end
    }
    return line
  }

  private static func step(_ context: UnsafeMutableRawPointer?, _ body: (inout NodeBuilder, Int) throws -> Void)
    -> Int32
  {
    guard let context else { return 0 }
    let parser = Unmanaged<Parser>.fromOpaque(context).takeUnretainedValue()
    do {
      let line = parser.currentLine()
      try body(&parser.builder, line)
      return 1
    } catch {
      parser.failure = error
      return 0
    }
  }

  private static func text(_ start: UnsafeRawPointer?, _ count: Int) -> String {
    String(utf8: UnsafeRawBufferPointer(start: start, count: count))
  }

  private static func scalar(_ context: UnsafeMutableRawPointer?, _ content: Node.Content) -> Int32 {
    step(context) { try $0.add(Node(content, line: $1)) }
  }

  private static func close(_ context: UnsafeMutableRawPointer?) -> Int32 {
    step(context) { builder, _ in try builder.add(builder.close()) }
  }

  private static let callbacks = yajl_callbacks(
    yajl_null: { Parser.scalar($0, .null) },
    yajl_boolean: { Parser.scalar($0, .text($1 == 0 ? "false" : "true")) },
    yajl_integer: nil,
    yajl_double: nil,
    yajl_number: { Parser.scalar($0, .text(Parser.text($1, $2))) },
    yajl_string: { Parser.scalar($0, .text(Parser.text($1, $2))) },
    yajl_start_map: { Parser.step($0) { try $0.open(isMap: true, line: $1) } },
    yajl_map_key: { context, start, count in
      Parser.step(context) { builder, _ in builder.key(Parser.text(start, count)) }
    },
    yajl_end_map: { Parser.close($0) },
    yajl_start_array: { Parser.step($0) { try $0.open(isMap: false, line: $1) } },
    yajl_end_array: { Parser.close($0) })
}
