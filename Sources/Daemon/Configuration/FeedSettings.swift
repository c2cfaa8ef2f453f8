import Clocks
import Documents
import Events
import Feeds
import HTTP
import Support

/// One entry under `feeds`.
struct FeedSettings: Sendable {
  enum Source: Sendable {
    case file(String)
    case url(Address, headers: [String: Secret])
    case board(any Provider.Type, Account, Board)
    case lookUps(any Provider.Type, Account, reach: Seconds)
  }

  struct Board: Sendable {
    let airport: Airport
    let sides: [Side]
    let lookBack: Seconds
    let lookAhead: Seconds

    func query(at now: Instant) -> BoardQuery {
      BoardQuery(airport: airport, sides: sides, window: now - lookBack..<now + lookAhead)
    }
  }

  let name: String
  let source: Source
  let options: ReadOptions
  let follows: String?
  let every: Seconds
  let timeout: Seconds
  let authorities: String?
  let budget: Budget?
  /// How long an ended event stays once the feed no longer lists it.
  let keep: Seconds
  /// How long a feed may fail before readers of its calendars are told.
  let staleAfter: Seconds
  /// Changes when the feed becomes one of other flights altogether.
  let subject: String
  /// Changes when the same request could give other events, so that neither a 304 nor a past refusal proves anything.
  let recipe: String

  private static let remoteKeys = ["every", "timeout", "ca_file", "budget"]
  private static let boardKeys = ["direction", "look_ahead", "look_back"]
  private static let accountKeys = Format.allCases.compactMap { $0.provider?.facts }.flatMap {
    $0.credentials.joined() + $0.settings
  }.uniqued()
  private static let providerKeys = ["base_url", "follow"] + boardKeys + accountKeys

  init(_ setting: Setting, among all: [Setting], tables: Tables, tablesDigest: Digest, secrets: SecretReader) throws {
    let section = try setting.section(
      ["path", "url", "headers", "keep", "stale_after"] + Self.remoteKeys + Self.providerKeys + ReadOptions.keys)
    var options = try ReadOptions(section, tables: tables)
    var (interval, shortest, location) = (15.minutes, 1, "")
    if let path = try section["path"]?.path {
      try section.forbid(
        ["url", "headers", "timeout", "ca_file", "budget"] + Self.providerKeys, "does not apply to a feed with path")
      if try Address.isURL(section["path"]?.text ?? "") {
        try section.forbid(["path"], "is for files; write url instead")
      }
      source = .file(path)
    } else if let url = section["url"] {
      try section.forbid(
        Self.providerKeys, "does not apply to a feed with url; for a provider, leave url out or use base_url")
      let address = try secrets.address(url)
      (source, location) = (.url(address, headers: try secrets.headers(section["headers"])), address.revealed)
    } else if let provider = options.format?.provider {
      let account = try Self.account(in: section, facts: provider.facts, secrets: secrets)
      source = try Self.source(in: section, provider: provider, account: account, options: &options)
      interval = provider.facts.interval
      location = ([account.base.revealed] + account.secrets.values.map(\.revealed).sorted()).joined(separator: " ")
      if account.isUsualBase { shortest = max(1, provider.facts.shortestInterval) }
      if provider.facts.charges {
        _ = try section.require("budget", "this provider charges; write a cap such as 300/month, or unlimited")
      }
    } else {
      let providers = Format.allCases.filter { $0.provider != nil }.map(\.rawValue).joined(separator: ", ")
      throw setting.failure("needs path, url, or a format that is a provider: \(providers)")
    }
    (name, self.options) = (setting.name, options)
    follows = try section["follow"]?.value { try Self.followed($0, among: all) }
    every = try section["every"]?.duration(atLeast: shortest) ?? interval
    timeout = try section["timeout"]?.duration(atLeast: 1) ?? Client.defaultTimeout
    authorities = try section["ca_file"]?.readablePath
    budget = try section["budget"]?.value(Budget.parse)
    keep = try section["keep"]?.duration(atLeast: 0) ?? Self.usualKeep(of: source, isFollowing: follows != nil)
    staleAfter = try section["stale_after"]?.duration(atLeast: 0) ?? min(3 * every, max(every, .hour))
    subject =
      location.isEmpty || section["url"] != nil ? "" : section.fingerprint(of: ["format", "airport", "direction"])
    let mapping = try Digest(ofFilesAt: [section["mapping"]].compactMap(\.self).filter { !$0.node.isMap })
    recipe =
      Digest(
        "\(productVersion) \(tablesDigest) \(mapping) \(location) \(section.fingerprint(of: ReadOptions.keys + Self.boardKeys))"
      ).description
  }

