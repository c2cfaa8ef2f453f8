import CCSV
import Support

/// Reads delimited rows through libcsv, one at a time, and knows the line that each starts on.
package final class CSVReader {
  /// The cells of one row. It is overwritten by the next read.
  package struct Row {
    fileprivate var bytes: Bytes = []
    fileprivate var ends: [Int] = []
    package fileprivate(set) var line = 0
    /// Why the row could not be read.
    package fileprivate(set) var fault: String?
    /// False for a last row with no line end after it, which may have been cut short.
    package fileprivate(set) var isTerminated = true

    package var count: Int { ends.count }
    package var isBlank: Bool { fault == nil && bytes.allSatisfy(\.isSpace) }
    package var cells: [String] { ends.indices.map { self[$0] ?? "" } }

    /// A cell, trimmed; nil if it is empty or the row has no such column.
    package subscript(column: Int?) -> String? {
      guard let column, column < ends.count else { return nil }
      let range = (column == 0 ? 0 : ends[column - 1])..<ends[column]
      guard !range.isEmpty else { return nil }
      return bytes.withUnsafeBufferPointer { String(utf8: UnsafeBufferPointer(rebasing: $0[range])) }.trimmed.nonEmpty
    }
  }

  private let input: ArraySlice<UInt8>
  private let delimiter: UInt8
  private var parser = csv_parser()
  private var position: Int
  private var nextLine = 1
  private var rowIsComplete = false
  package private(set) var row = Row()

  package init(_ input: ArraySlice<UInt8>, delimiter: UInt8) {
    (self.input, self.delimiter, position) = (input, delimiter, input.startIndex)
    reset(isStrict: true)
  }

  deinit { csv_free(&parser) }

  /// From 0 to 1.
  package var progress: Double { Double(position - input.startIndex) / Double(max(1, input.count)) }

  /// Moves to the next row that is not blank. False at the end.
  package func advance() -> Bool {
    while position < input.endIndex {
      readRow()
      if !row.isBlank { return true }
    }
    return false
  }

  private func readRow() {
    let (start, startLine) = (position, nextLine)
    (row.line, row.fault) = (startLine, nil)
    if feedLines(onlyOne: false) { return }

    // A stray quote must not swallow the rows below it, so this line is read again alone.
    (position, nextLine) = (start, startLine)
    reset(isStrict: false)
    if !feedLines(onlyOne: true) {
      row.fault =
        position - start > Limits.recordBytes
        ? "the row is longer than the limit of \(Limits.describe(bytes: Limits.recordBytes))"
        : "a quote is opened and not closed; close it, and double any quote inside it"
    }
    reset(isStrict: true)
  }

  /// Whether a whole, well-formed row came of it.
  private func feedLines(onlyOne: Bool) -> Bool {
    row.bytes.removeAll(keepingCapacity: true)
    row.ends.removeAll(keepingCapacity: true)
    rowIsComplete = false
    let start = position
    repeat {
      let line = takeLine()
      guard position - start <= Limits.recordBytes, input[line].withUnsafeBytes(feed),
        withUnsafeBytes(of: UInt8(10), feed)
      else { return false }
    } while !rowIsComplete && !onlyOne && position < input.endIndex
    return rowIsComplete
  }

  private func takeLine() -> Range<Int> {
    let length = input[position...].withUnsafeBufferPointer { $0.firstIndex(where: \.isLineEnd) ?? $0.count }
    let line = position..<position + length
    row.isTerminated = line.upperBound < input.endIndex
    position = min(input.endIndex, line.upperBound + (input[line.upperBound...].starts(with: [13, 10]) ? 2 : 1))
    nextLine += 1
    return line
  }

  private func feed(_ bytes: UnsafeRawBufferPointer) -> Bool {
    let parsed = csv_parse(
      &parser, bytes.baseAddress, bytes.count,
      { cell, count, context in
        Unmanaged<CSVReader>.fromOpaque(context.unsafelyUnwrapped)._withUnsafeGuaranteedRef {
          $0.row.bytes.append(contentsOf: UnsafeRawBufferPointer(start: cell, count: count))
          $0.row.ends.append($0.row.bytes.count)
        }
      },
      { _, context in
        Unmanaged<CSVReader>.fromOpaque(context.unsafelyUnwrapped).takeUnretainedValue().rowIsComplete = true
      },
      Unmanaged.passUnretained(self).toOpaque())
    return parsed == bytes.count
  }

  private func reset(isStrict: Bool) {
    csv_free(&parser)
    csv_init(&parser, UInt8(CSV_REPALL_NL | (isStrict ? CSV_STRICT : 0)))
    csv_set_delim(&parser, delimiter)
    // By default a tab is padding, even where it is the delimiter.
    csv_set_space_func(&parser) { $0 == 32 ? 1 : 0 }
    csv_set_blk_size(&parser, 16384)
  }
}

/// Writing CSV that a spreadsheet opens safely.
package enum CSV {
  package static func line(_ cells: [String]) -> String {
    cells.map { cell in
      let needsQuotes = cell.utf8.contains { $0.isLineEnd || ",;\t\"".utf8.contains($0) }
      return needsQuotes ? "\"\(cell.unicodeScalars.map { $0 == "\"" ? "\"\"" : String($0) }.joined())\"" : cell
    }.joined(separator: ",") + "\r\n"
  }

  /// With an apostrophe before text that a spreadsheet would run as a formula.
  package static func guarded(_ text: String) -> String { looksLikeFormula(text) ? "'" + text : text }

  /// Undoes `guarded`.
  package static func unguarded(_ text: String) -> String {
    text.utf8.first == 39 && looksLikeFormula(text) ? String(text.unicodeScalars.dropFirst()) : text
  }

  private static func looksLikeFormula(_ text: String) -> Bool {
    text.utf8.first { !($0 == "'") }.map("=+-@\t\r".utf8.contains) ?? false
  }
}
