import CYAML
import Support

/// YAML through libyaml. Every scalar is text, so `NO` stays an airline and `0820` keeps its zero.
package enum YAML {
  package static func parse(_ bytes: Bytes, name: String) throws -> Node {
    try bytes.withUnsafeBufferPointer { try Parser(input: $0).run(name: name) }
  }
}

private final class Parser {
  private let handle = UnsafeMutablePointer<yaml_parser_t>.allocate(capacity: 1)
  private let input: UnsafeBufferPointer<UInt8>
  private var builder = NodeBuilder(mostNodes: Limits.settingsNodes)
  private var anchors: [String: (node: Node, size: Int)] = [:]
  /// For each open list or map: its anchor, the size of the tree when it opened, and the line of its latest key.
  private var open: [(anchor: String?, sizeBefore: Int, keyLine: Int?)] = []

  init(input: UnsafeBufferPointer<UInt8>) {
    self.input = input
    yaml_parser_initialize(handle)
    if let start = input.baseAddress { yaml_parser_set_input_string(handle, start, input.count) }
  }

  deinit {
    yaml_parser_delete(handle)
    handle.deallocate()
  }

  func run(name: String) throws -> Node {
    while !input.isEmpty {
      var event = yaml_event_t()
      guard yaml_parser_parse(handle, &event) == 1 else { throw syntaxError(name: name) }
      defer { yaml_event_delete(&event) }
      if event.type == YAML_STREAM_END_EVENT { break }
      let line = event.start_mark.line + 1
      do { try take(event, line: line) } catch { throw Failure(error, at: "\(name):\(line)") }
    }
    let documents = builder.roots.filter { !$0.isNull }
    guard documents.count < 2 else {
      throw Failure("starts a second document; remove the --- above it", at: "\(name):\(documents[1].line)")
    }
    return documents.first ?? .null
  }

  private func take(_ event: yaml_event_t, line: Int) throws {
    func text(_ pointer: UnsafeMutablePointer<UInt8>?) -> String? { pointer.map { String(cString: $0) } }
    switch event.type {
    case YAML_SCALAR_EVENT:
      let scalar = event.data.scalar
      let value = String(utf8: UnsafeBufferPointer(start: scalar.value, count: scalar.length))
      if builder.expectsKey {
        open[open.count - 1].keyLine = line
        return builder.key(value)
      }
      let isNull = scalar.style == YAML_PLAIN_SCALAR_STYLE && ["", "~", "null"].contains(value)
      // Long text counts for more, or a few aliases of it could fill memory.
      try add(
        Node(isNull ? .null : .text(value), line: line), anchor: text(scalar.anchor), size: 1 + scalar.length / 256)
    case YAML_SEQUENCE_START_EVENT, YAML_MAPPING_START_EVENT:
      guard !builder.expectsKey else { throw Failure("has { or [ where a name belongs; put a template in \"quotes\"") }
      let isMap = event.type == YAML_MAPPING_START_EVENT
      open.append((text(isMap ? event.data.mapping_start.anchor : event.data.sequence_start.anchor), builder.size, nil))
      try builder.open(isMap: isMap, line: line)
    case YAML_SEQUENCE_END_EVENT, YAML_MAPPING_END_EVENT:
      guard let (anchor, sizeBefore, _) = open.popLast() else { return }
      let node = Self.applyingMerges(builder.close())
      if let anchor { anchors[anchor] = (node, builder.size - sizeBefore + 1) }
      try add(node, anchor: nil, size: 1)
    case YAML_ALIAS_EVENT:
      let name = text(event.data.alias.anchor) ?? ""
      let (node, size) = try anchors[name].orThrow(Failure("uses an alias before any anchor defines it"))
      try add(node, anchor: nil, size: size)
    default: break
    }
  }

  /// A value takes the line of its key, which is where people look for a setting.
  private func add(_ node: Node, anchor: String?, size: Int) throws {
    if let anchor { anchors[anchor] = (node, size) }
    try builder.add(Node(node.content, line: open.last?.keyLine ?? node.line), size: size)
  }

  private static func applyingMerges(_ node: Node) -> Node {
    guard node.has("<<") else { return node }
    var members = node.members.filter { $0.key != "<<" }
    var keys = Set(members.map(\.key))
    members += node["<<"].items.flatMap(\.members).filter { keys.insert($0.key).inserted }
    return Node(.map(members), line: node.line)
  }

  private func syntaxError(name: String) -> Failure {
    let parser = handle.pointee
    let problem = parser.problem.map { String(cString: $0) } ?? "cannot be parsed"
    if parser.error == YAML_READER_ERROR {
      let line = 1 + input.prefix(parser.problem_offset).count { $0 == 10 }
      return Failure("is not plain UTF-8 text (\(problem)); save it as UTF-8", at: "\(name):\(line)")
    }
    let hasTab = input.dropFirst(parser.problem_mark.index).first == 9 || problem.contains("tab")
    let remedy =
      hasTab ? "indent with spaces, not tabs" : "check the indentation, and put text with : { or # in \"quotes\""
    return Failure("is not valid YAML (\(problem)); \(remedy)", at: "\(name):\(parser.problem_mark.line + 1)")
  }
}
