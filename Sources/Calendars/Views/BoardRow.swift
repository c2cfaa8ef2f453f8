import Clocks
import Events
import Support

/// One event as a line on an airport board: what the terminal, the page and hourly entries all show.
struct BoardRow {
  enum Tone: String {
    case plain, late, boarding, done, diverted, cancelled

    init(of event: Event, at side: Side?) {
      let isLate = event.delay(at: side).map { $0 >= Movement.lateness } ?? (event.status == .delayed)
      self =
        switch event.status {
        case .cancelled: .cancelled
        case .diverted: .diverted
        case _ where isLate: .late
        case .boarding: .boarding
        case .landed, .departed: (side ?? event.startSide) == .arrival && event.status == .departed ? .plain : .done
        default: .plain
        }
    }
  }

  /// On the calendar's clock.
  let time: String
  /// The scheduled time, if it differs.
  let was: String?
  let name: String
  /// The other end of the flight, or where anything else takes place.
  let place: String?
  /// Such as `Gate B4`.
  let facts: [String]
  let remark: String?
  let tone: Tone

  init(_ event: Event, in selection: Selection) {
    let settings = selection.settings
    let moment = event[time: settings.key]
    let side = settings.key.side ?? event.startSide
    func clock(_ moment: Moment) -> String { moment.isDay ? "all day" : moment.in(selection.zone).wallTime.clock }
    time = moment.map(clock) ?? "–"
    let scheduled = event[side].scheduled?.timed.flatMap { moment == event[side].best ? clock($0) : nil }
    was = scheduled == time ? nil : scheduled
    tone = Tone(of: event, at: side)

    let title = settings.title?.text(for: event).nonEmpty ?? event.title
    name =
      (event.isFlight && settings.title == nil ? event.flight?.description : nil) ?? title ?? event.carrier
      ?? (event.isFlight ? "Flight" : "Event")
    let far = event[side.other].airport.map { "\(side == .departure ? "to" : "from") \($0.shortLabel)" }
    place = event.isFlight ? [event[side].airport?.code, far].present(joinedBy: " ").nonEmpty : event.location
    let local = moment?.timed.flatMap {
      $0.offset == selection.zone.offset(at: $0.instant) ? nil : "\($0.wallTime.clock) local"
    }
    facts = [
      local, event.via.isEmpty ? nil : "via " + event.via.map(\.code).joined(separator: ", "),
      event[side].terminal.map { "Terminal \($0)" },
      event[side].gate.map { "Gate \($0)" }, side == .arrival ? event.baggage.map { "Belt \($0)" } : nil,
      event.passenger,
    ].compactMap(\.self)

    let progress: [Status?: String] = [
      .boarding: "Boarding", .departed: side == .arrival ? "En route" : "Departed",
      .landed: side == .arrival ? "Landed" : "Departed",
    ]
    remark = [progress[event.status], event.trouble(at: side)].present(joinedBy: " ").nonEmpty
  }
}
