import Calendars
import Feeds

/// A command-line flag. Parsing, help, completions and the manual are all made from these.
struct Flag {
  let name: String
  /// What its value is called; nil for a switch.
  var value: String?
  let help: String
  var short: Character?
  var choices: [String] = []
  var repeats = false
  /// The setting that it stands for, where that has another name.
  var setting: String?

  var key: String { setting ?? name.replacing("-", with: "_") }
  var usage: String { [short.map { "-\($0)," }, "--\(name)", value].present(joinedBy: " ") }
  var takesFile: Bool { value == "FILE" || value == "DIR" }
}

extension Flag {
  init(
    _ name: String, _ value: String?, _ help: String, short: Character? = nil, repeats: Bool = false,
    setting: String? = nil
  ) {
    self.init(name: name, value: value, help: help, short: short, repeats: repeats, setting: setting)
  }

  init(_ name: String, choices: [String], _ help: String) {
    self.init(
      name: name, value: choices.count > 4 ? "NAME" : choices.joined(separator: "|"), help: help, choices: choices)
  }

  init<Choice: CaseIterable & RawRepresentable<String>>(_ name: String, among _: Choice.Type, _ help: String) {
    self.init(name, choices: Choice.allCases.map(\.rawValue), help)
  }

  static let output = Flag("output", "FILE", "write here instead of to standard output", short: "o")
  static let config = Flag(
    "config", "FILE", "the configuration; default $FLIGHTCAL_CONFIG, then the XDG and /etc ones", short: "c")

  static let general = [
    Flag("now", "INSTANT", "set the clock, such as 2027-01-14T08:00Z"),
    Flag("help", nil, "show this help", short: "h"),
  ]

  static let input = [
    Flag("format", among: Format.self, "the input's format, if it is not recognised; see flightcal formats"),
    Flag("mapping", "FILE", "how to read any other CSV, JSON or XML"),
    Flag("airport", "CODE", "a board's own airport, where the reply omits it"),
    Flag("date-order", choices: ["dmy", "mdy"], "how to read a date such as 03/04/2027"),
    Flag("input-zone", "ZONE", "the zone of times with no offset and no airport"),
    Flag("encoding", "NAME", "the input's encoding; default UTF-8"),
    Flag("strict", nil, "write nothing if any record is rejected"),
    Flag("airports", "FILE", "a CSV of airports to add or correct"),
    Flag("airlines", "FILE", "a CSV of airlines to add or correct"),
  ]

  static let calendar = [
    Flag("key", "PATH", "the time to order and bucket by; default start"),
    Flag("zone", "ZONE", "the clock for hours and days; default the one that all key times share, else UTC"),
    Flag("where", "FILTER", "keep what matches, such as 'arrival.airport = OSL'; may be repeated", repeats: true),
    Flag("since", "WHEN", "keep what ends after a date, an instant or a duration from now, such as -1d"),
    Flag("until", "WHEN", "keep what starts before it"),
    Flag("layout", among: CalendarSettings.Layout.self, "start to end, a slot at the key time, or one event an hour"),
    Flag("offset", "DURATION", "move a moment's slot, such as 35m"),
    Flag("length", "DURATION", "the length of a slot; default 15m"),
    Flag("title", "TEMPLATE", "such as '{flight} from {departure.city}'"),
    Flag("description", "TEMPLATE", "the text of each entry"),
    Flag("alarm", "DURATION", "a reminder this long before; may be repeated", repeats: true, setting: "alarms"),
    Flag("times", among: CalendarSettings.Times.self, "write times in UTC, or each in its own zone"),
    Flag("hide", "PATH", "leave this value out of all output; may be repeated", repeats: true),
    Flag("cancelled", among: CalendarSettings.Cancellations.self, "how to show a cancelled flight"),
    Flag("name", "TEXT", "the calendar's name"),
    Flag("color", "COLOR", "the calendar's colour, such as '#1e66f5' or teal"),
  ]
}
