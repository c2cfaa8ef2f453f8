import Support

/// A value from a configuration file or the command line, which knows where it came from and says so in errors.
package struct Setting: Sendable {
  package enum Origin: Sendable {
    case file(String)
    case flags
  }

  package let name: String
  package let node: Node
  package let origin: Origin

  package init(name: String, node: Node, origin: Origin) { (self.name, self.node, self.origin) = (name, node, origin) }

  /// The whole of a YAML file.
  package init(file path: String) throws {
    let bytes = try File(path).readAll(limit: Limits.settingsBytes)
    self.init(name: "", node: try YAML.parse(bytes, name: path), origin: .file(path))
  }

  package var place: String {
    switch origin {
    case .file(let path): "\(path):\(max(1, node.line))"
    case .flags: spelling(of: name)
    }
  }

  /// How the user would write the setting called `key`.
  package func spelling(of key: String) -> String {
    if case .flags = origin { "--" + key.replacing("_", with: "-") } else { key }
  }

  package func failure(_ message: String) -> Failure {
    guard case .file = origin, !name.isEmpty else {
      return Failure(message, at: name.isEmpty && node.line == 0 ? nil : place)
    }
    return Failure("\(name): \(message)", at: place)
  }

  /// The text, turned into a value by `parse`, whose errors gain this place.
  package func value<Value>(_ parse: (String) throws -> Value) throws -> Value {
    guard case .text(let text) = node.content, !text.trimmed.isEmpty else {
      let hint = node.isMap ? "; put a template in \"quotes\"" : ""
      throw failure(node.isMap || node.isList ? "needs a single value\(hint)" : "needs a value")
    }
    do { return try parse(text.trimmed) } catch {
      let cause = Failure(error)
      throw cause.place == nil ? failure(cause.message) : failure(cause.description)
    }
  }

  package var text: String { get throws { try value { $0 } } }

  package func choice<Choice: RawRepresentable<String> & CaseIterable>() throws -> Choice {
    try value { try Choice(choosing: $0, as: "value") }
  }

  package func number(in range: ClosedRange<Int>) throws -> Int {
    try value {
      guard let number = Int($0), range.contains(number) else {
        throw Failure("\($0.quoted) is not a whole number from \(range.lowerBound) to \(range.upperBound)")
      }
      return number
    }
  }

  package var isOn: Bool {
    get throws {
      try value {
        try ["true": true, "yes": true, "on": true, "false": false, "no": false, "off": false][$0.lowercased()]
          .orThrow(Failure("\($0.quoted) is neither true nor false"))
      }
    }
  }

  /// A file name, which starts at the folder of the file that holds this setting.
  package var path: String {
    get throws {
      guard case .file(let file) = origin else { return try text }
      return FilePath.resolve(try text, from: FilePath.folder(of: FilePath.resolve(file)))
    }
  }

  /// The items of a list, or the one value.
  package var items: [Setting] { node.items.map { Setting(name: name, node: $0, origin: origin) } }

  /// Each word of each item, so that `[a, b]` and `a, b` mean the same.
  package func words<Value>(_ parse: (String) throws -> Value) throws -> [Value] {
    try items.flatMap { try $0.value { try $0.items().map(parse) } }
  }

  /// The members of a map whose keys the user chooses.
  package var members: [Setting] {
    get throws {
      guard node.isMap || node.isNull else { throw failure("needs settings under it, written as name: value") }
      var lines: [String: Int] = [:]
      return try node.members.map { key, value in
        let member = Setting(name: key, node: value, origin: origin)
        if let first = lines.updateValue(value.line, forKey: key) {
          throw member.failure("is already set on line \(first); keep one")
        }
        return member
      }
    }
  }

  /// The members of a map that may hold only `known` keys.
  package func section(_ known: [String]) throws -> Section {
    let members = try members
    if let stray = members.first(where: { !known.contains($0.name) }) {
      // Text with no key before it may be a mistyped line that holds a secret.
      let name = stray.node.isNull && stray.name.count > 24 ? "…" : stray.name.cut(at: ":")?.before ?? stray.name
      throw Failure(Failure.unknown("setting", name, among: known), at: stray.place)
    }
    return Section(whole: self, members: Dictionary(uniqueKeysWithValues: members.map { ($0.name, $0) }))
  }
}

/// A group of settings whose names have been checked.
package struct Section: Sendable {
  package let whole: Setting
  fileprivate let members: [String: Setting]

  package subscript(key: String) -> Setting? { members[key] }

  package func require(_ key: String, _ reason: String) throws -> Setting {
    try members[key].orThrow(whole.failure("needs \(whole.spelling(of: key)): \(reason)"))
  }

  /// Fails at the first of `keys` that is set.
  package func forbid(_ keys: [String], _ reason: String) throws {
    if let stray = keys.lazy.compactMap({ members[$0] }).first { throw stray.failure(reason) }
  }

  /// Changes whenever any of these settings does.
  package func fingerprint(of keys: [String]) -> String {
    func text(_ node: Node) -> String {
      node.rawText.map(JSON.string)
        ?? (node.isMap ? JSON.object(node.members.map { ($0.key, text($0.value)) }) : JSON.array(node.items.map(text)))
    }
    return JSON.object(keys.map { ($0, members[$0].map { text($0.node) }) })
  }
}
