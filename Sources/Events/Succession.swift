import Clocks
import Support

/// Works out which of a list of events continues which of an earlier list, through delays, retimes and filling in.
package struct Succession {
  /// For each new event, the position of the old one that it continues.
  package private(set) var predecessors: [Int?]
  private var isContinued: [Bool]

  package init(from old: [Event], to new: [Event]) {
    predecessors = Array(repeating: nil, count: new.count)
    isContinued = Array(repeating: false, count: old.count)
    guard !old.isEmpty else { return }

    func linkIfUnmoved(_ position: Int, to index: Int) {
      guard !isContinued[position], old[position].identity == new[index].identity,
        old[position].anchor?.instant == new[index].anchor?.instant
      else { return }
      link(position, to: index)
    }
    // Nearly everything is unmoved, and often in the same place in the list, so it is found without searching.
    for index in new.indices.clamped(to: old.indices) { linkIfUnmoved(index, to: index) }
    let positions = Dictionary(discontinued.lazy.map { (old[$0].identity, $0) }) { first, _ in first }
    for index in new.indices where predecessors[index] == nil {
      if let position = positions[new[index].identity] { linkIfUnmoved(position, to: index) }
    }

    let rest = (firsts: new.indices.filter { predecessors[$0] == nil }, seconds: discontinued)
    for match in Match.candidates(new, old, among: rest) {
      guard predecessors[match.first] == nil, !isContinued[match.second],
        match.distance == 0 || !Self.isLaterRun(new[match.first], than: old[match.second])
      else { continue }
      link(match.second, to: match.first)
    }
  }

  /// The positions of the old events that nothing continues.
  package var discontinued: [Int] { isContinued.indices.filter { !isContinued[$0] } }

  private mutating func link(_ old: Int, to new: Int) { (predecessors[new], isContinued[old]) = (old, true) }

  /// A flight that has flown is not retimed; its number has come round again.
  private static func isLaterRun(_ new: Event, than old: Event) -> Bool {
    guard let flown = old[old.plannedSide].actual, let next = new[old.plannedSide].planned?.timed else { return false }
    return new[old.plannedSide].actual == nil && next.instant > flown.instant + .hour
  }
}

extension [Event] {
  /// Gives each event the identity of the old one that it continues, and the others one that no old event has.
  package mutating func inheritIdentities(from old: [Event]) -> Succession {
    let succession = Succession(from: old, to: self)
    var taken = succession.predecessors.contains(nil) ? Set(old.lazy.map(\.identity)) : []
    for (index, predecessor) in succession.predecessors.enumerated() {
      let identity = predecessor.map { old[$0].identity } ?? self[index].identity.claimed(among: &taken)
      if identity != self[index].identity { self[index].identity = identity }
    }
    return succession
  }
}
