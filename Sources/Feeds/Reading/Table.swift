import Documents
import Support

/// The first row of a table. Names are compared without case, spaces or punctuation.
struct Header: Sendable {
  let names: [String]
  private let positions: [String: Int]

  init(_ names: [String]) {
    self.names = names
    positions = Dictionary(names.enumerated().lazy.map { ($1.squashed, $0) }) { first, _ in first }
  }

  /// The column with the first of these names that is there.
  subscript(names: String...) -> Int? { names.lazy.compactMap { positions[$0.squashed] }.first }

  func has(_ names: String...) -> Bool { names.allSatisfy { self[$0] != nil } }

  /// Fails with all that is missing at once.
  func require(_ columns: KeyValuePairs<String, Int?>) throws {
    let missing = columns.filter { $0.value == nil }.map(\.key)
    guard !missing.isEmpty else { return }
    throw Failure(
      "the header is missing what an event needs: \(missing.joined(separator: ", ")); export it again with that")
  }
}

/// One kind of CSV.
protocol TableLayout: SendableMetatype {
  static func recognises(_ header: Header) -> Bool
  /// The header that a file of this kind implies by starting with this row, if it may go without one.
  static func impliedHeader(by row: [String], intake: Intake) -> Header?
  /// Whether a row may have more cells than the header has names.
  static var allowsExtraCells: Bool { get }
  init(_ header: Header, intake: Intake) throws
  func read(_ row: CSVReader.Row) throws
}

extension TableLayout {
  static func impliedHeader(by row: [String], intake: Intake) -> Header? { nil }
  static var allowsExtraCells: Bool { false }
}

/// Delimited text whose header has been found, under any title and with any delimiter.
struct Table {
  let header: Header
  /// The rows up to this line are not records.
  private let headerLine: Int
  private let delimiter: UInt8
  private let bytes: ArraySlice<UInt8>
  private var hasHeader = true

  private init(header: Header, headerLine: Int, delimiter: UInt8, bytes: ArraySlice<UInt8>) {
    (self.header, self.headerLine, self.delimiter, self.bytes) = (header, headerLine, delimiter, bytes)
  }

  /// Each of the first rows as a header, read with each delimiter; the widest first.
  static func candidates(in bytes: ArraySlice<UInt8>) -> [Table] {
    let all = ",;\t|".utf8.flatMap { delimiter in
      let reader = CSVReader(bytes.prefix(256 << 10), delimiter: delimiter)
      return (0..<40).compactMap { _ in
        reader.advance() && reader.row.count <= 2000
          ? Table(header: Header(reader.row.cells), headerLine: reader.row.line, delimiter: delimiter, bytes: bytes)
          : nil
      }
    }
    return all.sorted { ($1.width, $0.headerLine) < ($0.width, $1.headerLine) }
  }

  /// The table and its layout, among `layouts`.
  static func find(
    among candidates: [Table], layouts: [any TableLayout.Type], intake: Intake
  ) -> (table: Table, layout: any TableLayout.Type)? {
    let named = candidates.lazy.compactMap { table in layouts.first { $0.recognises(table.header) }.map { (table, $0) }
    }.first
    // A file may have no header, or have it below its rows.
    for table in candidates.sorted(by: { $0.headerLine < $1.headerLine })
    where table.headerLine < named?.0.headerLine ?? .max {
      for layout in named.map({ [$0.1] }) ?? layouts {
        guard let header = layout.impliedHeader(by: table.header.names, intake: intake) else { continue }
        // Rows above the first good one are records too, and are rejected as such, unless they look like a title.
        let first = candidates.filter {
          $0.delimiter == table.delimiter && $0.width > 1 && $0.header.names[0].utf8.contains(where: \.isDigit)
        }.map(\.headerLine).min()
        var found = Table(
          header: named?.0.header ?? header, headerLine: min(first ?? .max, table.headerLine) - 1,
          delimiter: table.delimiter, bytes: table.bytes)
        found.hasHeader = named != nil
        return (found, layout)
      }
    }
    return named
  }

  var width: Int { header.names.count { !$0.isEmpty } }
  var line: Int { max(1, headerLine) }

  func read(as kind: any TableLayout.Type, into intake: Intake) throws {
    let layout: any TableLayout
    do { layout = try kind.init(header, intake: intake) } catch { throw Failure(error, at: intake.place(line)) }
    try forEachRow(into: intake, allowsExtraCells: kind.allowsExtraCells, layout.read)
  }

  func forEachRow(into intake: Intake, allowsExtraCells: Bool = false, _ body: (CSVReader.Row) throws -> Void) throws {
    let reader = CSVReader(bytes, delimiter: delimiter)
    // Growing by doubling would hold a large file's events twice. Blank lines must not reserve without bound.
    intake.batch.events.reserveCapacity(min(bytes.withUnsafeBufferPointer { $0.count { $0 == 10 } }, bytes.count / 32))
    while reader.advance() {
      let row = reader.row
      if row.line <= headerLine {
        if row.line < headerLine || !hasHeader, row.cells.count(where: { !$0.isEmpty }) >= max(3, width / 2) {
          intake.warn("this line is above the header, and is not read", line: row.line)
        }
      } else if !repeatsHeader(row) {
        try intake.record(line: row.line) {
          if let fault = row.fault { throw Failure(fault) }
          guard allowsExtraCells || (min(header.names.count, row.count)..<row.count).allSatisfy({ row[$0] == nil })
          else {
            throw Failure(
              !hasHeader
                ? "the row has more cells than the first; add a header that names the columns"
                : "the row has \(row.count) cells and the header \(header.names.count); put text that holds the separator in \"quotes\""
            )
          }
          try body(row)
        }
        if hasHeader, !row.isTerminated, row.count < header.names.count, !allowsExtraCells {
          intake.batch.isCutShort = true
        }
      }
      if row.line & 0xFFF == 0 { intake.progress(reader.progress) }
    }
  }

  /// Exports joined end to end repeat it.
  private func repeatsHeader(_ row: CSVReader.Row) -> Bool {
    row[0] ?? "" == header.names[0] && row.cells == header.names
  }
}
