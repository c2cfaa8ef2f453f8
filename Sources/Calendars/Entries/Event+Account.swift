import Clocks
import Events
import Support

extension Event {
  /// The default description: both ends in local time, then all else that is known, then the credits.
  var account: String? {
    var text = TextBuilder(capacity: 240)
    func line(_ label: String, _ value: String?) {
      guard let value, !value.isEmpty else { return }
      if !text.isEmpty { text += "\n" }
      text.add(label, value)
    }
    if status == .boarding { text += "Boarding" }
    describe(.departure, in: &text)
    describe(.arrival, in: &text)
    line("Aircraft ", details.aircraft.map { [$0, registration].present(joinedBy: ", ") } ?? registration)
    guard hasDetails else { return text.text.nonEmpty }

    let details = details
    line("Via ", details.via.map(\.shortLabel).joined(separator: ", "))
    line(
      "",
      [details.passenger, details.seat.map { "Seat \($0)" }, details.booking.map { "Booking \($0)" }].present(
        joinedBy: " · "))
    line("Also sold as ", details.codeshares.map(\.description).joined(separator: ", "))
    line("", details.description)
    line("", details.notes)
    for (name, value) in details.extras.sorted(by: { $0.key < $1.key }) {
      let label = name.prefix(1).uppercased() + name.dropFirst().replacing("_", with: " ")
      line(label + ": ", value.moment?.shortName ?? value.text)
    }
    for credit in details.credits { line("", credit) }
    return text.text.nonEmpty
  }

  /// `Departs Thu 14 Jan 09:05 local (scheduled 08:20) · London (LHR) · Terminal 5 · Gate B32`.
  private func describe(_ side: Side, in text: inout TextBuilder) {
    let (movement, isArrival) = (self[side], side == .arrival)
    var isOpen = false
    /// Starts the line with `opening`, or goes on with `sequel`.
    func lead(_ opening: String, else sequel: String) {
      if !isOpen, !text.isEmpty { text += "\n" }
      text += isOpen ? sequel : opening
      isOpen = true
    }
    func add(_ airport: Airport) {
      guard let place = airport.city ?? airport.name else {
        text += airport.code
        return
      }
      text += place
      text.add(" (", airport.code)
      text += ")"
    }

    if let time = movement.best {
      let hasHappened = movement.actual != nil
      lead(isArrival ? (hasHappened ? "Arrived " : "Arrives ") : hasHappened ? "Departed " : "Departs ", else: "")
      describe(time, at: side, in: &text)
    }
    if isArrival, let diversion = details.diversion {
      lead("Diverted to ", else: " · diverted to ")
      add(diversion)
      text.add(" instead of ", movement.airport?.shortLabel)
    } else if let airport = movement.airport {
      lead(isArrival ? "To " : "From ", else: " · ")
      add(airport)
    }
    func add(_ label: String, _ value: String?) {
      guard let value else { return }
      lead(isArrival ? "Arrival · " : "Departure · ", else: " · ")
      text.add(label, value)
    }
    add("Terminal ", movement.terminal)
    add("Gate ", movement.gate)
    if isArrival { add("Belt ", details.baggage) }
  }

  /// `Thu 14 Jan 09:05 local (scheduled 08:20)`.
  private func describe(_ time: Moment, at side: Side, in text: inout TextBuilder) {
    let wall = time.wallTime
    text += wall.day.shortName
    guard !time.isDay else { return }
    text.add(" ", wall.clock)
    text.add(" ", time.zone.isFixed ? time.zone.name : "local")
    if let scheduled = self[side].scheduled, self[side].delay ?? 0 != 0 {
      text.add(" (scheduled ", scheduled.day == wall.day ? scheduled.wallTime.clock : scheduled.shortName)
      text += ")"
    } else if side == .arrival, let end = end?.timed, end != time {
      text += " (about \(end.wallTime.clock) after the late departure)"
    }
  }
}
