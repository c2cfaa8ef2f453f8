import Clocks
import Events
import ICalendar
import Support

/// One event as a calendar entry, under the span and moment layouts.
extension CalendarSettings {
  func entry(for event: Event, stamp: Instant) -> Entry {
    let (start, end) = times(of: event)
    var entry = Entry(start: start, end: end, summary: title(for: event, template: title))
    let details = event.details
    entry.description =
      description.map { ([$0.text(for: event)] + details.credits).present(joinedBy: "\n") }?.nonEmpty
      ?? (description == nil ? event.account : nil)
    if let location = details.location { entry.location = location } else { place(&entry, at: airport(of: event)) }
    (entry.url, entry.categories) = (details.url, details.categories)
    if event.status == .cancelled {
      (entry.isFree, entry.isCancelled) = (true, cancellations == .status)
    } else if (start.isDay ? end : start).instant >= stamp {
      entry.alarms = details.alarms.isEmpty ? alarms : (details.alarms + alarms).uniqued()
    } else if !event.isFlight {
      entry.alarms = details.alarms
    }
    if !isWhollyShown(event, by: entry) { entry.data = event.packed(where: carries, entryStart: start) }
    return entry
  }

  func title(for event: Event, template: Template?) -> String {
    let own = template?.text(for: event).nonEmpty ?? event.details.title
    guard let own else {
      return event.isFlight ? event.headline(for: key.side) : [event.trouble(), "Event"].present(joinedBy: " ")
    }
    // A template decides for itself how to show a delay, but a cancellation is never left unsaid.
    let trouble = template == nil || event.status == .cancelled ? event.trouble(at: key.side) : nil
    return trouble.flatMap { own.hasPrefix($0) ? nil : "\($0) \(own)" } ?? own
  }

  /// The airport that the key points at.
  func airport(of event: Event) -> Airport? {
    let side = key.side ?? event.startSide
    return (side == .arrival && event.status == .diverted ? event.details.diversion : nil) ?? event[side].airport
  }

  func place(_ entry: inout Entry, at airport: Airport?) {
    guard !hidden.paths.contains(.field(.location)) else { return }
    entry.location = airport?.label
    entry.position = airport?.position.map { Entry.Position(latitude: $0.latitude, longitude: $0.longitude) }
  }

  /// For an event that has the key's time.
  func times(of event: Event) -> (start: Moment, end: Moment) {
    let keyTime = event[time: key] ?? Moment(0, in: .utc)
    let (start, end) =
      layout == .span ? (event.start ?? keyTime, event.end) : (keyTime.isDay ? keyTime : keyTime + offset, nil)
    if start.isDay { return (start, Moment(day: max(start.day, end?.day ?? start.day) + 1, in: start.zone)) }
    return (start, end?.timed.flatMap { $0.instant > start.instant ? $0 : nil } ?? start + length)
  }

  /// Whoever writes their own description has chosen what readers see, so only the flight itself is carried.
  private func carries(_ path: Path) -> Bool {
    guard description != nil else { return true }
    switch path {
    case .movement(_, let part): return part != .gate && part != .terminal
    case .field(let field):
      return [.flight, .status, .start, .end].contains(field) || (field == .title && title == nil)
    case .extra: return false
    }
  }

  /// Whether the entry's standard properties already say all there is to say.
  private func isWhollyShown(_ event: Event, by entry: Entry) -> Bool {
    guard !event.isFlight, layout == .span, entry.summary == event.title,
      entry.description == event.details.description,
      let end = event.end, end.isDay == entry.end.isDay, end.isDay ? end.day + 1 == entry.end.day : end == entry.end
    else { return false }
    let standard = [.uid, .title, .start, .end, .description, .location, .url, .categories, .alarms].map(Path.field)
    return event.storedValues.allSatisfy { standard.contains($0.path) }
  }
}

extension Event {
  /// The default description: both ends in local time, then all else that is known, then the credits.
  fileprivate var account: String? {
    var text = ""
    text.reserveCapacity(200)
    func add(_ line: String?) {
      guard let line, !line.isEmpty else { return }
      if !text.isEmpty { text += "\n" }
      text += line
    }
    func labelled(_ label: String, _ value: String?) -> String? { value?.nonEmpty.map { "\(label) \($0)" } }
    if status == .boarding { add("Boarding") }
    add(line(for: .departure))
    add(line(for: .arrival))
    add(labelled("Aircraft", [details.aircraft, registration].present(joinedBy: ", ")))
    guard hasDetails else { return text.nonEmpty }
    let details = details
    add(labelled("Via", details.via.map(\.shortLabel).joined(separator: ", ")))
    add(
      [details.passenger, labelled("Seat", details.seat), labelled("Booking", details.booking)].present(joinedBy: " · ")
    )
    add(labelled("Also sold as", details.codeshares.map(\.description).joined(separator: ", ")))
    add(details.description)
    add(details.notes)
    for (name, value) in details.extras.sorted(by: { $0.key < $1.key }) {
      add(
        "\(name.prefix(1).uppercased())\(name.dropFirst().replacing("_", with: " ")): \(value.moment?.shortName ?? value.text)"
      )
    }
    details.credits.forEach(add)
    return text.nonEmpty
  }

  /// `Departs Thu 14 Jan 09:05 local (scheduled 08:20) · London (LHR) · Terminal 5 · Gate B32`.
  private func line(for side: Side) -> String? {
    let movement = self[side]
    var line = ""
    line.reserveCapacity(100)
    func add(_ label: String, _ value: String?) {
      guard let value else { return }
      line += label
      line += value
    }
    if let time = movement.best {
      let verb =
        side == .departure
        ? (movement.actual == nil ? "Departs " : "Departed ") : movement.actual == nil ? "Arrives " : "Arrived "
      add(verb, time.shortName)
      if !time.isDay { add(" ", time.zone.isFixed ? time.zone.name : "local") }
      if let scheduled = movement.scheduled, movement.delay ?? 0 != 0 {
        add(" (scheduled ", scheduled.day == time.day ? scheduled.wallTime.clock : scheduled.shortName)
        line += ")"
      } else if side == .arrival, let end = end?.timed, end != time {
        line += " (about \(end.wallTime.clock) after the late departure)"
      }
    }
    if side == .arrival, let diversion = details.diversion {
      add(line.isEmpty ? "Diverted to " : " · diverted to ", diversion.shortLabel)
      add(" instead of ", movement.airport?.shortLabel)
    } else {
      add(line.isEmpty ? (side == .departure ? "From " : "To ") : " · ", movement.airport?.shortLabel)
    }
    add(" · Terminal ", movement.terminal)
    add(" · Gate ", movement.gate)
    if side == .arrival { add(" · Belt ", details.baggage) }
    return line.hasPrefix(" ") ? side.rawValue.prefix(1).uppercased() + side.rawValue.dropFirst() + line : line.nonEmpty
  }
}
