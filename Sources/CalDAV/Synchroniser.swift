import Clocks
import HTTP
import Support

/// Keeps one collection equal to one calendar: survey, plan, act. Use it from one thread at a time.
package final class Synchroniser {
  /// What one sync did.
  package struct Tally: Sendable {
    package var done: [Plan.Step.Action: Int] = [:]
    /// One for each event that the server would not take.
    package var refusals: [Failure] = []
  }

  private enum Outcome {
    case done
    /// Someone else changed the item first, and the mirror now shows it.
    case overtaken
    case refused(Response)
  }

  /// Events refused before are tried last, and only this many a sync.
  private static let mostRetries = 25

  package private(set) var mirror: Mirror
  package private(set) var tally = Tally()
  private let connection: Connection
  private let now: () -> Instant
  private var refused = Set<String>()

  package init(to destination: Destination, mirror: Mirror, now: @escaping () -> Instant) {
    (connection, self.mirror, self.now) = (Connection(to: destination, now: now), mirror, now)
  }

  /// What `sync` would do. Writes nothing, not even a missing collection.
  package func plan(for goal: Goal) throws -> Plan {
    _ = try survey(for: goal, createsMissing: false)
    return Plan(from: mirror, to: goal, now: now())
  }

  /// `proceeds` hears how far the work is before each write, and can end it there.
  package func sync(to goal: Goal, proceeds: (_ done: Int, _ total: Int) -> Bool) throws {
    tally = Tally()
    guard let survey = try survey(for: goal, createsMissing: true) else {
      throw Failure("the calendar vanished as it was made; see the server's log")
    }
    var refusals: [String: Failure] = [:]
    defer { tally.refusals = refusals.sorted { $0.key < $1.key }.map(\.value) }
    for _ in 0..<3 {
      let plan = Plan(from: mirror, to: goal, now: now())
      mirror = plan.mirror
      refused.formIntersection(plan.steps.map(\.name))
      let open = plan.steps.filter { refusals[$0.name] == nil }
      let steps =
        open.filter { !refused.contains($0.name) }
        + open.filter { refused.contains($0.name) }.shuffled().prefix(Self.mostRetries)
      var isSettled = true
      for (index, step) in steps.enumerated() {
        guard proceeds(index, steps.count) else { return }
        switch try perform(step, in: survey) {
        case .done:
          tally.done[step.action, default: 0] += 1
          mirror.position.written.append(step.name)
        case .overtaken: isSettled = false
        case .refused(let response):
          refused.insert(step.name)
          refusals[step.name] = Self.explanation(of: response, to: step)
        }
      }
      if isSettled { return }
    }
    throw Failure(
      "events keep changing on the server as they are written; make sure that nothing else syncs this calendar")
  }

  private func survey(for goal: Goal, createsMissing: Bool) throws -> Survey? {
    if let known = mirror.position.address.flatMap({ try? Address($0) }) {
      let survey = Survey(connection: connection, collection: known, goal: goal)
      if try survey.refresh(&mirror) { return survey }
    }
    mirror = Mirror()
    guard let found = try Discovery(connection: connection, createsMissing: createsMissing).collection() else {
      return nil
    }
    mirror.position.address = found.revealed
    let survey = Survey(connection: connection, collection: found, goal: goal)
    return try survey.refresh(&mirror) ? survey : nil
  }

  private func perform(_ step: Plan.Step, in survey: Survey) throws -> Outcome {
    let held = mirror.items[step.name]?.entityTag
    var headers = step.action == .create ? ["If-None-Match": "*"] : [:]
    if let held, !held.isEmpty { headers["If-Match"] = held }
    if step.entry != nil { headers["Content-Type"] = "text/calendar; charset=utf-8" }
    let response = try connection.send(
      step.entry == nil ? "DELETE" : "PUT", survey.address(of: step.name), headers: headers,
      body: step.entry?.resource(step.copy.uid, step.copy.revision))
    switch (step.action, response.status) {
    case (.delete, 200..<300), (.delete, 404), (.delete, 410):
      mirror.items[step.name] = nil
    case (_, 200..<300):
      let tag = response.headers["etag"].flatMap { $0.hasPrefix("W/") ? nil : $0 }
      mirror.items[step.name] = Mirror.Item(entityTag: tag ?? "", own: step.copy)
      guard tag == nil else { break }
      // The server altered what it was sent. Its version counts as equal, or it would be sent again for ever.
      try survey.fetch([step.name], into: &mirror)
      mirror.items[step.name]?.own?.matches = step.copy.matches
    case (_, 404), (_, 409), (_, 412):
      try survey.fetch([step.name], into: &mirror)
      return mirror.items[step.name]?.entityTag == held ? .refused(response) : .overtaken
    default: return .refused(response)
    }
    return .done
  }

  private static func explanation(of response: Response, to step: Plan.Step) -> Failure {
    let remedy =
      switch response.status {
      case _ where response.condition == "no-uid-conflict", 400, 409, 412:
        "its UID may be in another calendar or the trash; remove it there"
      case 403: "check that the account may write to this calendar"
      default: "see the server's log"
      }
    return Failure(
      "\(response.address) refuses to \(step.action.rawValue) the event \(step.copy.uid.printable) (\(response.summary)); \(remedy)"
    )
  }
}
