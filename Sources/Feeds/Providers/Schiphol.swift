import Clocks
import Documents
import Events
import HTTP
import Support

/// Schiphol's Public Flight API version 4, through its OAuth gateway or with the older keys.
enum Schiphol: ReplyReader {
  static let facts = ProviderFacts(
    baseURL: "https://api.schiphol.nl/public/public-flights/v4",
    credit: ("Flight data from Schiphol", "https://www.schiphol.nl"),
    credentials: [["client_id", "client_secret"], ["app_id", "app_key"]], settings: ["token_url"], home: "AMS",
    interval: 10.minutes, lookAhead: (6.hours, 30.days), longestLookBack: 3.days, lookUpReach: 60.days)

  private static let olderURL = "https://api.schiphol.nl/public-flights"
  private static let tokenURL = "https://api.auth.schiphol.nl/oauth/token"
  private static let states: [String: Status] = [
    "DEL": .delayed, "TOM": .delayed, "BRD": .boarding, "GCL": .boarding, "GTD": .boarding, "DEP": .departed,
    "AIR": .departed,
    "EXP": .departed, "FIR": .departed, "LND": .landed, "FIB": .landed, "ARR": .landed, "DIV": .diverted,
    "CNX": .cancelled,
  ]

  static func recognises(_ document: Node) -> Bool {
    (document["flights"].items.first ?? document).has("flightDirection")
  }

  static func requestCount(for query: BoardQuery) -> Int { query.windows(ofAtMost: 3.days).count }

  static func fetch(_ query: BoardQuery, in session: Session) throws {
    func local(_ instant: Instant) -> String { Moment(instant, in: query.zone).wallTime.extended }
    for window in query.windows(ofAtMost: 3.days) {
      try get(
        [
          "flightDirection": query.directionLetter, "fromDateTime": local(window.lowerBound),
          "toDateTime": local(window.upperBound),
          "searchDateTimeField": "scheduleDateTime", "sort": "+scheduleTime",
        ], in: session)
    }
  }

  static func lookUp(_ query: FlightQuery, in session: Session) throws {
    // Names are padded unevenly, and whether the filter minds is not known.
    let padded =
      (query.flight.airline ?? "") + String(repeating: "0", count: max(0, 4 - query.flight.number.count))
      + query.flight.number
    let home = session.intake.airports.named("AMS").zone
    // The date is Amsterdam's, so a flight that leaves elsewhere may be listed on the day after.
    let days = query.time.zone == home ? [query.time.day] : [query.time.day, query.time.day + 1]
    let (events, rows) = (session.intake.batch.events.count, session.intake.rowCount)
    for name in [padded, query.flight.description].uniqued() {
      for day in days {
        try get(["flightName": name, "scheduleDate": day.description], in: session)
        if session.intake.batch.events[events...].contains(where: { $0.departure.scheduled != nil }) { return }
      }
      if session.intake.rowCount > rows { return }
    }
  }

  private static func get(_ query: KeyValuePairs<String, String?>, in session: Session) throws {
    let account = session.account
    let base = account.isUsualBase && account.secrets["app_key"] != nil ? try Address(olderURL) : account.base
    // The Link header can hold the credentials, so pages are counted here and its URLs are never used.
    try session.forEachPage { page in
      var request = Request("GET", try base.appending("/flights", query).appending("", ["page": String(page)]))
      request.headers = ["Accept": "application/json", "ResourceVersion": "v4"]
      let response = try authorised(request, in: session)
      guard let document = try session.document(in: response) else { return false }
      try read(document, into: session.intake)
      let count = document["flights"].items.count
      return count > 0
        && (response.headers["link"].map { $0.contains("rel=\"next\"") || $0.contains("rel=next") } ?? (count == 20))
    }
  }

  private static func authorised(_ plain: Request, in session: Session) throws -> Response {
    var request = plain
    guard session.account.secrets["app_key"] == nil else {
      request.credentials = session.account.secrets
      return try session.response(to: request)
    }
    if let token = session.token, token.expires > session.now {
      request.credentials["Authorization"] = token.value.bearer
      let response = try session.response(to: request)
      if response.status != 401 { return response }
    }
    request.credentials["Authorization"] = try newToken(in: session).bearer
    return try session.response(to: request)
  }

  private static func newToken(in session: Session) throws -> Secret {
    let account = session.account
    // With another gateway the secret goes to that host alone, unless token_url says otherwise.
    let address = try Address(
      account.settings["token_url"] ?? (account.isUsualBase ? tokenURL : "\(account.base)/oauth/token"))
    var request = Request("POST", address)
    request.headers["Content-Type"] = "application/x-www-form-urlencoded"
    request.body = Bytes(
      Address.form([
        "grant_type": "client_credentials", "client_id": account.secrets["client_id"]?.revealed,
        "client_secret": account.secrets["client_secret"]?.revealed, "audience": "https://api.schiphol.nl/public",
      ]).utf8)
    let reply = try session.document(in: session.response(to: request, isCounted: false)) ?? .null
    let token = Secret(
      try reply["access_token"].text.orThrow(Failure("\(address) gives no access token; check token_url")))
    session.token = (token, session.now + (reply["expires_in"].integer ?? 1800) * 4 / 5)
    return token
  }

  static func read(_ document: Node, into intake: Intake) throws {
    guard document["flights"].isList || recognises(document) else { throw unexpected(document) }
    try intake.records(document.has("flights") ? document["flights"] : document) { row in
      try add(event(from: row, intake: intake), operatedAs: intake.flightNumber(row["mainFlight"].text), to: intake)
    }
  }

  private static func event(from row: Node, intake: Intake) throws -> Event {
    var event = Event()
    event.flight = try intake.flightNumber(row["flightName"].text)
    let side = try ["A": Side.arrival, "D": .departure][row["flightDirection"].text ?? ""].orThrow(
      Failure("flightDirection is neither A nor D"))
    func texts(_ path: String) -> [String] { row[path: path].items.compactMap(\.text) }
    let home = intake.airports.named("AMS")
    event.setRoute(side, at: home, others: texts("route.destinations").map(intake.airports.named))
    let (estimated, actual) =
      side == .arrival
      ? ("estimatedLandingTime", "actualLandingTime") : ("publicEstimatedOffBlockTime", "actualOffBlockTime")
    event[side].scheduled = try intake.instant(row["scheduleDateTime"].text, at: home)
    (event[side].estimated, event[side].actual) = (
      try intake.instant(row[estimated].text, at: home), try intake.instant(row[actual].text, at: home)
    )
    (event[side].terminal, event[side].gate) = (row["terminal"].text, row["gate"].text)
    event.codeshares = intake.flightNumbers(texts("codeshares.codeshares")).filter { $0 != event.flight }
    event.baggage = texts("baggageClaim.belts").joined(separator: ", ").nonEmpty
    (event.aircraft, event.registration) = (row["aircraftType"]["iataSub"].text, row["aircraftRegistration"].text)
    event.status = texts("publicFlightState.flightStates").compactMap { states[$0] }.max()
    return event
  }
}
