extension String {
  /// The candidate that this is most likely a misspelling of.
  package func nearest(in candidates: [String]) -> String? {
    let word = squashed
    guard !word.isEmpty, word.utf8.count < 64 else { return nil }
    let ranked = candidates.map { (candidate: $0, distance: word.editDistance(to: $0.squashed)) }
    if let best = ranked.min(by: { $0.distance < $1.distance }), best.distance <= Swift.max(1, word.count / 3) {
      return best.candidate
    }
    return word.count < 3 ? nil : candidates.first { $0.squashed.hasSuffix(word) || $0.squashed.hasPrefix(word) }
  }

  /// Insertions, deletions, replacements and swaps of neighbours needed to reach `other`.
  package func editDistance(to other: String) -> Int {
    let (left, right) = (Array(utf8), Array(other.utf8))
    var (older, previous) = ([Int](), Array(0...right.count))
    for row in left.indices {
      var current = [row + 1]
      for column in right.indices {
        let replacing = previous[column] + (left[row] == right[column] ? 0 : 1)
        var best = Swift.min(replacing, previous[column + 1] + 1, current[column] + 1)
        if row > 0, column > 0, left[row] == right[column - 1], left[row - 1] == right[column] {
          best = Swift.min(best, older[column - 1] + 1)
        }
        current.append(best)
      }
      (older, previous) = (previous, current)
    }
    return previous[right.count]
  }
}
