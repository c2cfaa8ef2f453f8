import Support

/// What `--help` prints.
enum Help {
  static let purpose = "live flights in any calendar"
  static let inputs =
    "INPUT is a file, - for standard input, or an http, https or webcal URL. Several inputs are merged."
  static let exitCodes = [
    "done", "failed, and nothing was written", "wrong usage or configuration",
    "done in part: records were rejected, a feed is stale, or a target failed",
  ]

  static var overview: String {
    """
    flightcal: \(purpose)

    Usage: flightcal COMMAND [FLAG...]

    Commands:
    \(table(Command.all.map { ([$0.name, $0.operands].present(joinedBy: " "), $0.summary) }))
    \(inputs)

    Examples:
    \(Command.all.compactMap(\.examples.first).map { "  flightcal \($0)\n" }.joined())
    Exit codes:
    \(table(exitCodes.enumerated().map { (String($0), $1) }))
    flightcal COMMAND --help lists a command's flags, and flightcal --version the versions in use.

    """
  }

  static func text(for command: Command) -> String {
    let usage = ["Usage: flightcal", command.name, command.operands, "[FLAG...]"].present(joinedBy: " ")
    let groups = (command.flags.map { ($0.key, $0.value) } + [("General", Flag.general)]).map { heading, flags in
      "\(heading):\n" + table(flags.map { ($0.usage, $0.help) })
    }
    let examples =
      command.examples.isEmpty ? nil : "Examples:\n" + command.examples.map { "  flightcal \($0)\n" }.joined()
    let opening = ["\(usage)\n", command.summary.sentence + "\n", command.operands == "INPUT..." ? inputs + "\n" : nil]
    return (opening + groups + [examples]).present(joinedBy: "\n")
  }

  static func table(_ rows: [(String, String)]) -> String {
    let width = rows.map(\.0.count).max() ?? 0
    return rows.map { "  \($0)\(String(repeating: " ", count: width - $0.count))  \($1)\n" }.joined()
  }
}

extension String {
  var sentence: String { prefix(1).uppercased() + dropFirst() + "." }
}
