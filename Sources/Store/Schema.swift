import Support

/// The state's tables. A released step is never edited; a change is a new step, with a fixture of the state before it.
enum Schema {
  /// "FCAL", which tells this file from any other SQLite database.
  private static let applicationID = 0x4643_414C

  private static let steps = [
    """
    CREATE TABLE records (
      shelf TEXT NOT NULL, owner TEXT NOT NULL, key TEXT NOT NULL, value BLOB NOT NULL, UNIQUE (shelf, owner, key));
    CREATE TABLE requests (feed TEXT NOT NULL, time INTEGER NOT NULL);
    CREATE INDEX requests_by_feed ON requests (feed, time);
    """
  ]

  /// Refuses, before anything is written, a file that this release cannot use. Returns its version.
  static func verify(_ database: Database, thoroughly: Bool) throws -> Int {
    let version = try database.integer("PRAGMA user_version")
    guard version <= steps.count else {
      throw Failure(
        "the state is from a newer release (format \(version); this one reads up to \(steps.count)) and is left as it is; upgrade flightcal",
        at: database.path)
    }
    let isBlank = try version == 0 && database.integer("SELECT count(*) FROM sqlite_schema") == 0
    guard try isBlank || (version > 0 && database.integer("PRAGMA application_id") == applicationID) else {
      throw Failure.damagedState("it is not flightcal's", at: database.path)
    }
    guard thoroughly else { return version }
    try database.run("PRAGMA integrity_check(1)") {
      guard $0.text(0) == "ok" else { throw Failure.damagedState($0.text(0).clipped(to: 80), at: database.path) }
    }
    return version
  }

  static func migrate(_ database: Database) throws {
    // Lets the file shrink; it can only be chosen before the first table.
    if try database.integer("PRAGMA user_version") == 0 { try database.execute("PRAGMA auto_vacuum = FULL") }
    guard try database.integer("PRAGMA user_version") < steps.count else { return }
    try database.transaction {
      for step in try steps.dropFirst(database.integer("PRAGMA user_version")) { try database.execute(step) }
      try database.execute("PRAGMA application_id = \(applicationID); PRAGMA user_version = \(steps.count)")
    }
  }
}
