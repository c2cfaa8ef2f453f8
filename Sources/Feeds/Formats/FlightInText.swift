import Events
import ICalendar
import Support

/// Finds the flight in the summary and description of a calendar entry that TripIt or an airline wrote.
struct FlightInText {
  private let occurrence: Occurrence
  private let intake: Intake
  private let lines: [String]

  init(_ occurrence: Occurrence, intake: Intake) {
    (self.occurrence, self.intake) = (occurrence, intake)
    lines = occurrence.description?.items(separatedBy: "\n") ?? []
  }

  /// With no times; nil for a train, a hotel or anything else.
  var flight: Event? {
    guard occurrence.uid?.hasSuffix("@tripit.com") == true else {
      return labelledFlight.flatMap { isSummarised($0) ? $0 : nil }
    }
    return lines.contains { $0.hasPrefix("[Flight]") } ? tripItFlight : nil
  }

  /// A pick-up or a meeting can name a flight in its description, and its times are not the flight's.
  private func isSummarised(_ flight: Event) -> Bool {
    guard let summary = occurrence.summary?.squashed else { return true }
    let signs = ["flight", "flug", flight.flight?.description, flight.arrival.airport?.code]
    return signs.contains { $0.map { summary.contains($0.lowercased()) } == true }
  }

  /// From a summary such as `FR6334 PSA to GRO`, and lines that end like `Terminal 2, Gate B4`.
  private var tripItFlight: Event? {
    let words = occurrence.summary?.items(separatedBy: " ") ?? []
    guard words.count >= 4, words[words.count - 2] == "to",
      let number = FlightNumber(words.dropLast(3).joined(), airlines: intake.airlines), number.airline != nil
    else { return nil }
    var event = Event()
    event.flight = number
    event.departure.airport = intake.airports.named(words[words.count - 3])
    event.arrival.airport = intake.airports.named(words[words.count - 1])
    var side = Side.departure
    for line in lines {
      if line.hasPrefix("Arrive ") { side = .arrival }
      for part in line.items() {
        if part.hasPrefix("Terminal ") { event[side].terminal = String(part.dropFirst(9)) }
        if part.hasPrefix("Gate ") { event[side].gate = String(part.dropFirst(5)) }
      }
    }
    return event
  }

  /// From lines such as `Flight number: LH 123` and `From: Frankfurt (FRA)`, in English or German.
  private var labelledFlight: Event? {
    var (event, side) = (Event(), Side.departure)
    for case (let label, let rest)? in lines.map({ $0.cut(at: ":") }) {
      let value = rest.trimmed
      switch label.squashed {
      case "train", "zug", "trainnumber", "zugnummer", "bus": return nil
      case "flightnumber", "flightno", "flight", "flugnr", "flugnummer", "flug":
        event.flight = event.flight ?? FlightNumber(value, airlines: intake.airlines)
      case "bookingreference", "bookingcode", "booking", "confirmation", "pnr", "buchungscode", "buchungsreferenz":
        event.booking = value.nonEmpty
      case "seat", "sitzplatz", "sitz": event.seat = value.nonEmpty
      case "passenger", "passagier", "fluggast": event.passenger = value.nonEmpty
      case "from", "von": setAirport(value, in: &event.departure)
      case "at", "to", "nach", "in":
        side = .arrival
        setAirport(value, in: &event.arrival)
      // The label is sometimes followed by a sentence of advice.
      case "terminal" where value.count <= 6: event[side].terminal = value.nonEmpty
      default: break
      }
    }
    return event.flight?.airline != nil && event.departure.airport != nil && event.arrival.airport != nil ? event : nil
  }

  private func setAirport(_ text: String, in movement: inout Movement) {
    guard movement.airport == nil, !text.isEmpty else { return }
    let parts = text.split(separator: " TERMINAL ").map(String.init)
    movement.airport =
      intake.airports.find(parts[0]) ?? intake.airports.described(by: parts[0]) ?? intake.airports.named(parts[0])
    if parts.count == 2 { movement.terminal = parts[1] }
  }
}
