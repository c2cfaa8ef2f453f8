import Clocks
import Documents
import Events
import Support

/// aviationstack's `/v1/flights`, which has no window: it lists about a day around now.
enum Aviationstack: ReplyReader {
  static let facts = ProviderFacts(
    baseURL: "https://api.aviationstack.com/v1",
    credit: ("Flight data from aviationstack", "https://aviationstack.com"),
    credentials: [["api_key"]], charges: true, interval: 30.minutes, lookAhead: (12.hours, 24.hours),
    lookUpReach: 24.hours)

  private static let denials = [
    "invalid_access_key", "missing_access_key", "inactive_user", "function_access_restricted",
    "https_access_restricted",
  ]

  static func recognises(_ document: Node) -> Bool {
    document.has("pagination") && document["pagination"].has("offset") && document.has("data")
  }

  static func fetch(_ query: BoardQuery, in session: Session) throws {
    for side in query.sides { try get("\(side.rawValue.prefix(3))_\(query.codeKind)", query.airport.code, in: session) }
  }

  /// `flight_date` is for paid plans only, so the right day is picked from the reply.
  static func lookUp(_ query: FlightQuery, in session: Session) throws {
    try get(query.flight.airline?.count == 3 ? "flight_icao" : "flight_iata", query.flight.description, in: session)
  }

  private static func get(_ name: String, _ value: String, in session: Session) throws {
    var offset = 0
    try session.forEachPage { _ in
      let request = try session.request(
        session.account.base.path == "/" ? "/v1/flights" : "/flights",
        ["access_key": session.account.key.revealed, name: value, "limit": "100", "offset": String(offset)])
      guard let document = try session.document(request) else { return false }
      if let code = document["error"]["code"].text, denials.contains(code) { throw Denial(code) }
      try read(document, into: session.intake)
      let (count, total) = (document["data"].items.count, document["pagination"]["total"].integer ?? 0)
      offset += count
      guard count > 0 || offset >= total else { throw Failure("the reply ends after \(offset) of \(total) flights") }
      return offset < total
    }
  }

  static func read(_ document: Node, into intake: Intake) throws {
    guard document["error"].isNull, document["data"].isList else { throw unexpected(document) }
    try intake.records(document["data"]) { row in
      let (flight, shared) = (row["flight"], row["flight"]["codeshared"])
      var event = Event()
      event.flight = try intake.flightNumber(
        flight["iata"].text ?? flight["icao"].text ?? flight["number"].text, airline: row["airline"]["iata"].text)
      if event.flight?.airline == nil { event.carrier = row["airline"]["iata"].text }
      event.status = row["flight_status"].text.map { (try? Status(word: $0)) ?? .unknown }
      (event.aircraft, event.registration) = (row["aircraft"]["iata"].text, row["aircraft"]["registration"].text)
      event.baggage = row["arrival"]["baggage"].text
      for side in Side.allCases { event[side] = try movement(row[side.rawValue], intake: intake) }
      try add(
        event, operatedAs: intake.flightNumber(shared["flight_iata"].text ?? shared["flight_icao"].text), to: intake)
    }
  }

  private static func movement(_ end: Node, intake: Intake) throws -> Movement {
    let airport = intake.airport(
      codes: [end["iata"].text, end["icao"].text], name: end["airport"].text, zone: end["timezone"].text)
    // Every time is local, though labelled +00:00.
    func time(_ name: String) throws -> Moment? {
      guard let wall = try intake.written(end[name].text)?.wallTime else { return nil }
      let zone = try end["timezone"].text.flatMap(Zone.init(named:)) ?? intake.zone(at: airport)
      return intake.moment(wall, in: zone).in(airport?.zone ?? zone)
    }
    var movement = Movement(airport: airport)
    (movement.terminal, movement.gate) = (end["terminal"].text, end["gate"].text)
    (movement.scheduled, movement.estimated, movement.actual) = (
      try time("scheduled"), try time("estimated"), try time("actual")
    )
    // The estimate often only repeats the schedule while `delay` has the news.
    if movement.estimated ?? movement.scheduled == movement.scheduled {
      let delay = end["delay"].integer.flatMap { (1..<100_000).contains($0) && movement.actual == nil ? $0 : nil }
      movement.estimated = delay.flatMap { delay in movement.scheduled.map { $0 + delay.minutes } }
    }
    return movement
  }
}
