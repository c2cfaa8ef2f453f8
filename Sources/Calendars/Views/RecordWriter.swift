import Documents
import Events
import Support

/// Events as flat JSON objects and CSV rows whose keys are paths.
package struct RecordWriter: Sendable {
  private let selection: Selection

  package init(_ selection: Selection) { self.selection = selection }

  package func object(_ event: Event) -> String {
    JSON.object(
      event.paths.compactMap { path in
        switch value(at: path, in: event) {
        case .number(let number)?: (path.description, String(number))
        case .list(let items)?: (path.description, JSON.array(items.map(JSON.string)))
        case let value?: (path.description, JSON.string(value.text))
        case nil: nil
        }
      })
  }

  /// `{"key", "zone", "hours", "undated"}`, with only the hours that hold events.
  package func timeline(to write: (String) throws -> Void) rethrows {
    try write(
      "{\"key\":\(JSON.string(selection.settings.key.description)),\"zone\":\(JSON.string(selection.zone.name)),\"hours\":["
    )
    let buckets = selection.timeline.buckets
    for round in buckets.indices.chunks(of: 256) {
      let hours = Array(buckets[round]).parallelMap { bucket in
        JSON.object([
          ("start", JSON.string(bucket.hour.wallTime.extended + bucket.hour.offsetLabel)),
          ("count", String(bucket.events.count)),
          ("events", JSON.array(bucket.events.map { object(selection[$0]) })),
        ])
      }
      try write((round.lowerBound == 0 ? "\n" : ",\n") + hours.joined(separator: ",\n"))
    }
    try write("],\n\"undated\":\(JSON.array(selection.timeline.undated.map { object(selection[$0]) }))}\n")
  }

  /// The paths at which any event has a value.
  var columns: [Path] {
    var unused = Path.all.filter { ![.field(.uid), .field(.title), .start].contains($0) }
    var extras = Set<String>()
    for slot in selection.timeline.events {
      let event = selection.events[slot.position]
      unused.removeAll { value(at: $0, in: event) != nil }
      extras.formUnion(event.extras.keys)
    }
    return Path.all.filter { !unused.contains($0) } + extras.sorted().map(Path.extra)
  }

  func header(_ columns: [Path]) -> String { CSV.line(columns.map(\.description)) }

  func row(_ event: Event, columns: [Path]) -> String {
    CSV.line(
      columns.map { path in
        guard let value = value(at: path, in: event) else { return "" }
        return path.kind == .number ? value.text : CSV.guarded(value.text)
      })
  }

  private func value(at path: Path, in event: Event) -> Value? {
    let settings = selection.settings
    // A title or location would otherwise be worked out afresh.
    if path != .field(.uid), settings.hidden.paths.contains(path) { return nil }
    if path == .field(.title), let template = settings.title {
      return .text(settings.title(for: event, template: template))
    }
    if path == .field(.description), let template = settings.description {
      return template.text(for: event).nonEmpty.map(Value.text)
    }
    return event[path]
  }
}
