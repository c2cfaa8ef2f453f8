import Clocks
import Documents
import Events
import Support

/// Avinor's open XML feed of Norway's airports.
enum Avinor: ReplyReader {
  static let facts = ProviderFacts(
    baseURL: "https://asrv.avinor.no", credit: ("Flight data from Avinor", "https://www.avinor.no"),
    interval: 3.minutes,
    shortestInterval: 3.minutes, lookAhead: (24.hours, 144.hours), longestLookBack: 96.hours)

  static func recognises(_ document: Node) -> Bool {
    document["airport"].has("flights") || document.has("flightStatuses") || document["flights"].has("@airport")
  }

  static func requestCount(for query: BoardQuery) -> Int { 1 }

  static func fetch(_ query: BoardQuery, in session: Session) throws {
    func hours(_ seconds: Seconds) -> String { String((seconds + .hour - 1) / .hour) }
    let request = try session.request(
      session.account.base.path.contains("XmlFeed") ? "" : "/XmlFeed/v1.0",
      [
        "airport": query.airport.code, "TimeFrom": hours(session.now - query.window.lowerBound),
        "TimeTo": hours(query.window.upperBound - session.now), "direction": query.directionLetter, "codeshare": "Y",
      ])
    guard let body = try session.changedBody(request) else { return }
    try read(XML.parse(body[...], name: session.intake.name), into: session.intake)
  }

  static func read(_ document: Node, into intake: Intake) throws {
    let board = document["airport"]
    guard board.has("flights") else {
      let root = document.members.first?.key ?? ""
      throw Failure(
        "is not Avinor's flight feed (XmlFeed), whose root is <airport>, but a document with the root \(root.quoted)")
    }
    let home = try (board["@name"].text.map(intake.airports.named) ?? intake.options.airport).orThrow(
      Failure("does not name its airport; say which with --airport"))
    try intake.records(board["flights"]["flight"]) { try add(event(from: $0, at: home, intake: intake), to: intake) }
  }

  private static func event(from row: Node, at home: Airport, intake: Intake) throws -> Event {
    var event = Event()
    event.flight = try intake.flightNumber(row["flight_id"].text)
    let side = try ["A": Side.arrival, "D": .departure][row["arr_dep"].text ?? ""].orThrow(
      Failure("arr_dep is neither A nor D"))
    let (far, stops) = (row["airport"].text?.items() ?? [], row["via_airport"].text?.items() ?? [])
    event.setRoute(side, at: home, others: (side == .departure ? stops + far : far + stops).map(intake.airports.named))
    event[side].scheduled = try intake.instant(row["schedule_time"].text, at: home).orThrow(
      Failure("\(event.name) has no schedule_time"))
    (event[side].gate, event.baggage) = (row["gate"].text, row["belt"].text)
    event.setExtra("check_in", row["check_in"].text)
    if row["delayed"].text == "Y" { event.status = .delayed }
    let revised = try intake.instant(row["status"]["@time"].text, at: home)
    switch row["status"]["@code"].text {
    case "A", "D": (event[side].actual, event.status) = (revised, side == .arrival ? .landed : .departed)
    case "E": event[side].estimated = revised
    case "C": event.status = .cancelled
    default: break
    }
    let lists = ["codeshareAirlineDesignators", "codeshareFlightNumbers", "codeshareOperationalSuffixs"].map {
      (row[$0].text ?? "").split(separator: ";", omittingEmptySubsequences: false)
    }
    let numbers = lists[1].indices.filter { !lists[1][$0].isEmpty }.map { slot in
      lists.compactMap { $0.dropFirst(slot).first }.joined()
    }
    event.codeshares = intake.flightNumbers(numbers)
    return event
  }
}
