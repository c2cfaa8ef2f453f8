import Documents
import Events
import Support

/// What to tell somebody whose file is in no known format.
extension Mapping {
  static func advice(for document: Node) -> Failure {
    let list = document.longestList
    return advice(fields: (list?.first ?? document).leafPaths, records: list?.path.nonEmpty)
  }

  static func advice(fields: [String], records: String?) -> Failure {
    let names = fields.filter { !$0.isEmpty }.prefix(40).map { $0.clipped(to: 40).printable }
    func guess(_ words: String...) -> String? {
      words.lazy.compactMap { word in names.first { $0.lowercased().contains(word) } }.first
    }
    let start = guess("start", "begin", "depart", "when", "date", "time") ?? names.last ?? "column"
    let title = guess("title", "name", "summary", "what", "subject") ?? names.first ?? "column"
    let lines = [
      "is in no format that flightcal knows. The columns found are: \(names.joined(separator: ", "))",
      "Rename them to key paths (flight, date, from, to, departure, arrival; or title, start, end),",
      "or save this as mapping.yaml, adjust it, and add --mapping mapping.yaml:",
      records.map { "  records: \(JSON.string($0))" }, "  # zone: Europe/Oslo  # needed for times that have no offset",
      "  fields:",
      "    title: \(JSON.string("{\(title)}"))", "    start: \(JSON.string("{\(start)}"))",
    ]
    return Failure(lines: lines.compactMap(\.self))
  }
}

extension Node {
  /// The dotted path of each plain value in a record.
  var leafPaths: [String] {
    members.prefix(200).flatMap { key, value in
      let inner = (value.items.first ?? value).leafPaths
      return inner.isEmpty ? [key] : inner.map { $0 == "#text" ? key : "\(key).\($0)" }
    }.uniqued()
  }

  /// The longest list of objects, which is most likely the records.
  var longestList: (path: String, count: Int, first: Node)? {
    if isList { return items.first.flatMap { $0.isMap ? ("", items.count, $0) : nil } }
    let lists = members.map(\.key).uniqued().prefix(200).compactMap { key in
      self[key].longestList.map { (path: [key, $0.path].present(joinedBy: "."), count: $0.count, first: $0.first) }
    }
    return lists.max { $0.count < $1.count }
  }
}
