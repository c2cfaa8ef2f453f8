import Clocks
import Support
import Timeline

/// A timeline for a terminal, laid out like an airport board.
package struct TerminalBoard {
  /// Up to this many empty hours in a row are each shown.
  private static let quietHours = 3
  private static let longestBar = 30
  private static let widestColumn = 44

  private let selection: Selection
  private let isColoured: Bool

  package init(_ selection: Selection, isColoured: Bool) { (self.selection, self.isColoured) = (selection, isColoured) }

  package func write(to write: (String) throws -> Void) rethrows {
    let timeline = selection.timeline
    try write(
      styled(
        [selection.settings.name?.printable, "by \(selection.settings.key)", "times in \(selection.zone)"].present(
          joinedBy: " · "), "2") + "\n")
    if selection.events.isEmpty { try write("\nNo events.\n") }
    let busiest = timeline.buckets.map(\.events.count).max() ?? 1
    var previous: Hour?
    for day in timeline.days {
      let rows = day.buckets.map { $0.events.map { BoardRow(selection.events[$0.position], in: selection) } }
      let widths = Self.widths(of: rows.joined())
      var text = ""
      var isHeaded = false
      func heading(above hour: Hour) {
        guard !isHeaded, hour.wallTime.day == day.day else { return }
        text += "\n" + styled(day.day.longName, "1;4") + "\n"
        isHeaded = true
      }
      for (bucket, rows) in zip(day.buckets, rows) {
        let gap = previous.map { (bucket.hour.instant - $0.endInstant + .hour - 1) / .hour } ?? 0
        if gap > Self.quietHours {
          text += styled("  ⋮    nothing for \(gap.hours.spoken)", "2") + "\n"
        } else {
          while let quiet = previous.flatMap({ Hour(containing: $0.end, in: selection.zone) }), quiet < bucket.hour {
            heading(above: quiet)
            text += styled(selection.label(of: quiet) + "  ·", "2") + "\n"
            previous = quiet
          }
        }
        heading(above: bucket.hour)
        let bar = String(
          repeating: "█",
          count: busiest <= Self.longestBar ? rows.count : max(1, rows.count * Self.longestBar / busiest))
        let tally = selection.tally(of: bucket.events.map { selection.events[$0.position] })
        text +=
          "\(styled(selection.label(of: bucket.hour), "1"))  \(styled(bar, "36")) \(tally)\n"
          + rows.map { line($0, widths) }.joined()
        previous = bucket.hour
      }
      try write(text)
    }
    if !timeline.undated.isEmpty {
      let rows = timeline.undated.map { BoardRow(selection.events[$0.position], in: selection) }
      let widths = Self.widths(of: rows)
      try write(
        "\n" + styled("Undated: no \(selection.settings.key) time", "1;4") + "\n"
          + rows.map { line($0, widths) }.joined())
    }
    for credit in selection.credits { try write("\n" + styled(credit.printable, "2") + "\n") }
  }

  private static func cells(of row: BoardRow) -> [String] {
    [row.time, row.was.map { "was \($0)" }, row.name, row.place, row.facts.joined(separator: ", ")].map {
      ($0 ?? "").printable
    }
  }

  private static func widths(of rows: some Sequence<BoardRow>) -> [Int] {
    rows.reduce([0, 0, 0, 0, 0]) { widths, row in
      zip(widths, cells(of: row)).map { min(widestColumn, max($0, $1.columns)) }
    }
  }

  private func line(_ row: BoardRow, _ widths: [Int]) -> String {
    let cells = zip(Self.cells(of: row), widths).filter { $1 > 0 }.map {
      $0 + String(repeating: " ", count: max(0, $1 - $0.columns))
    }
    let colour: [BoardRow.Tone: String] = [
      .late: "33", .cancelled: "1;31", .diverted: "1;35", .boarding: "32", .done: "2",
    ]
    let remark = row.remark.map { styled($0.printable, colour[row.tone]) }
    return "  " + (cells + [remark ?? ""]).joined(separator: "  ").trimmed + "\n"
  }

  private func styled(_ text: String, _ code: String?) -> String {
    guard isColoured, let code else { return text }
    return "\u{1B}[\(code)m\(text)\u{1B}[0m"
  }
}

extension String {
  /// How wide a terminal shows it: East Asian characters and emoji take two cells.
  fileprivate var columns: Int {
    guard utf8.contains(where: { $0 > 127 }) else { return utf8.count }
    let wide: [ClosedRange<UInt32>] = [
      0x1100...0x115F, 0x2E80...0xA4CF, 0xAC00...0xD7A3, 0xF900...0xFAFF, 0xFF00...0xFF60, 0x20000...0x3FFFD,
    ]
    return count
      + count {
        $0.unicodeScalars.contains { scalar in
          scalar.properties.isEmojiPresentation || wide.contains { $0.contains(scalar.value) }
        }
      }
  }
}

extension Timeline {
  /// The buckets of each local date that has any.
  var days: [(day: Day, buckets: ArraySlice<Bucket>)] {
    var days: [(day: Day, buckets: ArraySlice<Bucket>)] = []
    var rest = buckets[...]
    while let day = rest.first?.hour.wallTime.day {
      days.append((day, rest.prefix { $0.hour.wallTime.day <= day }))
      rest = rest.dropFirst(days[days.count - 1].buckets.count)
    }
    return days
  }
}

extension Selection {
  /// `14:00`, with the offset if the clock shows that hour twice.
  func label(of hour: Hour) -> String {
    if case .repeated = zone.resolve(hour.wallTime) { "\(hour.label) (\(hour.offsetLabel))" } else { hour.label }
  }
}
