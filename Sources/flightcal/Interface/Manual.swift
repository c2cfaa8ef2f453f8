import Support

/// The manual page, in roff.
enum Manual {
  static var text: String {
    let commands = Command.all.map { command in
      let own = command.flags.filter { !["Input", "Calendar"].contains($0.key) }.flatMap(\.value)
      return item([command.name, command.operands].present(joinedBy: " "), command.summary) + ".RS\n" + list(own)
        + ".RE\n"
    }
    return """
      .TH FLIGHTCAL 1 "" "flightcal \(productVersion)"
      .SH NAME
      flightcal \\- \(Help.purpose)
      .SH SYNOPSIS
      .B flightcal
      COMMAND [FLAG...]
      .SH DESCRIPTION
      flightcal reads flight feeds and logs, orders their events by a key path, buckets them by hour, and writes, serves
      or syncs iCalendar.
      \(Help.inputs)
      .SH COMMANDS
      \(commands.joined()).SH "INPUT FLAGS"
      For convert and timeline.
      \(list(Flag.input)).SH "CALENDAR FLAGS"
      For convert and timeline.
      \(list(Flag.calendar)).SH "GENERAL FLAGS"
      \(list(Flag.general))\(item("--version", "show the versions of flightcal, tzdata and libical")).SH SIGNALS
      \(signals.map(item).joined()).SH ENVIRONMENT
      \(variables.map(item).joined()).SH "EXIT STATUS"
      \(Help.exitCodes.enumerated().map { item(String($0), $1) }.joined()).SH EXAMPLES
      .nf
      \(Command.all.flatMap(\.examples).map { "flightcal \(escaped($0))\n" }.joined()).fi
      .SH "SEE ALSO"
      The configuration, key paths and providers are described in the docs folder, installed as share/doc/flightcal.

      """
  }

  private static let signals = [
    ("SIGHUP", "reload the configuration; a bad one leaves the old one running"),
    ("SIGUSR1", "poll every feed now, within its budget"), ("SIGTERM, SIGINT", "stop"),
  ]

  private static let variables = [
    ("FLIGHTCAL_CONFIG", "the configuration; else flightcal/flightcal.yaml under the XDG config folder or /etc"),
    ("STATE_DIRECTORY", "the state folder, unless the configuration names one"),
    ("CREDENTIALS_DIRECTORY", "where systemd puts credentials"), ("NO_COLOR", "turns colour off"),
  ]

  private static func list(_ flags: [Flag]) -> String { flags.map { item($0.usage, $0.help) }.joined() }
  private static func item(_ term: String, _ text: String) -> String {
    ".TP\n\\fB\(escaped(term))\\fR\n\(escaped(text.sentence))\n"
  }
  private static func escaped(_ text: String) -> String {
    text.replacing("-", with: "\\-").replacing("'", with: "\\(aq")
  }
}
