import Daemon
import Support

/// The commands that work from a configuration file.
enum Configured {
  static func run(_ arguments: Arguments) throws -> ExitCode {
    try Service(configuration(arguments), clock: arguments.now.map { .running(from: $0) } ?? .system).run()
    return .done
  }

  static func sync(_ arguments: Arguments) throws -> ExitCode {
    let configuration = try configuration(arguments)
    configuration.warnings.forEach(Terminal.warn)
    let outcome =
      try arguments.has("dry_run")
      ? OneCycle.rehearse(configuration, clock: arguments.clock, to: .standardOutput)
      : OneCycle.run(configuration, clock: arguments.clock)
    return outcome == .done ? .done : .partial
  }

  static func check(_ arguments: Arguments) throws -> ExitCode {
    let configuration = try configuration(arguments, secrets: .outsideService)
    let forecast = Forecast(for: configuration, now: arguments.clock.now)
    (configuration.warnings + forecast.problems).forEach(Terminal.warn)
    return try Reference.print(
      (["\(configuration.path) is valid"] + forecast.lines).map { $0.printable + "\n" }.joined())
  }

  static func status(_ arguments: Arguments) throws -> ExitCode {
    let report = try StatusReport(of: configuration(arguments, secrets: .unneeded), now: arguments.clock.now)
    try File.standardOutput.write(arguments.has("json") ? report.json : report.text)
    return report.isHealthy ? .done : .partial
  }

  private static func configuration(_ arguments: Arguments, secrets: SecretReader.Policy = .required) throws
    -> Configuration
  {
    try Misuse.checking {
      try Configuration(path: arguments.settings["config"]?.text ?? Configuration.defaultPath(), secrets: secrets)
    }
  }
}

extension Arguments {
  var clock: Clock { now.map(Clock.stopped) ?? .system }
}
