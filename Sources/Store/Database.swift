import CSQLite
import Support

/// A connection to SQLite. Use it from one thread at a time.
final class Database {
  enum Value {
    case integer(Int)
    case text(String)
    case bytes(Bytes)
  }

  struct Row {
    fileprivate let statement: OpaquePointer?

    func integer(_ column: Int32) -> Int { Int(sqlite3_column_int64(statement, column)) }
    func text(_ column: Int32) -> String { String(utf8: bytes(column)) }

    func bytes(_ column: Int32) -> Bytes {
      Bytes(
        UnsafeRawBufferPointer(
          start: sqlite3_column_blob(statement, column), count: Int(sqlite3_column_bytes(statement, column))))
    }
  }

  let path: String
  private var handle: OpaquePointer?
  private var statements: [String: OpaquePointer] = [:]

  init(path: String) throws {
    self.path = path
    // Without leave to write, SQLite opens the file for reading.
    try check(sqlite3_open_v2(path, &handle, SQLITE_OPEN_READWRITE, nil))
    sqlite3_busy_timeout(handle, 10_000)
  }

  deinit {
    for statement in statements.values { sqlite3_finalize(statement) }
    sqlite3_close(handle)
  }

  func execute(_ script: String) throws { try check(sqlite3_exec(handle, script, nil, nil, nil)) }

  func run(_ sql: String, _ values: [Value] = [], each: (Row) throws -> Void = { _ in }) throws {
    var statement = statements[sql]
    if statement == nil { try check(sqlite3_prepare_v2(handle, sql, -1, &statement, nil)) }
    statements[sql] = statement
    defer { sqlite3_reset(statement) }
    let copying = unsafeBitCast(-1, to: sqlite3_destructor_type.self)
    for (position, value) in zip(Int32(1)..., values) {
      switch value {
      case .integer(let number): try check(sqlite3_bind_int64(statement, position, Int64(number)))
      case .text(let text):
        try check(sqlite3_bind_text(statement, position, text, Int32(clamping: text.utf8.count), copying))
      case .bytes(let bytes):
        try check(sqlite3_bind_blob(statement, position, bytes, Int32(clamping: bytes.count), copying))
      }
    }
    while try check(sqlite3_step(statement)) == SQLITE_ROW { try each(Row(statement: statement)) }
  }

  func integer(_ sql: String, _ values: [Value] = []) throws -> Int {
    var result = 0
    try run(sql, values) { result = $0.integer(0) }
    return result
  }

  func transaction<Result>(_ body: () throws -> Result) throws -> Result {
    try execute("BEGIN IMMEDIATE")
    do {
      let result = try body()
      try execute("COMMIT")
      return result
    } catch {
      // After a full disk SQLite has already rolled back, and says so.
      try? execute("ROLLBACK")
      throw error
    }
  }

  @discardableResult
  private func check(_ code: Int32) throws -> Int32 {
    switch code {
    case SQLITE_OK, SQLITE_ROW, SQLITE_DONE: return code
    case SQLITE_CORRUPT, SQLITE_NOTADB: throw Failure.damagedState(String(cString: sqlite3_errmsg(handle)), at: path)
    default:
      throw Failure(
        "cannot use the state: \(String(cString: sqlite3_errmsg(handle))); check the disk's space and the folder's permissions",
        at: path)
    }
  }
}

extension Failure {
  package static func damagedState(_ cause: String, at path: String) -> Failure {
    Failure(
      "the state is damaged (\(cause)) and is left as it is; restore a backup, or move it away to start afresh with the same UIDs",
      at: path)
  }
}
