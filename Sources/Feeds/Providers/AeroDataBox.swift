import Clocks
import Documents
import Events
import HTTP
import Support

/// AeroDataBox, through RapidAPI or API.Market.
package enum AeroDataBox: ReplyReader {
  package static let marketURL = "https://prod.api.market/api/v1/aedbx/aerodatabox"
  package static let facts = ProviderFacts(
    baseURL: "https://aerodatabox.p.rapidapi.com", credit: ("Flight data from AeroDataBox", "https://aerodatabox.com"),
    credentials: [["api_key"]], settings: ["gateway"], charges: true, interval: 15.minutes, spacing: 1,
    lookAhead: (11.hours, 14.days), lookUpReach: 180.days)

  private static let statuses: [String: Status] = [
    "Unknown": .unknown, "Expected": .scheduled, "CheckIn": .scheduled, "Boarding": .boarding, "GateClosed": .boarding,
    "Delayed": .delayed, "Departed": .departed, "EnRoute": .departed, "Approaching": .departed, "Arrived": .landed,
    "Canceled": .cancelled, "Diverted": .diverted,
  ]

  package static func recognises(_ document: Node) -> Bool {
    let rows = document.isList ? document.items : document["departures"].items + document["arrivals"].items
    guard let row = rows.first else {
      return !document.has("num_pages") && (document["departures"].isList || document["arrivals"].isList)
    }
    return row.has("number")
      && (row.has("codeshareStatus") || row["departure"].has("scheduledTime") || row.has("movement"))
  }

  package static func requestCount(for query: BoardQuery) -> Int { query.windows(ofAtMost: 12.hours).count }

  package static func fetch(_ query: BoardQuery, in session: Session) throws {
    func local(_ instant: Instant) -> String { String(Moment(instant, in: query.zone).wallTime.extended.dropLast(3)) }
    let direction = query.sides.count > 1 ? "Both" : query.sides == [.arrival] ? "Arrival" : "Departure"
    for window in query.windows(ofAtMost: 12.hours) {
      try get(
        "/flights/airports/\(query.codeKind)/\(query.airport.code.percentEncoded)/\(local(window.lowerBound))/\(local(window.upperBound))",
        [
          "direction": direction, "withLeg": "true", "withCancelled": "true", "withCodeshared": "true",
          "withCargo": "false", "withPrivate": "false",
        ], in: session)
    }
  }

  package static func lookUp(_ query: FlightQuery, in session: Session) throws {
    let role = query.side == .departure ? "Departure" : "Arrival"
    let (intake, first) = (session.intake, session.intake.batch.events.count)
    // A flight that has vanished from its day may have been retimed across the nearer midnight.
    let days = query.known.map { [$0.day, $0.day + ($0.wallTime.time.hour < 12 ? -1 : 1)] } ?? [query.time.day]
    for day in days where intake.batch.events.count == first {
      try get("/flights/number/\(query.flight)/\(day)", ["dateLocalRole": role], in: session)
    }
    // Asked for a codeshare, it may answer with the operating flight, which names no other number.
    for index in intake.batch.events.indices[first...] where intake.batch.events[index].flight != query.flight {
      intake.batch.events[index].codeshares.append(query.flight)
    }
  }

  private static func get(_ path: String, _ query: KeyValuePairs<String, String?>, in session: Session) throws {
    var request = try session.request(path, query)
    let account = session.account
    if account.settings["gateway"].map({ $0 != "rapidapi" })
      ?? (account.base.host + account.base.path).contains(/api\.market|aedbx/)
    {
      request.credentials["x-api-market-key"] = account.key
    } else {
      request.credentials = ["X-RapidAPI-Key": account.key, "X-RapidAPI-Host": Secret("aerodatabox.p.rapidapi.com")]
    }
    if let document = try session.document(request) { try read(document, into: session.intake) }
  }

  static func read(_ document: Node, into intake: Intake) throws {
    guard document.isList || document.has("departures") || document.has("arrivals") else { throw unexpected(document) }
    let boards: [(Side?, Node)] =
      document.isList ? [(nil, document)] : Side.allCases.map { ($0, document[$0.rawValue + "s"]) }
    for (side, rows) in boards {
      if let side, intake.options.airport == nil, rows.items.contains(where: { $0[side.rawValue]["airport"].isNull }) {
        throw Failure("is a board that does not name its own airport; say which with --airport (airport in a feed)")
      }
      // A codeshare has no pointer to its operator, but leaves from and for the same place at the same time.
      func slot(_ row: Node) -> String {
        let (own, far) = ends(of: row, at: side ?? .departure)
        return [own[path: "scheduledTime.utc"].text, far["airport"]["iata"].text ?? far["airport"]["name"].text]
          .present(joinedBy: " ")
      }
      let operators = Dictionary(grouping: rows.items.filter { $0["codeshareStatus"].text == "IsOperator" }, by: slot)
      try intake.records(rows) { row in
        let event = try event(from: row, boardSide: side, intake: intake)
        let candidates = row["codeshareStatus"].text == "IsCodeshared" ? operators[slot(row)] ?? [] : []
        try add(event, operatedAs: operatingNumber(of: row, among: candidates, intake: intake), to: intake)
      }
    }
  }

  /// Where two flights share a time and a route, the aircraft or the gate tells them apart; otherwise it stays unfolded.
  private static func operatingNumber(of row: Node, among candidates: [Node], intake: Intake) -> FlightNumber? {
    let narrowed = ["", "aircraft.reg", "callSign", "departure.gate", "aircraft.model"].lazy.map { path in
      let alike = candidates.filter {
        path.isEmpty || (row[path: path].text != nil && $0[path: path].text == row[path: path].text)
      }
      return intake.flightNumbers(alike.compactMap(\.["number"].text)).uniqued()
    }
    return narrowed.first { $0.count == 1 }?.first
  }

  /// Without `withLeg`, one `movement` holds this airport's times and the other end's name.
  private static func ends(of row: Node, at side: Side) -> (own: Node, far: Node) {
    guard row.has("movement") else { return (row[side.rawValue], row[side.other.rawValue]) }
    let members = row["movement"].members
    return (Node(.map(members.filter { $0.key != "airport" })), Node(.map(members.filter { $0.key == "airport" })))
  }

  private static func event(from row: Node, boardSide: Side?, intake: Intake) throws -> Event {
    var event = Event()
    event.flight = try intake.flightNumber(row["number"].text)
    let status = statuses[row["status"].text ?? ""] ?? .unknown
    if row["status"].text == "CanceledUncertain" { event.notes = "This flight may be cancelled; ask the airline." }
    (event.status, event.aircraft, event.registration) = (
      status, row["aircraft"]["model"].text, row["aircraft"]["reg"].text
    )
    for side in Side.allCases {
      let (own, far) = ends(of: row, at: boardSide ?? side)
      let end = boardSide ?? side == side ? own : far
      let place = end["airport"]
      let named = intake.airport(
        codes: [place["iata"].text, place["icao"].text], name: place["name"].text, zone: place["timeZone"].text)
      let airport = named ?? (side == boardSide ? intake.options.airport : nil)
      func time(_ name: String, old: String) throws -> Moment? {
        try intake.instant(end[name]["local"].text ?? end[name]["utc"].text ?? end[old + "Utc"].text, at: airport)
      }
      (event[side].airport, event[side].terminal, event[side].gate) = (airport, end["terminal"].text, end["gate"].text)
      event[side].scheduled = try time("scheduledTime", old: "scheduledTime")
      // One field is the estimate until the status says that it has happened.
      let revised = try time("revisedTime", old: "actualTime")
      if status == .landed || (side == .departure && [.departed, .diverted].contains(status)) {
        event[side].actual = try revised ?? time("runwayTime", old: "runwayTime")
      } else {
        event[side].estimated = revised
      }
      if side == .arrival {
        event.baggage = end["baggageBelt"].text
      } else {
        event.setExtra("check_in", end["checkInDesk"].text)
      }
    }
    return event
  }
}
