import Clocks
import Documents
import Support

/// What `flightcal status` prints.
extension StatusReport {
  package var text: String {
    var lines = [writer.map { "Running: \($0)" } ?? "Not running"]
    func add(_ label: String, _ value: String?) { if let value { lines.append("  \(label): \(value)") } }
    func when(_ instant: Instant?) -> String {
      instant.map { "\($0.utcText) (\($0 > now ? "in " : "")\((now - $0).spoken)\($0 > now ? "" : " ago"))" } ?? "never"
    }
    for feed in feeds {
      let record = feed.record
      lines += [
        "",
        "feed \(feed.settings.name): \(feed.state), \(record.eventCount.counting("event")), \(record.rejectedCount) rejected",
      ]
      add("last success", when(record.lastSuccess))
      add("last error", feed.problem)
      add("failing since", record.trouble.map { when($0.since) })
      add("next request", feed.heldUntil.map { "not before \(when($0))" })
      add("budget", feed.settings.budget.map { "\(feed.budgetLeft ?? 0) left of \($0)" })
      for rejection in record.rejections { add("rejected", rejection) }
      for flight in record.unmatched { add("not found at the provider", flight) }
    }
    for calendar in calendars {
      let record = calendar.record
      lines += [
        "",
        "calendar \(calendar.settings.name): \(calendar.state), \(record.entryCount.counting("event")), \(record.undatedCount) undated, \(record.size) bytes",
      ]
      add("last change", when(record.modified))
      for (target, state) in calendar.targets {
        add("\(target) last success", when(state.lastSuccess))
        add("\(target) error", state.trouble?.message)
      }
      add("alerts queued", calendar.queuedAlerts > 0 ? String(calendar.queuedAlerts) : nil)
      for warning in record.warnings { add("warning", warning) }
    }
    return lines.map { $0.printable + "\n" }.joined()
  }

  package var json: String {
    func text(_ value: String?) -> String { value.map(JSON.string) ?? "null" }
    func texts(_ values: [String]) -> String { JSON.array(values.map(JSON.string)) }
    let feeds = feeds.map { feed -> (String, String?) in
      let record = feed.record
      let members: [(String, String?)] = [
        ("state", text(feed.state)), ("stale", String(feed.problem != nil)),
        ("last_success", text(record.lastSuccess?.utcText)),
        ("last_error", text(feed.problem)), ("failing_since", text(record.trouble?.since.utcText)),
        ("retry_after", text(feed.heldUntil?.utcText)),
        ("events", String(record.eventCount)), ("rejected", String(record.rejectedCount)),
        ("rejections", texts(record.rejections)),
        ("unmatched", texts(record.unmatched)), ("budget", text(feed.settings.budget?.description)),
        ("budget_left", feed.budgetLeft.map(String.init) ?? "null"),
      ]
      return (feed.settings.name, JSON.object(members))
    }
    let calendars = calendars.map { calendar -> (String, String?) in
      let record = calendar.record
      let targets = calendar.targets.map { target, state in
        (
          target.rawValue,
          JSON.object([
            ("last_success", text(state.lastSuccess?.utcText)), ("last_error", text(state.trouble?.message)),
          ])
        )
      }
      let members: [(String, String?)] = [
        ("state", text(calendar.state)), ("last_change", text(record.modified?.utcText)),
        ("events", String(record.entryCount)),
        ("undated", String(record.undatedCount)), ("bytes", String(record.size)),
        ("targets", JSON.object(targets.map { ($0, $1) })),
        ("alerts_queued", String(calendar.queuedAlerts)), ("warnings", texts(record.warnings)),
      ]
      return (calendar.settings.name, JSON.object(members))
    }
    return JSON.object([
      ("running", String(writer != nil)), ("healthy", String(isHealthy)), ("feeds", JSON.object(feeds)),
      ("calendars", JSON.object(calendars)),
    ]) + "\n"
  }
}
