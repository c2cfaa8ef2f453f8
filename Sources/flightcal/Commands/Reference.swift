import Feeds
import Support

/// The commands that only print something.
enum Reference {
  static func print(_ text: String) throws -> ExitCode {
    try File.standardOutput.write(text)
    return .done
  }

  /// 160 bits from the system's secure generator.
  static func token(_: Arguments) throws -> ExitCode {
    try print((0..<20).map { _ in UInt8.random(in: 0...255) }.hexadecimal + "\n")
  }

  static func formats(_: Arguments) throws -> ExitCode {
    try print(Help.table(Format.allCases.map { ($0.rawValue, $0.summary) }))
  }

  static func completions(_ arguments: Arguments) throws -> ExitCode {
    switch arguments.operands {
    case ["bash"]: try print(Completions.bash)
    case ["zsh"]: try print(Completions.zsh)
    case ["fish"]: try print(Completions.fish)
    default: throw Misuse(failure: .unknown("shell", arguments.operands.joined(separator: " "), among: Command.shells))
    }
  }
}
