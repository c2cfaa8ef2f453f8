import Clocks
import Documents
import Events
import Support

/// Hong Kong International Airport's open JSON feed, a day and a direction at a time.
enum HongKongAirport: ReplyReader {
  static let facts = ProviderFacts(
    baseURL: "https://www.hongkongairport.com/flightinfo-rest/rest",
    credit: ("Flight data from Airport Authority Hong Kong", "https://www.hongkongairport.com"), home: "HKG",
    interval: 5.minutes, shortestInterval: 30, lookAhead: (24.hours, 13.days), longestLookBack: 90.days)

  static func recognises(_ document: Node) -> Bool {
    document.has("problemNo")
      || (document.isList && document.items.first.map { $0.has("list") && $0.has("cargo") } == true)
  }

  static func requestCount(for query: BoardQuery) -> Int { days(in: query).count * query.sides.count }

  static func fetch(_ query: BoardQuery, in session: Session) throws {
    let path = session.account.base.path == "/" ? "/flightinfo-rest/rest/flights/past" : "/flights/past"
    for day in days(in: query) {
      for side in query.sides {
        let request = try session.request(
          path, ["date": day.description, "lang": "en", "cargo": "false", "arrival": String(side == .arrival)])
        if let document = try session.document(request) { try read(document, into: session.intake) }
      }
    }
  }

  static func read(_ document: Node, into intake: Intake) throws {
    guard document.isList, document.items.allSatisfy({ $0.has("list") }) else { throw unexpected(document) }
    for block in document.items {
      try intake.records(block["list"]) { row in
        try add(
          event(
            from: row, side: block["arrival"].isTrue ? .arrival : .departure, date: block["date"].text, intake: intake),
          to: intake)
      }
    }
  }

  private static func days(in query: BoardQuery) -> [Day] {
    Array(Moment(query.window.lowerBound, in: query.zone).day...Moment(query.window.upperBound - 1, in: query.zone).day)
  }

  private static func event(from row: Node, side: Side, date: String?, intake: Intake) throws -> Event {
    var event = Event()
    let numbers = row["flight"].items.compactMap(\.["no"].text)
    (event.flight, event.codeshares) = (
      try intake.flightNumber(numbers.first), intake.flightNumbers(Array(numbers.dropFirst()))
    )
    let home = intake.airports.named("HKG")
    let stops = row[side == .arrival ? "origin" : "destination"].items.compactMap(\.text)
    event.setRoute(side, at: home, others: stops.map(intake.airports.named))
    func moment(_ clock: String?, on date: String?) throws -> Moment {
      var order = DateOrderEvidence(order: .dmy)
      let time = try WrittenTime([date, clock].present(joinedBy: " "), evidence: &order).wallTime
      return Moment(try time.orThrow(Failure("the flight has no date and time")), in: try intake.zone(at: home))
    }
    event[side].scheduled = try moment(row["time"].text, on: date)
    (event[side].terminal, event[side].gate) = (
      row["terminal"].text.map { String($0.trimmingPrefix("T")) }, row["gate"].text
    )
    event.baggage = row["baggage"].text
    event.setExtra("check_in", row["aisle"].text)
    event.setExtra("hall", row["hall"].text)

    // Such as "Est at 13:15 (16/08/2026)", where the date is given only if it is not the block's.
    let words = row["status"].text?.lowercased().items(separatedBy: " ()") ?? []
    let revised = try words.first { $0.contains(":") }.map {
      try moment($0, on: words.first { $0.contains("/") } ?? date)
    }
    switch words.first {
    case nil: break
    case "est": event[side].estimated = revised
    case "dep", "at", "landed": (event[side].actual, event.status) = (revised, side == .arrival ? .landed : .departed)
    case "boarding" where words.last == "soon": break
    case "boarding", "final", "gate": event.status = .boarding
    case let word?: event.status = (try? Status(word: word)) ?? .unknown
    }
    return event
  }
}
