import Clocks
import Documents
import Events
import Support

/// AirLabs version 9. Its replies echo the key and the caller's address, so only `response` is ever read.
enum AirLabs: ReplyReader {
  static let facts = ProviderFacts(
    baseURL: "https://airlabs.co/api/v9", credit: ("Flight data from AirLabs", "https://airlabs.co"),
    credentials: [["api_key"]], charges: true, interval: 15.minutes, lookAhead: (10.hours, 10.hours),
    lookUpReach: 10.hours)

  /// The most that the free plan returns at once.
  private static let pageSize = 50

  static func recognises(_ document: Node) -> Bool {
    let row = (document.has("response") ? document["response"] : document).items.first
    return row?.has("dep_time_utc") == true || row?.has("dep_time_ts") == true
      || document["terms"].text?.contains("AirLabs") == true
  }

  static func fetch(_ query: BoardQuery, in session: Session) throws {
    for side in query.sides {
      var (offset, seen) = (0, Set<String>())
      try session.forEachPage { _ in
        let request = try session.request(
          "/schedules",
          [
            "api_key": session.account.key.revealed, "\(side.rawValue.prefix(3))_\(query.codeKind)": query.airport.code,
            "offset": offset == 0 ? nil : String(offset),
          ])
        guard let document = try session.document(request) else { return false }
        try read(checked(document), into: session.intake)
        let rows = document["response"].items
        offset += rows.count
        // Older replies do not say whether there is more, and a server that ignores the offset repeats itself.
        let isNew =
          rows.count {
            seen.insert([$0["flight_icao"].text, $0["flight_iata"].text, $0["dep_time"].text].present(joinedBy: " "))
              .inserted
          } > 0
        guard document["request"].has("has_more") else { return isNew && rows.count >= pageSize }
        guard isNew || !document["request"]["has_more"].isTrue else {
          throw Failure("the reply has more rows, but paging does not reach them")
        }
        return document["request"]["has_more"].isTrue
      }
    }
  }

  /// It gives the nearest operation, whatever date was wanted.
  static func lookUp(_ query: FlightQuery, in session: Session) throws {
    let name = query.flight.airline?.count == 3 ? "flight_icao" : "flight_iata"
    let request = try session.request(
      "/flight", ["api_key": session.account.key.revealed, name: query.flight.description])
    let response = try session.response(to: request)
    guard (try? JSON.parse(response.body[...], name: "").first)?["error"]["code"].text != "not_found",
      let document = try session.document(in: response)
    else { return }
    try read(checked(document), into: session.intake)
  }

  private static func checked(_ document: Node) throws -> Node {
    if let code = document["error"]["code"].text, ["unknown_api_key", "expired_api_key"].contains(code) {
      throw Denial(code)
    }
    guard document.has("response") else { throw unexpected(document) }
    return document
  }

  static func read(_ document: Node, into intake: Intake) throws {
    guard document["error"].isNull, document.has("response") || recognises(document) else { throw unexpected(document) }
    try intake.records(document.has("response") ? document["response"] : document) { row in
      var event = Event()
      event.flight = try intake.flightNumber(row["flight_iata"].text ?? row["flight_icao"].text)
      event.status = row["status"].text.map { (try? Status(word: $0)) ?? .unknown }
      (event.aircraft, event.registration, event.baggage) = (
        row["aircraft_icao"].text, row["reg_number"].text, row["arr_baggage"].text
      )
      for side in Side.allCases {
        func value(_ name: String) -> String? { row["\(side.rawValue.prefix(3))_\(name)"].text }
        let airport = intake.airport(codes: [value("iata"), value("icao")], name: value("name"))
        func time(_ name: String) throws -> Moment? {
          if let text = value(name + "_utc").map({ $0 + "Z" }) ?? value(name + "_ts") {
            return try intake.instant(text, at: airport)
          }
          return try intake.written(value(name))?.wallTime.map { intake.moment($0, in: try intake.zone(at: airport)) }
        }
        (event[side].airport, event[side].terminal, event[side].gate) = (airport, value("terminal"), value("gate"))
        (event[side].scheduled, event[side].estimated, event[side].actual) = (
          try time("time"), try time("estimated"), try time("actual")
        )
      }
      try add(event, operatedAs: intake.flightNumber(row["cs_flight_iata"].text), to: intake)
    }
  }
}
