import Clocks
import Events
import Feeds
import HTTP
import Support

/// The inputs of `convert` or `timeline`, read and merged, with every record accounted for.
struct Inputs {
  private(set) var read = 0
  private(set) var merged = 0
  private(set) var rejected = 0

  /// The events of all the sources. Each rejected record is reported as it is met.
  mutating func read(_ sources: [String], options: ReadOptions, now: Instant) throws -> [Event] {
    var lists: [[Event]] = []
    for source in sources {
      let address =
        try Address.isURL(source)
        ? Misuse.checking { try (try? Address(source)).orThrow(Failure("an input is not a valid URL")) } : nil
      let name = address?.description ?? (source == "-" ? File.standardInput.name : source)
      let bar = ProgressBar("Reading \(name)")
      defer { bar.clear() }
      let batch = try Batch(
        reading: address.map(Self.download) ?? (source == "-" ? File.standardInput : File(source)).readAll(),
        name: name, options: options, now: now,
        progress: bar.show)
      bar.clear()
      batch.warnings.forEach(Terminal.warn)
      for rejection in batch.rejections { Terminal.say(rejection.failure.description) }
      (read, merged, rejected) = (read + batch.recordCount, merged + batch.merged, rejected + batch.rejections.count)
      lists.append(batch.events)
    }
    let count = lists.reduce(0) { $0 + $1.count }
    var events = [Event](merging: consume lists)
    events.settleSourceUIDs()
    merged += max(0, count - events.count)
    return events
  }

  /// `written` and `others` say what became of the events.
  func account(written: Int, others: [String?] = []) -> String {
    (["\(read) read", "\(written) written", "\(merged) merged", "\(rejected) rejected"] + others).present(
      joinedBy: ", ")
  }

  private static func download(_ address: Address) throws -> Bytes {
    let response = try Client().send(Request("GET", address))
    guard response.status == 200 else { throw response.refusal }
    return response.body
  }
}
