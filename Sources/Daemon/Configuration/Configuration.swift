import Documents
import Events
import Feeds
import Support

/// A configuration file, read and checked whole.
package struct Configuration: Sendable {
  package let path: String
  package let stateFolder: String
  let server: ServerSettings?
  /// Followed feeds come before those that follow them.
  let feeds: [FeedSettings]
  let calendars: [PublishedCalendar]
  let tables: Tables
  /// Every secret that it holds, which logs and records are scrubbed of.
  let secrets: [Secret]
  package let warnings: [Failure]

  private static let systemPath = "/etc/flightcal/flightcal.yaml"

  /// The file that is used when none is named.
  package static func defaultPath() throws -> String {
    if let named = environment("FLIGHTCAL_CONFIG") { return named }
    let own = (environment("XDG_CONFIG_HOME") ?? environment("HOME").map { $0 + "/.config" }).map {
      $0 + "/flightcal/flightcal.yaml"
    }
    let candidates = [own, systemPath].compactMap(\.self)
    return try candidates.first { FileVersion($0) != nil }.orThrow(
      Failure(
        "there is no configuration at \(candidates.joined(separator: " or ")); write one, or name it with --config"))
  }

  package init(path: String, secrets policy: SecretReader.Policy = .required) throws {
    let file = try Setting(file: path)
    let section = try file.section(["state", "server", "feeds", "calendars"] + Tables.keys)
    let reader = SecretReader(policy)
    let tables = try Tables(section)
    let tablesDigest = try Digest(ofFilesAt: Tables.keys.compactMap { section[$0] })
    (self.path, self.tables) = (path, tables)
    stateFolder = try section["state"]?.path ?? Self.stateFolder(for: FilePath.resolve(path))
    server = try section["server"].map(ServerSettings.init)

    let feedList = try Self.named(in: section.require("feeds", "they say where events come from"))
    let feeds = try feedList.map {
      try FeedSettings($0, among: feedList, tables: tables, tablesDigest: tablesDigest, secrets: reader)
    }
    self.feeds = feeds.filter { $0.follows == nil } + feeds.filter { $0.follows != nil }

    var calendars: [PublishedCalendar] = []
    var warnings: [Failure] = []
    for setting in try Self.named(in: section.require("calendars", "they say what is published, and where")) {
      let calendar = try PublishedCalendar(
        setting, feeds: feeds, tables: tables, tablesDigest: tablesDigest, secrets: reader)
      if let other = calendars.first(where: {
        $0.id == calendar.id || ($0.output != nil && $0.output == calendar.output)
      }) {
        throw setting.failure(
          "has the same \(other.id == calendar.id ? "id" : "file or dir") as \(other.name); give each its own")
      }
      if case .file(let output)? = calendar.output,
        feeds.contains(where: { $0.path == output }) || output == FilePath.resolve(path)
      {
        throw setting.failure("would overwrite its input \(output); choose another file")
      }
      if calendar.access != nil, server == nil {
        warnings.append(setting.failure("has serve, but nothing listens without a server section"))
      }
      if calendar.targets.isEmpty, calendar.access == nil {
        warnings.append(setting.failure("goes nowhere; give it file, dir, serve, caldav or notify"))
      }
      calendars.append(calendar)
    }
    (self.calendars, self.warnings, secrets) = (calendars, warnings + reader.warnings, reader.all)
  }

  /// Names appear in routes, metrics and the state, so they are kept plain.
  private static func named(in setting: Setting) throws -> [Setting] {
    let members = try setting.members
    guard !members.isEmpty else { throw setting.failure("needs at least one entry") }
    for member in members {
      guard (1...64).contains(member.name.count),
        member.name.allSatisfy({ $0.isLetter || $0.isNumber || "-_".contains($0) })
      else {
        throw Failure("\(member.name.quoted) cannot be a name; use up to 64 letters, digits, - and _", at: member.place)
      }
    }
    return members
  }

  private static func stateFolder(for path: String) throws -> String {
    if let given = environment("STATE_DIRECTORY")?.items(separatedBy: ":").first { return given }
    if path.hasPrefix("/etc/flightcal/") { return "/var/lib/flightcal" }
    let home = try (environment("XDG_STATE_HOME") ?? environment("HOME").map { $0 + "/.local/state" }).orThrow(
      Failure("needs state: there is no home folder to keep it in", at: path))
    return "\(home)/flightcal/\(Digest(FilePath.real(path) ?? path).description.prefix(12))"
  }
}

extension Digest {
  /// Of the content of the files that some settings name.
  init(ofFilesAt settings: [Setting]) throws {
    self.init(combining: try settings.map { Digest(try File($0.path).readAll()) })
  }
}
