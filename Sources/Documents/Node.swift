import Support

/// A JSON, XML or YAML value with the line it starts on. Scalars keep their spelling, so long ids and `007` survive.
package struct Node: Sendable {
  package enum Content: Sendable {
    case null
    case text(String)
    case list([Node])
    /// In file order. XML repeats a key for each child of that name, and has `@name` for attributes.
    case map([(key: String, value: Node)])
  }

  package var content: Content
  package var line: Int

  package static let null = Node(.null)
  /// The key of the text in an XML element that also has attributes or children.
  static let textKey = "#text"

  package init(_ content: Content, line: Int = 0) { (self.content, self.line) = (content, line) }

  package var isNull: Bool { if case .null = content { true } else { false } }
  package var isList: Bool { if case .list = content { true } else { false } }
  package var isMap: Bool { if case .map = content { true } else { false } }

  /// A scalar exactly as written.
  package var rawText: String? {
    switch content {
    case .text(let text): text
    case .map(let members): members.last.flatMap { $0.key == Self.textKey ? $0.value.rawText : nil }
    case .null, .list: nil
    }
  }

  /// A scalar, trimmed; nil if that leaves nothing.
  package var text: String? { rawText?.trimmed.nonEmpty }
  package var integer: Int? { text.flatMap { Int32($0) }.map(Int.init) }
  package var isTrue: Bool { text == "true" }

  /// The items of a list. Anything else that is not null is a list of one, as a lone XML child is.
  package var items: [Node] {
    switch content {
    case .list(let items): items
    case .null: []
    case .text, .map: [self]
    }
  }

  package var members: [(key: String, value: Node)] { if case .map(let members) = content { members } else { [] } }

  package func has(_ key: String) -> Bool { members.contains { $0.key == key } }

  /// The member with this key, a list if the key repeats, or null.
  package subscript(key: String) -> Node {
    var found: [Node] = []
    for member in members where member.key == key { found.append(member.value) }
    return found.count > 1 ? Node(.list(found), line: found[0].line) : found.first ?? .null
  }

  /// Follows a dotted path. A number picks from a list, a name applies to each of its items, and keys may hold dots.
  package subscript(path path: String) -> Node {
    if path.isEmpty { return self }
    if case .list(let items) = content {
      let (head, rest) = path.cut(at: ".") ?? (path, "")
      if let index = Int(head) { return items.indices.contains(index) ? items[index][path: rest] : .null }
      let found = items.flatMap { $0[path: path].items }
      return found.isEmpty ? .null : Node(.list(found), line: line)
    }
    if has(path) { return self[path] }
    for dot in path.indices where path[dot] == "." && has(String(path[..<dot])) {
      return self[String(path[..<dot])][path: String(path[dot...].dropFirst())]
    }
    return path == "0" ? self : path.hasPrefix("0.") ? self[path: String(path.dropFirst(2))] : .null
  }
}

/// Builds a tree from a parser's events, within the limits on depth and size.
struct NodeBuilder {
  private struct Open {
    let line: Int
    let isMap: Bool
    var key: String?
    var items: [Node] = []
    var members: [(key: String, value: Node)] = []
  }

  private var stack: [Open] = []
  private var count = 0
  private(set) var roots: [Node] = []
  let mostNodes: Int

  init(mostNodes: Int = Limits.documentNodes) { self.mostNodes = mostNodes }

  var expectsKey: Bool { stack.last.map { $0.isMap && $0.key == nil } ?? false }
  var size: Int { count }

  mutating func open(isMap: Bool, line: Int) throws {
    guard stack.count < Limits.nesting else { throw Failure("nests deeper than the limit of \(Limits.nesting) levels") }
    stack.append(Open(line: line, isMap: isMap))
  }

  mutating func key(_ key: String) { if !stack.isEmpty { stack[stack.count - 1].key = key } }

  /// Ends the innermost list or map and returns it, for the caller to `add`.
  mutating func close() -> Node {
    guard let open = stack.popLast() else { return .null }
    return Node(open.isMap ? .map(open.members) : .list(open.items), line: open.line)
  }

  mutating func add(_ node: Node, size: Int = 1) throws {
    count += size
    guard count <= mostNodes else { throw Failure("holds more than the limit of \(mostNodes) values; split it up") }
    guard let top = stack.indices.last else { return roots.append(node) }
    if let key = stack[top].key.take() {
      stack[top].members.append((key, node))
    } else {
      stack[top].items.append(node)
    }
  }
}
