import Clocks
import ICalendar
import Support

/// The writes that take a collection from what its mirror shows to a goal. Making one sends nothing.
package struct Plan: Sendable {
  package struct Step: Sendable {
    package enum Action: String, Sendable {
      case create, update, delete
    }

    package let action: Action
    package let name: String
    /// Nil for a deletion.
    package let entry: Goal.Entry?
    /// What the server holds once the step is done, or held before a deletion.
    let copy: Mirror.Copy

    package var start: Instant { copy.start }
  }

  /// Those nearest to now come first.
  package private(set) var steps: [Step] = []
  /// The mirror, with what was learnt without writing.
  private(set) var mirror: Mirror

  package init(from mirror: Mirror, to goal: Goal, now: Instant) {
    self.mirror = mirror
    var unclaimed = mirror.items.compactMapValues(\.own)
    let byEntry = names(of: unclaimed) { $0.entry ?? $0.uid }
    var homeless: [Goal.Entry] = []
    for entry in goal.entries {
      if let name = byEntry[entry.uid]?.first, let copy = unclaimed.removeValue(forKey: name) {
        reconcile(copy, named: name, with: entry)
      } else {
        homeless.append(entry)
      }
    }
    // After lost state, a flight that was retimed across midnight has another UID on the server.
    let byIdentity = names(of: unclaimed.filter { $0.value.entry == nil }, by: \.identity)
    let byUID = names(of: unclaimed, by: \.uid)
    for entry in homeless {
      let identity = byIdentity.isEmpty ? nil : entry.stored?.occurrence.map(goal.identify)
      let candidates = (identity.flatMap { byIdentity[$0] } ?? []) + (byUID[entry.uid] ?? [])
      if let name = candidates.first(where: { unclaimed[$0] != nil }), let copy = unclaimed.removeValue(forKey: name) {
        reconcile(copy, named: name, with: entry)
      } else {
        create(entry)
      }
    }
    for (name, copy) in unclaimed { discard(copy, named: name, goal: goal) }
    steps.sort { (abs($0.start - now), $0.name) < (abs($1.start - now), $1.name) }
  }

  /// The names with each key, those that the server still holds first.
  private func names(of copies: [String: Mirror.Copy], by key: (Mirror.Copy) -> String?) -> [String: [String]] {
    var names: [String: [String]] = [:]
    for (name, copy) in copies { if let key = key(copy) { names[key, default: []].append(name) } }
    func rank(_ name: String) -> (Int, String) {
      (mirror.items[name]?.entityTag == nil ? 2 : copies[name]?.entry == nil ? 1 : 0, name)
    }
    return names.mapValues { $0.count > 1 ? $0.sorted { rank($0) < rank($1) } : $0 }
  }

  private mutating func reconcile(_ held: Mirror.Copy, named name: String, with entry: Goal.Entry) {
    let (exists, tag) = (mirror.items[name]?.entityTag != nil, entry.tag.description)
    if exists, held.matches == tag { return }
    var copy = held
    (copy.entry, copy.matches, copy.start) = (entry.uid, tag, entry.start)
    if exists, held.matches == nil, held.content == entry.stored?.content.description {
      mirror.items[name]?.own = copy
      return
    }
    (copy.revision, copy.content, copy.identity) = (entry.revision.outranking(held.revision), nil, nil)
    steps.append(Step(action: exists ? .update : .create, name: name, entry: entry, copy: copy))
  }

  private mutating func create(_ entry: Goal.Entry) {
    // Servers differ on every sign but these in a name.
    let stem = String(utf8: entry.uid.utf8.map { $0.isLetter || $0.isDigit ? $0 : UInt8(ascii: "-") })
    var (name, number) = ("\(stem).ics", 1)
    while mirror.items[name] != nil {
      number += 1
      name = "\(stem)-\(number).ics"
    }
    let copy = Mirror.Copy(
      uid: entry.uid, revision: entry.revision, start: entry.start, entry: entry.uid, matches: entry.tag.description)
    steps.append(Step(action: .create, name: name, entry: entry, copy: copy))
  }

  private mutating func discard(_ copy: Mirror.Copy, named name: String, goal: Goal) {
    let isStray = goal.mayDeleteUnclaimed && goal.history?.contains(copy.start) != true
    if mirror.items[name]?.entityTag == nil {
      mirror.items[name] = nil
    } else if goal.mayDelete, copy.entry != nil || isStray || copy.uid == goal.noticeUID {
      steps.append(Step(action: .delete, name: name, entry: nil, copy: copy))
    }
  }
}
