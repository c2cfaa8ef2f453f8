import CXML
import Support

/// XML through libxml2. Names lose their namespace prefix. Nothing outside the document is ever read.
package enum XML {
  /// A map with one member, the root element. The encoding is the declared one unless `isUTF8` overrules it.
  package static func parse(_ bytes: ArraySlice<UInt8>, name: String, isUTF8: Bool = false) throws -> Node {
    guard bytes.count <= Limits.documentBytes else {
      throw Failure("is larger than the limit of \(Limits.describe(bytes: Limits.documentBytes)) for XML", at: name)
    }
    _ = initialized
    // A declaration must come first, but editors and templates put blank lines above it.
    return try bytes.drop(while: \.isSpace).withUnsafeBytes { input in
      let options =
        XML_PARSE_NONET.rawValue | XML_PARSE_BIG_LINES.rawValue | (isUTF8 ? XML_PARSE_IGNORE_ENC.rawValue : 0)
      let start = input.baseAddress?.assumingMemoryBound(to: CChar.self)
      let handle = try xmlReaderForMemory(start, Int32(input.count), nil, nil, Int32(options)).orThrow(
        Failure("is empty, not XML", at: name))
      return try Reader(handle).run(name: name)
    }
  }

  /// `text` as the content of an XML or HTML element or quoted attribute.
  package static func escape(_ text: String) -> String {
    guard text.utf8.contains(where: { "&<>\"'".utf8.contains($0) }) else { return text }
    return text.unicodeScalars.map { "&<>\"'".unicodeScalars.contains($0) ? "&#\($0.value);" : String($0) }.joined()
  }

  private static let initialized: Void = xmlInitParser()
}

private final class Reader {
  private let handle: xmlTextReaderPtr
  private var builder = NodeBuilder()
  /// The name of each open element, and its text so far.
  private var open: [(name: String, text: String)] = []
  private var firstError: (message: String, line: Int)?

  init(_ handle: xmlTextReaderPtr) { self.handle = handle }
  deinit { xmlFreeTextReader(handle) }

  func run(name: String) throws -> Node {
    xmlTextReaderSetStructuredErrorHandler(
      handle,
      { context, error in
        guard let context, let error = error?.pointee, error.level == XML_ERR_FATAL else { return }
        let reader = Unmanaged<Reader>.fromOpaque(context).takeUnretainedValue()
        reader.firstError = reader.firstError ?? (error.message.map { String(cString: $0) } ?? "", Int(error.line))
      }, Unmanaged.passUnretained(self).toOpaque())
    var status: Int32
    do {
      try builder.open(isMap: true, line: 1)
      repeat {
        status = xmlTextReaderRead(handle)
        if status == 1 { try take() }
      } while status == 1
    } catch {
      throw Failure(error, at: "\(name):\(line)")
    }
    guard status == 0 else {
      let reason = firstError?.message.items(separatedBy: "\n").first ?? "it is cut off"
      let remedy = reason.contains("UTF-8") ? "; name its encoding with --encoding" : ""
      throw Failure(
        "is not whole, valid XML: \(reason.clipped(to: 120))\(remedy)", at: "\(name):\(firstError?.line ?? 1)")
    }
    return builder.close()
  }

  private var line: Int { max(1, xmlGetLineNo(xmlTextReaderCurrentNode(handle))) }
  private var localName: String { xmlTextReaderConstLocalName(handle).map { String(cString: $0) } ?? "" }
  private var value: String { xmlTextReaderConstValue(handle).map { String(cString: $0) } ?? "" }

  private func take() throws {
    switch xmlReaderTypes(UInt32(truncatingIfNeeded: xmlTextReaderNodeType(handle))) {
    case XML_READER_TYPE_ELEMENT:
      let (isEmpty, line) = (xmlTextReaderIsEmptyElement(handle) == 1, line)
      open.append((localName, ""))
      try builder.open(isMap: true, line: line)
      while xmlTextReaderMoveToNextAttribute(handle) == 1 {
        guard xmlTextReaderIsNamespaceDecl(handle) != 1 else { continue }
        builder.key("@" + localName)
        try builder.add(Node(.text(value), line: line))
      }
      if isEmpty { try closeElement() }
    case XML_READER_TYPE_END_ELEMENT:
      try closeElement()
    case XML_READER_TYPE_TEXT, XML_READER_TYPE_CDATA, XML_READER_TYPE_SIGNIFICANT_WHITESPACE:
      if !open.isEmpty { open[open.count - 1].text += value }
    case XML_READER_TYPE_ENTITY_REFERENCE:
      throw Failure("uses the entity &\(localName);, and entities are not expanded; write its text out")
    case XML_READER_TYPE_DOCUMENT_TYPE:
      // An attribute would expand them without the reader ever reporting a reference.
      guard xmlTextReaderCurrentNode(handle)?.pointee.doc?.pointee.intSubset?.pointee.entities == nil else {
        throw Failure("declares entities, which are not expanded; write their text out")
      }
    default: break
    }
  }

  private func closeElement() throws {
    guard let (name, text) = open.popLast() else { return }
    var node = builder.close()
    if node.members.isEmpty {
      node.content = .text(text)
    } else if !text.utf8.allSatisfy(\.isSpace) {
      node.content = .map(node.members + [(Node.textKey, Node(.text(text), line: node.line))])
    }
    builder.key(name)
    try builder.add(node)
  }
}
