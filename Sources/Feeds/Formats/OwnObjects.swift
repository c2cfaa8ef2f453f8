import Documents
import Events
import Support

/// flightcal's own JSON: objects whose keys are key paths, flat or nested.
final class OwnObjects {
  private let intake: Intake
  private var slots: [String: Draft.Slot?] = [:]

  init(intake: Intake) { self.intake = intake }

  static func recognises(_ object: Node) -> Bool {
    let slots = values(in: object).compactMap { OwnColumns.slot(named: $0.key) }
    return slots.contains(where: OwnColumns.isTime) && slots.count * 2 >= values(in: object).count
  }

  static func read(_ document: Node, into intake: Intake) throws {
    guard
      document.items.isEmpty || document.items.prefix(100).contains(where: recognises)
        || (document.isList && intake.options.format != nil)
    else {
      throw document.complaint.map { Failure("is an error reply, not a feed: \($0)") } ?? Mapping.advice(for: document)
    }
    try intake.records(document, OwnObjects(intake: intake).read)
  }

  func read(_ object: Node) throws {
    guard object.isMap else { throw Failure("the record is not a JSON object") }
    var (draft, unknown) = (Draft(), [String]())
    for (key, value) in Self.values(in: object) {
      let known = slots[key] ?? OwnColumns.slot(named: key)
      slots[key] = known
      guard let slot = known else {
        unknown.append(key)
        continue
      }
      let items = value.items.compactMap(\.text)
      guard let text = items.joined(separator: ", ").nonEmpty else { continue }
      guard slot.isNotes || draft[slot] ?? text == text else {
        throw Failure("\(key.quoted) is given twice, with different values; keep one")
      }
      draft.add(text, to: slot)
      if value.isList, case .path(let path) = slot { draft.lists[path] = items }
    }
    for key in unknown {
      try OwnColumns.passOver(key, present: Set(draft.values.map(\.slot)), intake: intake, line: nil)
    }
    try intake.add(draft)
  }

  private static func values(in object: Node, prefix: String = "") -> [(key: String, value: Node)] {
    object.members.flatMap { $1.isMap ? values(in: $1, prefix: prefix + $0 + ".") : [(prefix + $0, $1)] }
  }
}

extension Node {
  /// What an error reply says went wrong; nil if this does not look like one.
  var complaint: String? {
    guard members.count <= 6 else { return nil }
    let error = self["error"]
    let parts = [
      error.text, error["code"].text, error["message"].text ?? error["info"].text, self["message"].text,
      self["detail"].text,
    ]
    return parts.present(joinedBy: ": ").nonEmpty ?? (error.isMap ? "no reason given" : nil)
  }
}
