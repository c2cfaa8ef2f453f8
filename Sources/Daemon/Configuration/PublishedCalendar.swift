import CalDAV
import Calendars
import Clocks
import Documents
import Events
import HTTP
import ICalendar
import Support

/// One entry under `calendars`: what it shows, and where it goes.
struct PublishedCalendar: Sendable {
  enum Output: Hashable, Sendable {
    case file(String)
    case folder(String)

    var isFile: Bool { if case .file = self { true } else { false } }
    var folder: String { isFile ? FilePath.folder(of: path) : path }

    var path: String {
      switch self {
      case .file(let path), .folder(let path): path
      }
    }
  }

  struct Webhook: Sendable {
    enum Format: String, CaseIterable {
      case text, json
    }

    let address: Address
    let headers: [String: Secret]
    let format: Format
    let authorities: String?
  }

  let name: String
  /// What its UIDs and state go by: the name, unless the calendar has been renamed.
  let id: String
  let feeds: [String]
  let settings: CalendarSettings
  let naming: Naming
  let envelope: Envelope
  /// An estimate that moves by no more than this makes no revision.
  let jitter: Seconds
  /// Changes whenever an unchanged event could be laid out differently.
  let fingerprint: String
  let output: Output?
  let access: Access?
  let destination: Destination?
  let webhook: Webhook?

  init(_ setting: Setting, feeds known: [FeedSettings], tables: Tables, tablesDigest: Digest, secrets: SecretReader)
    throws
  {
    let section = try setting.section(
      ["feeds", "id", "jitter", "refresh", "file", "dir", "serve", "caldav", "notify"] + CalendarSettings.keys)
    let list = try section.require("feeds", "it lists the feeds that the calendar shows")
    let feeds = try list.words { name in
      try known.first { $0.name == name }.orThrow(Failure.unknown("feed", name, among: known.map(\.name)))
    }
    guard !feeds.isEmpty else { throw list.failure("needs at least one feed") }
    (name, id, self.feeds) = (setting.name, try section["id"]?.text ?? setting.name, feeds.map(\.name).uniqued())

    var settings = try CalendarSettings(section, tables: tables)
    settings.name = settings.name ?? name
    if settings.layout == .hourly || (settings.split != nil && settings.split?.path == nil) {
      _ = try section.require("zone", "hours and days are counted on its clock; write one such as Europe/Oslo")
    }
    var envelope = settings.envelope
    envelope.refreshInterval =
      try section["refresh"]?.duration(atLeast: .minute) ?? min(max(feeds.map(\.every).min() ?? 0, 5.minutes), .hour)
    (self.settings, self.envelope, naming) = (settings, envelope, Naming(calendar: id))
    jitter = try section["jitter"]?.duration(atLeast: 0) ?? 2.minutes
    fingerprint =
      Digest("\(productVersion) \(Zone.dataVersion) \(tablesDigest) \(section.fingerprint(of: CalendarSettings.keys))")
      .description

    if section["dir"] ?? section["split"] != nil {
      try section.forbid(["file"], "cannot be used with split and dir; make a second calendar for it")
      _ = try section.require("split", "it says how dir is divided into files: hour, day, year or a path")
      output = .folder(try section.require("dir", "it is the folder that split writes to").path)
    } else {
      output = try section["file"].map { .file(try $0.path) }
    }
    access = try section["serve"].map { try Access($0, secrets: secrets) }
    destination = try section["caldav"].map { try Self.destination($0, secrets: secrets) }
    webhook = try section["notify"].map { try Self.webhook($0, secrets: secrets) }
  }

  var targets: [Target] {
    [output.map { _ in .file }, destination.map { _ in .caldav }, webhook.map { _ in .notify }].compactMap(\.self)
  }

  private static func destination(_ setting: Setting, secrets: SecretReader) throws -> Destination {
    let section = try setting.section(["url", "calendar", "username", "password", "token", "ca_file", "timeout"])
    let url = try section.require("url", "the address of a collection, or of a server with calendar")
    var destination = Destination(address: try secrets.address(url))
    guard !destination.address.hasLogin else { throw url.failure("holds a login; move it to username and password") }
    (destination.calendarName, destination.authorization) = (
      try section["calendar"]?.text, try secrets.authorization(in: section)
    )
    destination.account = section.fingerprint(of: ["username"])
    destination.authorities = try section["ca_file"]?.readablePath
    destination.timeout = try section["timeout"]?.duration(atLeast: 1) ?? 2.minutes
    return destination
  }

  private static func webhook(_ setting: Setting, secrets: SecretReader) throws -> Webhook {
    let section = try setting.section(["url", "format", "headers", "username", "password", "token", "ca_file"])
    var headers = try secrets.headers(section["headers"])
    if let authorization = try secrets.authorization(in: section) { headers["Authorization"] = authorization }
    return Webhook(
      address: try secrets.address(section.require("url", "alerts are posted to it")), headers: headers,
      format: try section["format"]?.choice() ?? .text, authorities: try section["ca_file"]?.readablePath)
  }
}
