import Documents
import HTTP
import Support

/// Reads the settings that hold a secret: text, `{env: NAME}`, `{file: PATH}` or `{credential: NAME}`.
package final class SecretReader {
  package enum Policy: Sendable {
    case required
    /// As `required`, but a systemd credential is only warned about where systemd has given none.
    case outsideService
    /// Nothing is read, for commands that use no secret.
    case unneeded
  }

  private(set) var all: [Secret] = []
  private(set) var warnings: [Failure] = []
  private let policy: Policy

  /// Valid wherever a secret is, and never sent anywhere.
  private static let standIn = Secret("https://secret.invalid/unread")

  init(_ policy: Policy) { self.policy = policy }

  func secret(_ setting: Setting) throws -> Secret {
    let secret = try read(setting)
    guard secret.revealed.printable == secret.revealed else {
      throw setting.failure("holds a line break or control character; remove it")
    }
    all.append(secret)
    return secret
  }

  func address(_ setting: Setting) throws -> Address {
    let text = try read(setting).revealed
    let address = try (try? Address(text)).orThrow(setting.failure("is not an http, https or webcal URL"))
    // The origin may be shown, and a message about a plain one would otherwise lose it.
    if address.revealed.count > address.description.count + 1 { all += [Secret(text), Secret(address.revealed)] }
    return address
  }

  func headers(_ setting: Setting?) throws -> [String: Secret] {
    let members = try setting?.members ?? []
    if let odd = members.first(where: {
      $0.name.isEmpty || !$0.name.utf8.allSatisfy { $0.isLetter || $0.isDigit || $0 == "-" || $0 == "_" }
    }) {
      throw Failure("headers: a name may hold only letters, digits, - and _; write each as Name: value", at: odd.place)
    }
    return Dictionary(uniqueKeysWithValues: try members.map { ($0.name, try secret($0)) })
  }

  /// The Authorization header that `username` and `password`, or `token`, make.
  func authorization(in section: Section) throws -> Secret? {
    if let token = section["token"] {
      try section.forbid(["username", "password"], "cannot be used with token; keep one way to sign in")
      return try secret(token).bearer
    }
    return try basic(in: section)
  }

  func basic(in section: Section) throws -> Secret? {
    guard section["username"] ?? section["password"] != nil else { return nil }
    let name = try section.require("username", "it goes with password")
    let username = try read(name).revealed
    guard !username.contains(":") || username == Self.standIn.revealed else {
      throw name.failure("cannot hold a colon")
    }
    let header = Secret.basic(
      username: username, password: try secret(section.require("password", "it goes with username")))
    all.append(header)
    return header
  }

  private func read(_ setting: Setting) throws -> Secret {
    guard setting.node.isMap else { return Secret(try setting.text) }
    let sources = try setting.section(["env", "file", "credential"])
    guard setting.node.members.count == 1 else { throw setting.failure("needs one of env, file and credential") }
    guard policy != .unneeded else { return Self.standIn }
    if let name = try sources["env"]?.text {
      return Secret(
        try (environment(name)?.trimmed.nonEmpty).orThrow(
          setting.failure("the environment variable \(name.printable) is not set; set it")))
    }
    var path = try sources["file"]?.path ?? ""
    if let name = try sources["credential"]?.text {
      guard let folder = environment("CREDENTIALS_DIRECTORY") else {
        let failure = setting.failure(
          "the credential \(name.printable) exists only under systemd, with LoadCredential=\(name.printable):PATH")
        guard policy == .outsideService else { throw failure }
        warnings.append(failure)
        return Self.standIn
      }
      path = "\(folder)/\(name)"
    }
    do {
      let text = String(utf8: try File(path).readAll(limit: Limits.recordBytes)).trimmed
      return Secret(try text.nonEmpty.orThrow(Failure("is empty; put the secret in it", at: path)))
    } catch { throw setting.failure(Failure(error).description) }
  }
}
