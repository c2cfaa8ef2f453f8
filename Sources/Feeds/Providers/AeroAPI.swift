import Clocks
import Documents
import Events
import HTTP
import Support

/// FlightAware AeroAPI version 4.
enum AeroAPI: ReplyReader {
  static let facts = ProviderFacts(
    baseURL: "https://aeroapi.flightaware.com/aeroapi",
    credit: ("Flight data from FlightAware", "https://www.flightaware.com"),
    credentials: [["api_key"]], charges: true, interval: 15.minutes, spacing: 6, lookAhead: (6.hours, 21.days),
    longestLookBack: 9.days, lookUpReach: 360.days)

  private static let lists = [
    "flights", "scheduled", "scheduled_departures", "scheduled_arrivals", "departures", "arrivals",
  ]
  /// Live data reaches two days ahead by FlightAware's clock, which ours may lead a little.
  private static let liveReach = 2.days - 5.minutes

  static func recognises(_ document: Node) -> Bool {
    document.has("num_pages") || lists.contains { document[$0].items.first?.has("ident") == true }
  }

  static func requestCount(for query: BoardQuery) -> Int { query.sides.count * (query.window.count > 2.days ? 3 : 2) }

  static func fetch(_ query: BoardQuery, in session: Session) throws {
    let (start, liveEnd) = (query.window.lowerBound, min(query.window.upperBound, session.now + liveReach))
    let code = query.airport.code
    for side in query.sides {
      // A flight moves from the first list to the second, so this order cannot miss one.
      for (kind, end) in [("scheduled_\(side.rawValue)s", liveEnd), ("\(side.rawValue)s", session.now + .minute)] {
        let path = "/airports/\(code.percentEncoded)/flights/\(kind)"
        try get(path, ["type": "Airline", "start": start.utcText, "end": end.utcText], in: session)
      }
      guard liveEnd < query.window.upperBound else { continue }
      try get(
        "/schedules/\(liveEnd.utcText)/\(query.window.upperBound.utcText)",
        [side == .departure ? "origin" : "destination": code, "include_codeshares": "false"], in: session)
    }
  }

  static func lookUp(_ query: FlightQuery, in session: Session) throws {
    // The window tests the departure, and leaves room for a retime.
    let start = query.span.lowerBound - (query.side == .arrival ? 24.hours : 12.hours)
    let end = query.span.upperBound + 12.hours
    let airline = query.flight.airline.map { session.intake.airlines[$0]?.icao ?? $0 } ?? ""
    if query.span.upperBound < session.now + liveReach {
      let (start, end) = (max(start, session.now - 10.days + .hour), min(end, session.now + liveReach))
      guard start < end else { return }
      let ident = airline + query.flight.number
      try get(
        "/flights/\(ident)", ["ident_type": "designator", "start": start.utcText, "end": end.utcText], in: session)
    } else {
      try get(
        "/schedules/\(Moment(start, in: .utc).day)/\(Moment(end, in: .utc).day + 1)",
        ["airline": airline, "flight_number": query.flight.number.filter(\.isNumber), "include_codeshares": "true"],
        in: session)
    }
  }

  private static func get(_ path: String, _ query: KeyValuePairs<String, String?>, in session: Session) throws {
    var (request, seen) = (try session.request(path, query), Set<String>())
    // The two rows of a diversion can fall on different pages, so the pages are read together.
    var rows: [Node] = []
    let outcome = Result {
      try session.forEachPage { _ in
        request.credentials["x-apikey"] = session.account.key
        guard let document = try session.document(request) else { return false }
        rows += try Self.rows(in: document)
        guard let next = document["links"]["next"].text else { return false }
        guard next.hasPrefix("/"), seen.insert(next).inserted else {
          throw Failure("the link to the next page leads nowhere new")
        }
        request = try session.request(next)
        return true
      }
    }
    try read(rows: rows, into: session.intake)
    try outcome.get()
  }

  static func read(_ document: Node, into intake: Intake) throws { try read(rows: rows(in: document), into: intake) }

  private static func rows(in document: Node) throws -> [Node] {
    guard lists.contains(where: document.has) else { throw unexpected(document) }
    return lists.flatMap { document[$0].items }
  }

  /// A diversion is two rows with one id. The one that landed, else the one not flagged, tells where the flight went.
  private static func read(rows: [Node], into intake: Intake) throws {
    func rank(_ row: Node) -> Int {
      (row["actual_on"].isNull && row["actual_in"].isNull ? 0 : 4) + (row["scheduled_in"].isNull ? 2 : 0)
        + (row["diverted"].isTrue ? 0 : 1)
    }
    let byID = Dictionary(grouping: rows, by: \.["fa_flight_id"].text)
    try intake.records(Node(.list(rows))) { row in
      let twins = row["fa_flight_id"].text.flatMap { byID[$0] }?.sorted { rank($0) < rank($1) } ?? []
      guard twins.contains(where: \.["diverted"].isTrue), let planned = twins.first, let flown = twins.last,
        planned["destination"]["code"].text != flown["destination"]["code"].text
      else {
        let operating = try intake.flightNumber(row["actual_ident_iata"].text ?? row["actual_ident"].text)
        return try add(event(from: row, intake: intake), operatedAs: operating, to: intake)
      }
      var event = try event(from: planned, intake: intake)
      let landing = try Self.event(from: flown, intake: intake).arrival
      (event.status, event.diversion) = (.diverted, landing.airport)
      (event.arrival.estimated, event.arrival.actual) = (landing.estimated, landing.actual)
      try add(event, to: intake)
    }
  }

  private static func event(from row: Node, intake: Intake) throws -> Event {
    var event = Event()
    event.flight = try intake.flightNumber(row["ident_iata"].text ?? row["ident"].text)
    let others = row["codeshares_iata"].items.isEmpty ? row["codeshares"] : row["codeshares_iata"]
    event.codeshares = intake.flightNumbers(others.items.compactMap(\.text)).uniqued().filter { $0 != event.flight }
    (event.aircraft, event.registration, event.baggage) = (
      row["aircraft_type"].text, row["registration"].text, row["baggage_claim"].text
    )
    for (side, end, gate, runway) in [(Side.departure, "origin", "out", "off"), (.arrival, "destination", "in", "on")] {
      let place = row[end]
      let airport = intake.airport(
        codes: [place["code_iata"].text ?? row[end + "_iata"].text, place["code"].text ?? place.text],
        name: place["name"].text,
        zone: place["timezone"].text)
      func time(_ kind: String, _ point: String) throws -> Moment? {
        try intake.instant(row["\(kind)_\(point)"].text, at: airport)
      }
      (event[side].airport, event[side].terminal, event[side].gate) = (
        airport, row["terminal_" + end].text, row["gate_" + end].text
      )
      // Tickets show gate times. Runway times stand in only where there is no gate time, lest taxiing look like a delay.
      let point = row["scheduled_" + gate].isNull ? runway : gate
      (event[side].scheduled, event[side].estimated) = (try time("scheduled", point), try time("estimated", point))
      event[side].actual =
        try time("actual", gate) ?? (point == runway || event[side].estimated == nil ? time("actual", runway) : nil)
      if !row["actual_" + runway].isNull { event.status = side == .departure ? .departed : .landed }
    }
    if row["cancelled"].isTrue, event.status == nil, event.departure.actual == nil { event.status = .cancelled }
    if row["diverted"].isTrue { event.status = .diverted }
    return event
  }
}
