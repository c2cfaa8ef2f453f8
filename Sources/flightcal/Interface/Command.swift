import Calendars
import Clocks
import ICalendar
import Support

enum ExitCode: Int32 {
  case done, failed, misused, partial
}

/// An error in the arguments or the configuration, as opposed to one in doing the work.
struct Misuse: Error {
  let failure: Failure

  static func checking<Value>(_ body: () throws -> Value) throws -> Value {
    do { return try body() } catch { throw error as? Misuse ?? Misuse(failure: Failure(error)) }
  }
}

/// A subcommand.
struct Command: Sendable {
  let name: String
  /// What its other arguments are called.
  var operands: String?
  let summary: String
  /// By heading.
  var flags: KeyValuePairs<String, [Flag]> = [:]
  var examples: [String] = []
  let action: @Sendable (Arguments) throws -> ExitCode

  var allFlags: [Flag] { flags.flatMap(\.value) + Flag.general }

  static let shells = ["bash", "zsh", "fish"]
  static let all = [
    Command(
      name: "convert", operands: "INPUT...", summary: "turn files or URLs into a calendar, JSON Lines or CSV",
      flags: [
        "Output": [
          .output, Flag("as", among: Export.Kind.self, "the output's format; default from the file's name, else ics"),
          Flag("split", "hour|day|year|PATH", "write one file for each, in --dir"),
          Flag("dir", "DIR", "the folder for --split"),
        ], "Input": Flag.input, "Calendar": Flag.calendar,
      ],
      examples: [
        "convert trips.csv -o trips.ics --alarm 3h",
        "convert board.xml --key arrival --layout hourly --zone Europe/Oslo",
        "convert log.csv --split year --dir out",
      ], action: { try Conversion($0).convert() }),
    Command(
      name: "timeline", operands: "INPUT...", summary: "show events hour by hour, as text, JSON or a web page",
      flags: [
        "Output": [
          .output,
          Flag("as", among: Conversion.View.self, "the output's format; default from the file's name, else text"),
        ],
        "Input": Flag.input, "Calendar": Flag.calendar,
      ],
      examples: ["timeline trips.csv", "timeline board.xml --key arrival --where 'arrival.delay >= 15' -o late.html"],
      action: { try Conversion($0).timeline() }),
    Command(
      name: "run", summary: "the daemon: poll feeds, then write, serve and sync calendars",
      flags: ["Options": [.config]],
      examples: ["run --config flightcal.yaml"], action: Configured.run),
    Command(
      name: "sync", summary: "one cycle of the daemon, then exit",
      flags: ["Options": [.config, Flag("dry-run", nil, "print what would change, and change nothing")]],
      examples: ["sync --dry-run"],
      action: Configured.sync),
    Command(
      name: "check", summary: "validate the configuration and forecast its requests, with no network",
      flags: ["Options": [.config]],
      examples: ["check --config flightcal.yaml"], action: Configured.check),
    Command(
      name: "status", summary: "show how each feed and calendar stands",
      flags: ["Options": [.config, Flag("json", nil, "print JSON")]],
      examples: ["status --json"], action: Configured.status),
    Command(name: "token", summary: "print a new token for serve", action: Reference.token),
    Command(name: "formats", summary: "list the input formats", action: Reference.formats),
    Command(
      name: "completions", operands: shells.joined(separator: "|"), summary: "print a shell's completion script",
      action: Reference.completions),
    Command(
      name: "manual", summary: "print the manual page, as roff", action: { _ in try Reference.print(Manual.text) }),
  ]

  static func run(_ words: [String]) -> ExitCode {
    do {
      switch words.first {
      case nil:
        Terminal.say(lines: Help.overview)
        return .misused
      case "help" where words.count > 1: return run([words[1], "--help"])
      case "--help", "-h", "help": return try Reference.print(Help.overview)
      case "--version", "-V", "version":
        return try Reference.print(
          "flightcal \(productVersion)\ntzdata \(Zone.dataVersion)\nlibical \(libicalVersion)\n")
      default:
        let arguments = try Misuse.checking { try Arguments(words) }
        return try arguments.has("help")
          ? Reference.print(Help.text(for: arguments.command)) : arguments.command.action(arguments)
      }
    } catch let misuse as Misuse {
      Terminal.report(misuse.failure)
      return .misused
    } catch {
      // A reader that has seen enough, such as head, is no failure.
      if Failure(error).isClosedPipe { return .done }
      Terminal.report(Failure(error))
      return .failed
    }
  }
}
