import Events
import Support

/// What the headers of the own CSV, and the keys of the own JSON, may be called.
enum OwnColumns {
  static func slot(named name: String) -> Draft.Slot? {
    Path(name: name.trimmed).map(Draft.Slot.path) ?? slots[name.squashed]
  }

  static func isTime(_ slot: Draft.Slot) -> Bool {
    if case .path(let path) = slot { path.kind ?? .time == .time } else { slot == .date }
  }

  /// Passes over a column that means nothing here, unless it is so near a path that a time or airport would be lost.
  static func passOver(_ name: String, present: Set<Draft.Slot>, intake: Intake, line: Int?) throws {
    let vital = ["departure", "arrival", "flight", "start", "destination", "origin"]
    let paths = Path.all.map(\.description).filter { name.contains(".") ? $0.contains(".") : vital.contains($0) }
    let meant = (paths + vital).first {
      name.count > 4 && name.squashed.editDistance(to: $0.squashed) <= ($0.count > 8 ? 2 : 1)
    }
    if let meant, let slot = slot(named: meant), !present.contains(slot) {
      throw Failure("unknown column \(name.quoted); did you mean \(meant)? If not, rename it to extra.NAME")
    }
    intake.warn(
      "the column \(name.quoted) is not a key path and is not read; call it extra.NAME to keep it", line: line)
  }

  private static let slots: [String: Draft.Slot] = {
    var slots = Dictionary(uniqueKeysWithValues: Draft.Slot.helpers.map { ($0.squashed, $1) })
    func add(_ slot: Draft.Slot, _ names: String) { for name in names.items(separatedBy: " ") { slots[name] = slot } }
    for path in Path.all { slots[path.description.squashed] = .path(path) }
    add(.date, "day flightdate departuredate depdate startdate traveldate")
    add(.endDate, "arrivaldate arrdate")
    add(.zone, "timezone tz")
    add(.repeats, "repeats")
    add(.operatedAs, "operatingflight")
    let fields: [Path.Field: String] = [
      .flight: "flightnumber flightno flightnr flightnum flt number", .airline: "carrier",
      .title: "summary subject event",
      .start: "starttime starts begin time", .end: "endtime ends finish", .codeshares: "codeshare",
      .notes: "note comment comments remarks", .booking: "pnr confirmation reference bookingref bookingreference",
      .baggage: "baggage belt", .registration: "reg tail tailnumber", .aircraft: "plane aircrafttype",
      .seat: "seatnumber", .passenger: "traveller traveler", .diversion: "divertedto", .location: "place", .url: "link",
      .categories: "category", .alarms: "alarm",
    ]
    for (field, names) in fields { add(.path(.field(field)), names) }
    add(.path(.movement(.departure, .airport)), "from origin fromairport originairport")
    add(.path(.movement(.arrival, .airport)), "to destination dest toairport destinationairport")
    add(.path(.movement(.departure, .best)), "depart departs")
    add(.path(.movement(.arrival, .best)), "arrive arrives")
    add(.path(.movement(.departure, .gate)), "gate")
    add(.path(.movement(.departure, .terminal)), "terminal")
    for side in Side.allCases {
      let (word, short, letter) = (side.rawValue, side.rawValue.prefix(3), side.rawValue.prefix(1))
      for part in Path.Part.allCases {
        add(.path(.movement(side, part)), "\(short)\(part.rawValue) \(part.rawValue)\(word)")
      }
      add(.path(.movement(side, .best)), "\(word)time \(short)time")
      for part in [Path.Part.scheduled, .estimated, .actual] {
        add(.path(.movement(side, part)), "\(part.rawValue.prefix(1))t\(letter)")
      }
    }
    return slots
  }()
}
