import Support

package enum Status: String, CaseIterable, Comparable, Sendable {
  // In the order in which one outranks another in a merge.
  case unknown, scheduled, delayed, boarding, departed, landed, diverted, cancelled

  /// Also takes the words that people and other tools use, such as `Canceled` and `Arrived`.
  package init(word: String) throws {
    self = try Self.synonyms[word.squashed] ?? Status(choosing: word, as: "status")
  }

  package static func < (left: Status, right: Status) -> Bool { left.rank < right.rank }

  private var rank: Int { Self.allCases.firstIndex(of: self) ?? 0 }

  private static let synonyms: [String: Status] = [
    "canceled": .cancelled, "arrived": .landed, "flown": .landed, "completed": .landed, "active": .departed,
    "enroute": .departed, "airborne": .departed, "inflight": .departed, "late": .delayed, "ontime": .scheduled,
    "confirmed": .scheduled, "booked": .scheduled, "expected": .scheduled, "planned": .scheduled,
  ]
}
