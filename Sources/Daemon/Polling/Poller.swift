import Clocks
import Dispatch
import Events
import Feeds
import FoundationEssentials
import Glibc
import HTTP
import Store
import Support

/// What a feed wants fetched.
enum Errand: Sendable {
  /// `quiet` is how long the file must have been left alone.
  case file(String, quiet: TimeInterval)
  case url(Address, headers: [String: Secret], Validators)
  case board(any Provider.Type, Account, BoardQuery, Validators)
  case lookUps(any Provider.Type, Account, [(label: String, query: FlightQuery)])
}

/// What came of an errand. With a batch and an error, the batch is a part of the answer.
struct Poll: Sendable {
  var batch: Batch?
  var scope = Snapshot.Scope.partial
  var error: (any Error)?
  var validators = Validators()
  var requests = 0
  var fileVersion: FileVersion?
  /// Whether each flight got an answer.
  var lookedUp: [String: Bool] = [:]
}

/// Does one feed's input and output, on a queue of its own so that it can hold up no other.
final class Poller: @unchecked Sendable {
  private let settings: FeedSettings
  private let store: Store
  private let clock: Clock
  private let queue: DispatchQueue
  // These are touched only on the queue.
  private lazy var client = Client(timeout: settings.timeout, authorities: settings.authorities)
  private var token: Session.Token?
  private var lastRequest = DispatchTime(uptimeNanoseconds: 1)
  private var poll = Poll()

  /// A program that keeps a file open for this long without writing has finished saving it.
  private static let longestSave: TimeInterval = 60

  init(_ settings: FeedSettings, store: Store, clock: Clock) {
    (self.settings, self.store, self.clock, queue) = (
      settings, store, clock, DispatchQueue(label: "feed.\(settings.name)")
    )
  }

  func start(_ errand: Errand, then report: @escaping @Sendable (Poll) -> Void) {
    queue.async { [self] in
      do { try run(errand) } catch { (poll.error, poll.scope) = (error, .partial) }
      if settings.options.isStrict, let first = poll.batch?.rejections.first {
        (poll.batch, poll.scope, poll.error) = (
          nil, .partial, Failure("\(first.failure); the feed is strict, so nothing of it is used")
        )
      }
      let result = poll
      poll = Poll()
      report(result)
    }
  }

  private func run(_ errand: Errand) throws {
    switch errand {
    case .file(let path, let quiet):
      try read(settledContent(of: path, quiet: quiet), name: path, scope: .truth)
    case .url(let address, let headers, let validators):
      var request = Request("GET", address)
      request.credentials = headers
      validators.apply(to: &request)
      let response = try send(request, isCounted: true)
      if response.status == 304, validators != Validators() {
        (poll.scope, poll.validators) = (.everything, validators)
        return
      }
      guard response.status == 200 else { throw response.refusal }
      poll.validators = Validators(response)
      try read(response.body, name: "the reply", scope: .everything)
    case .board(let provider, let account, let query, let validators):
      try inSession(account) { session in
        session.validators = validators
        try provider.fetch(query, in: session)
        (poll.scope, poll.validators) = (.board(query), session.validators)
      }
    case .lookUps(let provider, let account, let flights):
      try inSession(account) { session in
        // A refusal or a pause ends the round, and fails the flights that it did not reach.
        for (label, _) in flights { poll.lookedUp[label] = false }
        for (label, query) in flights {
          do {
            try provider.lookUp(query, in: session)
            poll.lookedUp[label] = true
          } catch let failure as Failure {
            poll.error = Failure("\(label): \(failure)")
          }
        }
      }
    }
  }

  private func inSession(_ account: Account, _ body: (Session) throws -> Void) rethrows {
    let session = Session(account: account, name: "the reply", options: settings.options, now: clock.now, send: send)
    session.token = token
    defer { (token, poll.batch) = (session.token, session.isUnchanged ? nil : session.finish()) }
    try body(session)
  }

  private func read(_ bytes: consuming Bytes, name: String, scope: Snapshot.Scope) throws {
    let batch = try Batch(reading: bytes, name: name, options: settings.options, now: clock.now)
    (poll.batch, poll.scope) = (batch, scope)
    if batch.isCutShort { throw Failure("seems cut off, so nothing is removed on its account", at: name) }
  }

  private func settledContent(of path: String, quiet: TimeInterval) throws -> Bytes {
    let deadline = DispatchTime.now() + 5
    repeat {
      poll.fileVersion = FileVersion(path)
      // Opening a pipe would wait for a writer for ever.
      guard poll.fileVersion?.isRegular != false else { throw Failure("is not a plain file", at: path) }
      let age = Date().timeIntervalSince(poll.fileVersion?.changed ?? .distantPast)
      usleep(UInt32(min(max(quiet - age, 0), quiet) * 1e6))
      let file = try File(path)
      if age < Self.longestSave, file.isBeingWritten {
        usleep(100_000)
        continue
      }
      let bytes = try file.readAll()
      guard FileVersion(path) == poll.fileVersion else { continue }
      guard !bytes.allSatisfy(\.isSpace) else {
        throw Failure("is empty, so its events stay; to remove them all, keep the header", at: path)
      }
      return bytes
    } while DispatchTime.now() < deadline
    poll.fileVersion = nil
    throw Failure("is still being written; it is read once that stops", at: path)
  }

  private func send(_ request: Request, isCounted: Bool) throws -> Response {
    let hold = Hold(store: store, owner: settings.name)
    try hold.check(at: clock.now)
    if isCounted {
      // A rate limit is the provider's; a gateway on this machine has none.
      let spacing = request.address.isLoopback ? 0 : settings.provider?.facts.spacing ?? 0
      _ = DispatchSemaphore(value: 0).wait(timeout: lastRequest + .seconds(spacing))
      try settings.budget?.spend(for: settings.name, in: store, now: clock.now)
      poll.requests += 1
    }
    defer { lastRequest = .now() }
    let response = try client.send(request)
    if ![401, 403].contains(response.status) { try hold.obey(response, now: clock.now) }
    if response.status == 429, case .lookUps = settings.source {
      throw Pause(
        until: clock.now + min(settings.every, 5.minutes),
        description: "\(response.address) answers HTTP 429: too many requests; check the plan's quota")
    }
    return response
  }
}
