import Clocks
import Support

/// Text with `{NAME}` in it. `{{` and `}}` stand for the braces themselves.
package struct Interpolation<Slot: Hashable & Sendable>: Hashable, Sendable {
  private enum Piece: Hashable {
    case literal(String)
    case slot(Slot)
  }

  private var pieces: [Piece] = []

  package init(_ text: String, slot: (String) throws -> Slot) throws {
    var rest = text[...]
    while let first = rest.first {
      if rest.hasPrefix("{{") || rest.hasPrefix("}}") {
        pieces.append(.literal(String(first)))
        rest = rest.dropFirst(2)
      } else if first == "{" {
        let close = try rest.firstIndex(of: "}").orThrow(
          Failure("\(text.quoted) opens a { that it does not close; write {{ for the brace itself"))
        pieces.append(.slot(try slot(String(rest[..<close].dropFirst()))))
        rest = rest[close...].dropFirst()
      } else {
        let literal = rest[..<(rest.dropFirst().firstIndex { "{}".contains($0) } ?? rest.endIndex)]
        pieces.append(.literal(String(literal)))
        rest = rest[literal.endIndex...]
      }
    }
  }

  package var slots: [Slot] { pieces.compactMap { if case .slot(let slot) = $0 { slot } else { nil } } }

  /// A slot with no value is left empty.
  package func filled(with value: (Slot) -> String?) -> String {
    pieces.map {
      switch $0 {
      case .literal(let text): text
      case .slot(let slot): value(slot) ?? ""
      }
    }.joined().trimmed
  }
}

/// Text with `{PATH}` or `{PATH:FORMAT}` in it, filled from an event.
package struct Template: Hashable, Sendable {
  private struct Slot: Hashable {
    let path: Path
    let format: TimeFormat?
  }

  private let text: Interpolation<Slot>

  package init(_ source: String) throws {
    text = try Interpolation(source) { inside in
      let (name, pattern) = inside.cut(at: ":") ?? (inside, "")
      let path = try Path(parsing: name)
      guard pattern.isEmpty || path.kind ?? .time == .time else {
        throw Failure("\(path) is not a time, so it takes no format after a colon")
      }
      return Slot(path: path, format: try pattern.nonEmpty.map(TimeFormat.init))
    }
  }

  package var paths: [Path] { text.slots.map(\.path) }

  package func text(for event: Event) -> String {
    text.filled { slot in
      guard case .time(let moment)? = event[slot.path] else { return event[slot.path]?.text }
      return slot.format?.string(from: moment) ?? (moment.isDay ? moment.description : moment.wallTime.clock)
    }
  }
}
