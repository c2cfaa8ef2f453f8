import Glibc
import Support
import Synchronization

/// The durable state: records that a cycle commits together, and a log of requests for budgets.
package final class Store: Sendable {
  /// A kind of record. Each belongs to a feed or a calendar, its owner. These names are in released states.
  package enum Shelf: String, CaseIterable, Sendable {
    case feed, feedEvent = "feed-event", hold
    case calendar, shownEvent = "shown-event", entry, baseline, alert, remote

    package static let ofFeeds: [Shelf] = [.feed, .feedEvent, .hold]
    package static let ofCalendars = allCases.filter { !ofFeeds.contains($0) }
  }

  package enum Change: Sendable {
    case put(Shelf, owner: String, key: String = "", Bytes)
    case remove(Shelf, owner: String, key: String)
    case clear(Shelf, owner: String)
  }

  package enum Access {
    /// The one process that runs cycles, and what to call it.
    case writer(purpose: String)
    /// Beside a writer. It may count requests, and creates the state only if it must.
    case guest(countsRequests: Bool)
  }

  package let path: String
  private let database: Mutex<Database>
  private let lock: WriterLock?

  package init(folder: String, access: Access) throws {
    path = "\(folder)/state.sqlite"
    var (purpose, creates) = (String?.none, true)
    switch access {
    case .writer(let given): purpose = given
    case .guest(let countsRequests): creates = countsRequests
    }
    // The state holds bookings and names.
    if creates { try FilePath.makeFolder(folder, mode: 0o700) }
    lock = try purpose.map { try WriterLock(folder: folder, purpose: $0) }
    let isMissing = Glibc.access(path, F_OK) != 0 && errno == ENOENT
    if creates, isMissing { _ = try File(path, flags: O_WRONLY | O_CREAT, mode: 0o600) }
    var opened = try Database(path: isMissing && !creates ? ":memory:" : path)
    if try Schema.verify(opened, thoroughly: purpose != nil) == 0, !creates { opened = try Database(path: ":memory:") }
    try Schema.migrate(opened)
    database = Mutex(opened)
  }

  /// Calls `body` with the key and value of each record. If it throws, the state counts as damaged.
  package func read(_ shelf: Shelf, of owner: String, _ body: (String, Bytes) throws -> Void) throws {
    var records: [(key: String, value: Bytes)] = []
    try database.withLock {
      try $0.run("SELECT key, value FROM records WHERE shelf = ? AND owner = ? ORDER BY key", [.text(shelf.rawValue), .text(owner)]) {
        records.append(($0.text(0), $0.bytes(1)))
      }
    }
    do { for (key, value) in records { try body(key, value) } } catch {
      throw Failure.damagedState("a \(shelf.rawValue) record of \(owner) is unreadable", at: path)
    }
  }

  package func owners(on shelf: Shelf) throws -> [String] {
    var owners: [String] = []
    try database.withLock { try $0.run("SELECT DISTINCT owner FROM records WHERE shelf = ?", [.text(shelf.rawValue)]) { owners.append($0.text(0)) } }
    return owners
  }

  /// All of the changes, or none.
  package func commit(_ changes: [Change]) throws {
    guard !changes.isEmpty else { return }
    try database.withLock { database in
      try database.transaction {
        for change in changes {
          switch change {
          case .put(let shelf, let owner, let key, let value):
            try database.run(
              "INSERT INTO records VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET value = excluded.value",
              [.text(shelf.rawValue), .text(owner), .text(key), .bytes(value)])
          case .remove(let shelf, let owner, let key):
            try database.run("DELETE FROM records WHERE shelf = ? AND owner = ? AND key = ?", [.text(shelf.rawValue), .text(owner), .text(key)])
          case .clear(let shelf, let owner):
            try database.run("DELETE FROM records WHERE shelf = ? AND owner = ?", [.text(shelf.rawValue), .text(owner)])
          }
        }
      }
    }
  }

  /// Counts a request on disk, unless `limit` have been made after `since`. Those before `forgetting` are dropped.
  package func spend(for feed: String, at now: Int, limit: Int, since: Int, forgetting: Int) throws -> Bool {
    try database.withLock { database in
      try database.transaction {
        guard try Self.requestCount(in: database, feed: feed, since: since) < limit else { return false }
        try database.run("DELETE FROM requests WHERE time <= ?", [.integer(forgetting)])
        try database.run("INSERT INTO requests VALUES (?, ?)", [.text(feed), .integer(now)])
        return true
      }
    }
  }

  /// How many requests were made after `since`, and when the first of them was.
  package func requests(for feed: String, since: Int) throws -> (count: Int, oldest: Int) {
    try database.withLock {
      (
        try Self.requestCount(in: $0, feed: feed, since: since),
        try $0.integer("SELECT min(time) FROM requests WHERE feed = ? AND time > ?", [.text(feed), .integer(since)])
      )
    }
  }

  private static func requestCount(in database: Database, feed: String, since: Int) throws -> Int {
    try database.integer("SELECT count(*) FROM requests WHERE feed = ? AND time > ?", [.text(feed), .integer(since)])
  }
}
