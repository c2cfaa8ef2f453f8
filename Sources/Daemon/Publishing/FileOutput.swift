import Calendars
import Glibc
import ICalendar
import Support

/// Keeps a calendar's `file` or `dir` equal to its edition.
struct FileOutput {
  private let calendar: PublishedCalendar
  private let output: PublishedCalendar.Output
  /// The texts of the last edition, by path.
  private var wanted: (edition: Edition, texts: [String: (text: CalendarText, tag: Digest)])?
  /// What each file held when it was last seen, which spares reading it.
  private var written: [String: (tag: Digest, version: FileVersion?)] = [:]

  init?(for calendar: PublishedCalendar) {
    guard let output = calendar.output else { return nil }
    (self.calendar, self.output) = (calendar, output)
  }

  /// Writes all that it can before it throws, and prunes only once everything is written.
  mutating func write(_ edition: Edition) throws {
    if wanted == nil { AtomicFile.removeLeftovers(in: output.folder) }
    let isNew = wanted?.edition !== edition
    let texts = isNew ? texts(of: edition) : wanted?.texts ?? [:]
    wanted = (edition, texts)
    written = written.filter { texts[$0.key] != nil }
    var failures: [any Error] = []
    for (path, (text, tag)) in texts where written[path]?.tag != tag || written[path]?.version != FileVersion(path) {
      do {
        if !output.isFile, let opening = Self.opening(of: path), !opening.contains(Envelope.productID) {
          throw Failure("is in the way, and flightcal did not write it; move it, or choose another dir", at: path)
        }
        try AtomicFile.update(path, to: text.bytes)
        written[path] = (tag, FileVersion(path))
      } catch { failures.append(error) }
    }
    if let first = failures.first { throw first }
    guard case .folder(let folder) = output, edition.trust >= .answered else { return }
    try FilePath.makeFolder(folder)
    for name in FilePath.names(in: folder) where name.hasSuffix(".ics") && texts["\(folder)/\(name)"] == nil {
      let path = "\(folder)/\(name)"
      guard Self.opening(of: path)?.contains("\(Envelope.markProperty):\(mark(for: name))") == true else { continue }
      guard unlink(path) == 0 else { throw Failure.system("remove", at: path) }
    }
  }

  private func texts(of edition: Edition) -> [String: (text: CalendarText, tag: Digest)] {
    guard case .folder(let folder) = output else { return [output.path: (edition.text, edition.tag)] }
    return Dictionary(
      uniqueKeysWithValues: edition.publication.parts.map { stem, entries in
        var envelope = calendar.envelope
        envelope.mark = mark(for: stem + ".ics")
        let text = CalendarText(entries, in: envelope)
        return ("\(folder)/\(stem).ics", (text, text.tag))
      })
  }

  /// It covers the name, so that a copy which someone keeps in the folder is theirs.
  private func mark(for name: String) -> Digest { Digest("\(calendar.id)\n\(name)") }

  private static func opening(of path: String) -> String? {
    guard let version = FileVersion(path) else { return nil }
    return version.isRegular ? (try? File(path).read(upTo: 256)).map { String(utf8: $0) } ?? "" : ""
  }
}
