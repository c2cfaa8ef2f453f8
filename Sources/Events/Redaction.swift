import Support

/// Takes the values at some paths out of events, before any output is made from them.
package struct Redaction: Hashable, Sendable {
  package private(set) var paths: [Path] = []

  package init() {}

  package mutating func hide(_ path: Path) throws {
    let sources = Self.sources(of: path)
    guard sources.isEmpty else {
      let names = sources.map(\.description).joined(separator: " and ")
      throw Failure("\(path) is worked out from \(names); hide that instead")
    }
    guard ![.start, .field(.end), .movement(.departure, .scheduled), .movement(.arrival, .scheduled)].contains(path)
    else { throw Failure("\(path) places the event in the calendar, so it cannot be hidden") }
    paths.append(path)
  }

  /// Whether asking about `path` could tell anything about a hidden value.
  package func covers(_ path: Path) -> Bool {
    paths.contains(path) || (path.kind != .time && Self.sources(of: path).contains(where: paths.contains))
  }

  package func applied(to event: Event) -> Event {
    var event = event
    apply(to: &event)
    return event
  }

  package func apply(to event: inout Event) {
    var secrets: [String] = []
    for path in paths {
      switch event[stored: path] {
      case .text(let text)? where path != .field(.status): secrets.append(text)
      case .list(let items)?: secrets += items
      default: break
      }
      event.set(path, to: nil)
    }
    guard !secrets.isEmpty else { return }
    func cleaned(_ text: String) -> String { secrets.reduce(text) { $0.blanking($1) } }
    // A booking reference is often repeated in a note, a description or a link.
    if let uid = event.uid, cleaned(uid) != uid { event.uid = nil }
    guard event.hasDetails else { return }
    for path in event.paths where Self.holdsProse(path) {
      if case .text(let text)? = event[stored: path] { event.set(path, to: .text(cleaned(text))) }
    }
    event.details.categories = event.details.categories.map(cleaned)
    guard let url = event.details.url?.replacing("+", with: "%20") else { return }
    if cleaned(url) != url || secrets.contains(where: { url.blanking($0.percentEncoded) != url }) {
      event.details.url = nil
    }
  }

  private static func sources(of path: Path) -> [Path] {
    switch path {
    case .movement(let side, .best), .movement(let side, .delay):
      [.movement(side, .estimated), .movement(side, .actual)]
    case .movement(let side, .city): [.movement(side, .airport)]
    case .field(.airline): [.field(.flight)]
    default: []
    }
  }

  private static func holdsProse(_ path: Path) -> Bool {
    if case .extra = path { return true }
    return [.title, .description, .location, .notes].map(Path.field).contains(path)
  }
}

extension String {
  /// Short values such as a seat are blanked only as whole words, and single characters not at all.
  fileprivate func blanking(_ secret: String) -> String {
    let (letters, wanted) = (Array(self), secret.map { $0.lowercased() })
    guard wanted.count > 1, lowercased().contains(secret.lowercased()) else { return self }
    func isInWord(_ index: Int) -> Bool {
      letters.indices.contains(index) && (letters[index].isLetter || letters[index].isNumber)
    }
    var (result, index) = ("", 0)
    while index < letters.count {
      let isWhole = wanted.count >= 5 || !(isInWord(index - 1) || isInWord(index + wanted.count))
      let isMatch = isWhole && letters[index...].lazy.map { $0.lowercased() }.starts(with: wanted)
      result += isMatch ? "•••" : String(letters[index])
      index += isMatch ? wanted.count : 1
    }
    return result
  }
}
