import Clocks
import Documents
import Events
import Support

/// A user's description of how to read any CSV, JSON or XML.
package struct Mapping: Sendable {
  private enum Kind: String, CaseIterable {
    case text, time
  }

  private struct Field {
    let slot: Draft.Slot
    let template: Interpolation<String>
    /// Replacements, by the lower-case text that they replace.
    var values: [String: String] = [:]
    var fallback: String?
    var kind = Kind.text
  }

  let dateOrder: DateOrder?
  private let records: String
  private let zone: Zone?
  private let fields: [Field]

  package init(_ setting: Setting) throws {
    let section = try setting.section(["records", "zone", "date_order", "fields"])
    records = try section["records"]?.text ?? ""
    zone = try section["zone"]?.value(Zone.init(parsing:))
    dateOrder = try section["date_order"]?.choice()
    let listed = try section.require("fields", "a template for each key path, such as start: \"{when}\"")
    fields = try listed.members.map(Self.field)
    guard fields.contains(where: { OwnColumns.isTime($0.slot) }) else {
      throw listed.failure("needs a time, such as start or departure")
    }
  }

  private static func field(_ setting: Setting) throws -> Field {
    let slot: Draft.Slot
    do { slot = try Draft.Slot.helpers[setting.name] ?? .path(Path(parsing: setting.name)) } catch {
      throw Failure(error, at: setting.place)
    }
    func template(_ setting: Setting) throws -> Interpolation<String> {
      try setting.value { try Interpolation($0, slot: \.trimmed) }
    }
    guard setting.node.members.contains(where: { !$0.value.isNull }) else {
      return Field(slot: slot, template: try template(setting))
    }
    let section = try setting.section(["from", "values", "default", "type"])
    var field = Field(slot: slot, template: try template(section.require("from", "a template such as \"{state}\"")))
    func replacement(_ setting: Setting) throws -> String {
      try setting.value { slot == .path(.field(.status)) ? try Status(word: $0).rawValue : $0 }
    }
    for value in try section["values"]?.members ?? [] { field.values[value.name.lowercased()] = try replacement(value) }
    field.fallback = try section["default"].map(replacement)
    field.kind = try section["type"]?.choice() ?? .text
    return field
  }

  private var sources: [String] { fields.flatMap(\.template.slots).uniqued() }

  func read(_ documents: [Node], into intake: Intake) throws {
    let items = try documents.flatMap(items(in:))
    let missing = items.isEmpty ? [] : sources.filter { name in items.allSatisfy { $0[path: name].isNull } }
    let found = items.first?.leafPaths ?? []
    for name in missing {
      let hint = name.nearest(in: found).map { "; did you mean {\($0)}?" } ?? ""
      intake.warn("no record has {\(name.printable)}, which the mapping uses\(hint.printable)", line: 0)
    }
    let times = fields.filter { OwnColumns.isTime($0.slot) }.flatMap(\.template.slots)
    guard times.isEmpty || !times.allSatisfy(missing.contains) else {
      throw Failure(
        "no record has {\(times[0])}, where the mapping looks for a time; the records have: \(found.prefix(40).joined(separator: ", "))"
      )
    }
    try intake.records(Node(.list(items))) { try intake.add(draft(from: $0)) }
  }

  func read(tableAmong candidates: [Table], into intake: Intake) throws {
    func score(_ table: Table) -> Int { sources.count { table.header[$0] != nil } }
    let best = candidates.map(score).max()
    let table = try candidates.first { score($0) == best }.orThrow(Failure("has no header"))
    if let missing = sources.first(where: { table.header[$0] == nil }) {
      throw Failure(Failure.unknown("column", missing, among: table.header.names), at: intake.place(table.line))
    }
    let columns = Dictionary(
      uniqueKeysWithValues: sources.map { ($0, table.header.names.firstIndex(of: $0) ?? table.header[$0]) })
    try table.forEachRow(into: intake) { row in try intake.add(draft { row[columns[$0] ?? nil] }) }
  }

  func draft(from record: Node) -> Draft {
    draft { record[path: $0].items.compactMap(\.text).joined(separator: ", ").nonEmpty }
  }

  private func draft(_ source: (String) -> String?) -> Draft {
    var draft = Draft(zone: zone)
    for field in fields {
      // The words around a template's slots say nothing when every slot is empty.
      let isFilled = field.template.slots.isEmpty || field.template.slots.contains { source($0) != nil }
      var text = isFilled ? field.template.filled(with: source).nonEmpty : nil
      if let replacement = field.values[text?.lowercased() ?? ""]
        ?? (text == nil || !field.values.isEmpty ? field.fallback : nil)
      {
        text = replacement
      } else if field.slot == .path(.field(.status)), !field.values.isEmpty {
        text = text.flatMap { try? Status(word: $0).rawValue }
      }
      draft[field.slot] = text
      if case .path(.extra(let name)) = field.slot { draft.extraIsTime[name] = field.kind == .time }
    }
    return draft
  }

  /// In XML the path may leave out the root element, and an element with no children is an empty list.
  private func items(in document: Node) throws -> [Node] {
    let roots = [document] + (document.members.count == 1 ? [document.members[0].value] : [])
    if let found = roots.lazy.map({ $0[path: records] }).first(where: { !$0.isNull }) {
      return found.items.filter { $0.isMap || $0.isList }
    }
    let parent = records.split(separator: ".").dropLast().joined(separator: ".")
    let isEmptyList = roots.contains { root in
      let holder = root[path: parent]
      return !holder.isNull && holder.text == nil && holder.members.allSatisfy { $0.key.hasPrefix("@") }
    }
    guard !isEmptyList || document.isList || document.members.isEmpty else { return [] }
    let hint =
      document.complaint.map { "it is an error reply: \($0)" } ?? document.longestList.map { "is it \($0.path)?" }
    throw Failure("has no \(records.quoted), where the mapping looks for its records\(hint.map { "; " + $0 } ?? "")")
  }
}
