import CalDAV
import Calendars
import Clocks
import Events
import ICalendar
import Support

/// What a cycle would do to one calendar, as lines for `sync --dry-run`.
struct Preview {
  private(set) var lines: [String] = []
  private let name: String
  private let zone: Zone

  init(of calendar: LiveCalendar, difference: Ledger.Difference, alerts: [Alert], earlier: [String: PublishedEntry]) {
    (name, zone) = (calendar.name, calendar.edition?.publication.selection.zone ?? .utc)
    let changed = difference.written.count { earlier[$0.uid] != nil }
    lines = [
      "calendar \(name): \(difference.written.count - changed) to add, \(changed) to change, \(difference.removed.count) to remove"
    ]
    let events = Dictionary(difference.events.map { (calendar.settings.naming.uid(for: $0.new), $0) }) { first, _ in
      first
    }
    for entry in difference.written {
      guard let old = earlier[entry.uid] else {
        lines.append("  + \(label(entry.shown))")
        continue
      }
      lines.append("  ~ \(label(entry.shown))")
      let (was, now) = (
        fields(of: old.shown) + fields(of: events[entry.uid]?.old),
        fields(of: entry.shown) + fields(of: events[entry.uid]?.new)
      )
      for name in (was + now).map(\.name).uniqued() {
        let (before, after) = (was.first { $0.name == name }?.text, now.first { $0.name == name }?.text)
        if before != after { lines.append("      \(name): \(before ?? "(none)") → \(after ?? "(none)")") }
      }
    }
    lines += difference.removed.map { "  - \(label($0.shown))" } + alerts.map { "  notify: \($0.text)" }
  }

  func lines(for plan: Plan) -> [String] {
    let counts = [Plan.Step.Action.create, .update, .delete].map { action in
      "\(plan.steps.count { $0.action == action }) to \(action)"
    }
    return ["calendar \(name): caldav: \(counts.joined(separator: ", "))"]
      + plan.steps.map { step in
        "  \(step.action) "
          + (step.entry.map { label($0.stored?.occurrence) } ?? "\(Moment(step.start, in: zone))  \(step.name)")
      }
  }

  private func label(_ shown: Occurrence?) -> String {
    [shown?.start.in(zone).description, shown?.summary].present(joinedBy: "  ")
  }

  private func fields(of shown: Occurrence?) -> [(name: String, text: String?)] {
    guard let shown else { return [] }
    return [
      ("title", shown.summary), ("start", shown.start.in(zone).description), ("end", shown.end?.in(zone).description),
      ("location", shown.location),
      ("description", shown.description?.replacing("\n", with: " / ")),
      ("alarms", shown.alarms.map(\.spoken).joined(separator: ", ").nonEmpty),
    ]
  }

  private func fields(of event: Event?) -> [(name: String, text: String?)] {
    event?.storedValues.map { ($0.path.description, $0.value.text) } ?? []
  }
}