  var path: String? { if case .file(let path) = source { path } else { nil } }

  var provider: (any Provider.Type)? {
    switch source {
    case .board(let provider, _, _), .lookUps(let provider, _, _): provider
    case .file, .url: nil
    }
  }

  private static func usualKeep(of source: Source, isFollowing: Bool) -> Seconds {
    switch source {
    case .file, .lookUps: 0
    case .board where !isFollowing: 2.days
    case .board, .url: .longestDuration
    }
  }

  private static func followed(_ name: String, among all: [Setting]) throws -> String {
    let other = try all.first { $0.name == name }.orThrow(Failure.unknown("feed", name, among: all.map(\.name)))
    guard !other.node.has("follow") else {
      throw Failure("\(name) follows a feed itself; name the feed that lists the flights")
    }
    return name
  }

  private static func account(in section: Section, facts: ProviderFacts, secrets: SecretReader) throws -> Account {
    let used = facts.credentials.first { $0.contains { section[$0] != nil } } ?? facts.credentials.first ?? []
    try section.forbid(
      accountKeys.filter { !used.contains($0) && !facts.settings.contains($0) } + ["headers"],
      "does not apply to this provider or this way of signing in")
    let gateway = try section["gateway"]?.value { word in
      try ["rapidapi": "rapidapi", "apimarket": "market", "market": "market"][word.squashed].orThrow(
        Failure.unknown("gateway", word, among: ["rapidapi", "apimarket"]))
    }
    var account = Account(
      base: try section["base_url"].map(secrets.address)
        ?? Address(gateway == "market" ? AeroDataBox.marketURL : facts.baseURL))
    account.isUsualBase = section["base_url"] == nil
    account.settings["gateway"] = gateway
    account.settings["token_url"] = try section["token_url"].map(secrets.address)?.revealed
    for key in used {
      account.secrets[key] = try secrets.secret(section.require(key, "the provider gives one when you sign up"))
    }
    return account
  }

  private static func source(
    in section: Section, provider: any Provider.Type, account: Account, options: inout ReadOptions
  ) throws -> Source {
    let facts = provider.facts
    if let reach = facts.lookUpReach, section["follow"] != nil, options.airport == nil {
      try section.forbid(boardKeys, "applies to a board; add airport, or remove it")
      return .lookUps(provider, account, reach: reach)
    }
    if let home = facts.home, options.airport?.code ?? home != home {
      try section.forbid(["airport"], "this provider has only the board of \(home)")
    }
    options.airport = options.airport ?? facts.home.map(options.tables.airports.named)
    let airport = try options.airport.orThrow(
      section.whole.failure(
        "needs airport\(facts.lookUpReach == nil ? "" : " or follow"): it says which flights to fetch"))
    let sides = try section["direction"]?.value { word -> [Side] in
      let sides = Side.allCases.filter {
        word.lowercased() == "both" || ($0.rawValue + "s").hasPrefix(word.lowercased())
      }
      guard !sides.isEmpty else { throw Failure.unknown("direction", word, among: ["departures", "arrivals", "both"]) }
      return sides
    }
    func span(_ key: String, least: Seconds, most: Seconds) throws -> Seconds? {
      guard let setting = section[key] else { return nil }
      let span = try setting.duration(atLeast: least)
      guard span <= most else { throw setting.failure("must be at most \(most.spoken) with this provider") }
      return span
    }
    let board = Board(
      airport: airport, sides: sides ?? Side.allCases,
      lookBack: try span("look_back", least: 0, most: facts.longestLookBack) ?? .hour,
      lookAhead: try span("look_ahead", least: .minute, most: facts.lookAhead.longest) ?? facts.lookAhead.usual)
    return .board(provider, account, board)
  }
}

extension Setting {
  var readablePath: String {
    get throws {
      let path = try path
      return try value { _ in try File(path).name }
    }
  }
}
