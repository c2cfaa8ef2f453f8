import Events
import Support

/// Completion scripts.
enum Completions {
  static var bash: String {
    let commands = Command.all.map { command in
      let valued = command.allFlags.filter { $0.value != nil && !$0.takesFile }.map {
        "        --\($0.name)) words='\($0.words.joined(separator: " "))' ;;\n"
      }
      let flags = command.allFlags.map { "--\($0.name)" }.joined(separator: " ")
      let other =
        command.name == "completions"
        ? "words='\(Command.shells.joined(separator: " "))'" : "[[ $current == -* ]] && words='\(flags)'"
      return
        "    \(command.name))\n      case $previous in\n\(valued.joined())        *) \(other) ;;\n      esac\n      ;;\n"
    }
    return """
      # shellcheck shell=bash
      _flightcal() {
        local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} words=
        case ${COMP_WORDS[1]} in
      \(commands.joined())  esac
        ((COMP_CWORD == 1)) && words='\(Command.all.map(\.name).joined(separator: " ")) --help --version'
        mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
      }
      complete -o default -F _flightcal flightcal

      """
  }

  static var zsh: String {
    let commands = Command.all.map { command in
      let flags = command.allFlags.map { flag in
        let action = flag.takesFile ? "_files" : flag.words.isEmpty ? " " : "(\(flag.words.joined(separator: " ")))"
        return
          "'\(flag.repeats ? "*" : "")--\(flag.name)[\(flag.brief)]\(flag.value == nil ? "" : ":\(flag.name):\(action)")'"
      }
      let operands =
        command.name == "completions"
        ? "'1:shell:(\(Command.shells.joined(separator: " ")))'" : command.operands.map { _ in "'*:input:_files'" }
      return "  \(command.name)) _arguments \((flags + [operands]).present(joinedBy: " \\\n    ")) ;;\n"
    }
    return """
      #compdef flightcal
      if ((CURRENT == 2)); then
        local -a commands=(\(Command.all.map { "\n    \"\($0.name):\($0.summary)\"" }.joined())
        )
        _describe command commands
        return
      fi
      shift words
      ((CURRENT--))
      case $words[1] in
      \(commands.joined())esac

      """
  }

  static var fish: String {
    Command.all.map { command in
      let prefix = "complete -c flightcal -n '__fish_seen_subcommand_from \(command.name)'"
      let flags = command.allFlags.map { flag in
        let value = flag.takesFile ? "-r -F" : flag.value.map { _ in "-x -a '\(flag.words.joined(separator: " "))'" }
        return [prefix, "-l \(flag.name)", flag.short.map { "-s \($0)" }, value, "-d '\(flag.brief)'\n"].present(
          joinedBy: " ")
      }
      let operands = command.name == "completions" ? "\(prefix) -f -a '\(Command.shells.joined(separator: " "))'\n" : ""
      return "complete -c flightcal -n __fish_use_subcommand -f -a \(command.name) -d \"\(command.summary)\"\n"
        + flags.joined() + operands
    }.joined()
  }
}

extension Flag {
  /// The values worth offering.
  fileprivate var words: [String] {
    switch name {
    case "key": Path.all.filter { $0.kind == .time }.map(\.description)
    case "hide": Path.all.filter { $0.kind != .time && !$0.isDerived }.map(\.description)
    case "split": ["hour", "day", "year"]
    default: choices
    }
  }

  /// The help up to its first example or aside, which leaves nothing that a shell would read.
  fileprivate var brief: String {
    String(help.prefix { $0 != ";" }.split(separator: ", such as").first ?? "").filter { !"'[]:$".contains($0) }
  }
}
