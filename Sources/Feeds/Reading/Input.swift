import Clocks
import Documents
import Support

extension Batch {
  /// Reads a file or a reply in any format. `name` is what messages call it.
  package init(
    reading bytes: consuming Bytes, name: String, options: ReadOptions, now: Instant,
    progress: @escaping (Double) -> Void = { _ in }
  ) throws {
    let text = try Input.text(of: bytes, name: name, options: options)
    var intake = Intake(name: name, options: options, now: now, progress: progress)
    do {
      try Input(text: text, intake: intake).read()
      if let order = try intake.evidence.verdict(customary: intake.customaryOrder) {
        var settled = options
        settled.dateOrder = order
        intake = Intake(name: name, options: settled, now: now, progress: progress)
        try Input(text: text, intake: intake).read()
      }
    } catch {
      throw Failure(error, at: name)
    }
    self = intake.finish()
  }
}

/// Recognises an input's format from its content, and hands it to that format's reader.
struct Input {
  let text: ArraySlice<UInt8>
  let intake: Intake

  private static let containers: [(start: Bytes, advice: String)] = [
    (
      [0x50, 0x4B, 3, 4],
      "a zip archive, or a spreadsheet such as .xlsx or .ods; unzip it, or save the sheet as CSV (UTF-8)"
    ),
    ([0xD0, 0xCF, 0x11, 0xE0], "an Excel .xls spreadsheet; save the sheet as CSV (UTF-8)"),
    ([0x1F, 0x8B], "compressed with gzip; unpack it first, or pipe it through zcat"),
    (Bytes("%PDF-".utf8), "a PDF; export the flights as CSV or iCalendar instead"),
  ]

  static func text(of bytes: consuming Bytes, name: String, options: ReadOptions) throws -> ArraySlice<UInt8> {
    var bytes = bytes
    if let container = containers.first(where: { bytes.starts(with: $0.start) }) {
      throw Failure("is \(container.advice)", at: name)
    }
    if let encoding = options.encoding { bytes = try Encoding.convert(bytes, from: encoding, name: name) }
    var text = bytes[...]
    while text.starts(with: [0xEF, 0xBB, 0xBF]) { text.removeFirst(3) }
    // XML declares its own encoding.
    if !text.drop(while: \.isSpace).starts(with: "<?xml".utf8) { try Encoding.requireUTF8(text, name: name) }
    return text
  }

  func read() throws {
    let opening = String(utf8: text.drop(while: \.isSpace).prefix(200)).uppercased()
    switch intake.options.format {
    case .jsonl?: try readLines()
    case _ where opening.isEmpty: throw Failure("is empty")
    case .ics?, .tripit?: try CalendarInput.read(text, into: intake)
    case .ssim?: try SSIM.read(text, into: intake)
    case .schemaOrg?: try SchemaOrg.read(text, into: intake)
    case .xml?, .avinor?: try readXML()
    case let format? where format == .json || format.provider != nil: try readJSON()
    case _?: try readTable()
    case nil where opening.hasPrefix("BEGIN:VCALENDAR"): try CalendarInput.read(text, into: intake)
    case nil where intake.options.mapping == nil && SchemaOrg.recognises(text): try SchemaOrg.read(text, into: intake)
    case nil where opening.hasPrefix("<!DOCTYPE HTML") || opening.hasPrefix("<HTML"):
      throw Failure("is a web page, not a feed; check the address, and whether it needs a login")
    case nil where opening.hasPrefix("<"): try readXML()
    case nil where opening.hasPrefix("{") || opening.hasPrefix("["): try readJSON()
    case nil where SSIM.recognises(opening): try SSIM.read(text, into: intake)
    case nil: try readTable()
    }
  }

  private func readXML() throws {
    let document = try XML.parse(text, name: intake.name, isUTF8: intake.options.encoding != nil)
    if let mapping = intake.options.mapping { return try mapping.read([document], into: intake) }
    guard intake.options.format == .avinor || Avinor.recognises(document) else { throw Mapping.advice(for: document) }
    try Avinor.read(document, into: intake)
    intake.foldRepeatedRows()
  }

  private func readJSON() throws {
    if intake.options.format == nil, holdsOneObjectOnEachLine { return try readLines() }
    let documents = try JSON.parse(text, name: intake.name)
    if let mapping = intake.options.mapping { return try mapping.read(documents, into: intake) }
    for document in documents {
      let format = intake.options.format ?? Format.allCases.first { $0.provider?.recognises(document) == true }
      if let provider = format?.provider as? any ReplyReader.Type {
        try provider.read(document, into: intake)
        intake.foldRepeatedRows()
      } else {
        try OwnObjects.read(document, into: intake)
      }
    }
  }

  /// Reading by line lets one broken line cost only itself.
  private var holdsOneObjectOnEachLine: Bool {
    let lines = text.prefix(Limits.recordBytes).split(maxSplits: 3, whereSeparator: \.isLineEnd).prefix(3)
    guard intake.options.mapping == nil, lines.allSatisfy({ $0.first { !$0.isSpace } ?? 123 == "{" }) else {
      return false
    }
    return lines.contains { (try? JSON.parse($0, name: "").first).map(OwnObjects.recognises) == true }
  }

  private func readLines() throws {
    let objects = OwnObjects(intake: intake)
    var (rest, number) = (text, 0)
    while !rest.isEmpty {
      let line = rest.prefix { !$0.isLineEnd }
      rest = rest[line.endIndex...].dropFirst(rest[line.endIndex...].starts(with: [13, 10]) ? 2 : 1)
      number += 1
      if line.allSatisfy(\.isSpace) { continue }
      try intake.record(line: number) {
        for object in try JSON.parse(line, name: intake.name) {
          if let mapping = intake.options.mapping {
            try intake.add(mapping.draft(from: object))
          } else {
            try objects.read(object)
          }
        }
      }
      if number & 0xFFF == 0 { intake.progress(1 - Double(rest.count) / Double(text.count)) }
    }
  }

  private func readTable() throws {
    let candidates = Table.candidates(in: text)
    if let mapping = intake.options.mapping { return try mapping.read(tableAmong: candidates, into: intake) }
    let layouts = Format.tables.filter { $0.format == intake.options.format ?? $0.format }.map(\.layout)
    if let (table, layout) = Table.find(among: candidates, layouts: layouts, intake: intake) {
      return try table.read(as: layout, into: intake)
    }
    // A layout that was asked for by name can say which of its columns are missing.
    guard let widest = candidates.first, let format = intake.options.format, format != .csv else {
      throw Mapping.advice(fields: candidates.first?.header.names ?? [], records: nil)
    }
    try widest.read(as: layouts[0], into: intake)
  }
}
