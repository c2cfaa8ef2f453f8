import Documents
import HTTP
import Support

/// Finds a destination's collection (RFC 6764), and makes it if it is missing.
struct Discovery {
  let connection: Connection
  let createsMissing: Bool

  /// Nil only if the collection is missing and may not be made.
  func collection() throws -> Address? {
    let destination = connection.destination
    let response = try connection.properties(
      "resourcetype", "displayname", "current-user-principal", "C:calendar-home-set", of: destination.address)
    guard let name = destination.calendarName else {
      if response.status == 404 { return try create(at: destination.address.asFolder, name: nil) }
      guard try Multistatus(response).resources.first?.isCalendar == true else {
        throw Failure(
          "url is not a calendar on \(destination.address); give the calendar's own address, or name it with calendar")
      }
      return try response.address.asFolder
    }
    let given = try? Multistatus(response)
    if let own = given?.resources.first, own.isCalendar, own.properties["displayname"].text == name {
      return try response.address.asFolder
    }
    let home = try home(from: given).asFolder
    let listing = try Multistatus(
      connection.properties("resourcetype", "displayname", "C:supported-calendar-component-set", of: home, depth: 1))
    return try calendar(named: name, in: listing)
      ?? create(at: Address("./" + freeName(for: name, in: listing), relativeTo: home).asFolder, name: name)
  }

  private func home(from given: Multistatus?) throws -> Address {
    if let home = given?.link("calendar-home-set") { return home }
    let server = connection.destination.address
    let principal =
      try given?.link("current-user-principal")
      ?? Multistatus(
        connection.properties("current-user-principal", of: Address("/.well-known/caldav", relativeTo: server))
      ).link("current-user-principal")
    let home = try principal.flatMap {
      try Multistatus(connection.properties("C:calendar-home-set", of: $0)).link("calendar-home-set")
    }
    return try home.orThrow(
      Failure("\(server) names no calendars for this login; check username, or set url to the calendar's own address"))
  }

  private func calendar(named name: String, in listing: Multistatus) throws -> Address? {
    // Apple keeps reminders in calendars that take no events, often under the same name.
    let calendars = listing.resources.filter {
      let kinds = $0.properties["supported-calendar-component-set"]["comp"].items
      return $0.isCalendar && (kinds.isEmpty || kinds.contains { $0["@name"].text == "VEVENT" })
    }
    let named = calendars.filter { $0.properties["displayname"].text == name }
    guard named.count <= 1 else {
      throw Failure(
        "\(named.count) calendars are called \(name.quoted); rename one, or set url to the calendar's own address")
    }
    let found =
      named.first ?? calendars.first { $0.properties["displayname"].text?.lowercased() == name.lowercased() }
      ?? calendars.first { [name, Self.slug(for: name)].contains($0.lastSegment) }
    return try found.map { try Address($0.href, relativeTo: listing.address).asFolder }
  }

  private func freeName(for name: String, in listing: Multistatus) -> String {
    let slug = Self.slug(for: name)
    return listing.resources.contains { $0.lastSegment == slug } ? "\(slug)-\(listing.resources.count)" : slug
  }

  private static func slug(for name: String) -> String {
    let words = name.lowercased().utf8.prefix(40).split { !$0.isLetter && !$0.isDigit }.map { String(utf8: $0) }
    return (["flightcal"] + words + [String(Digest(name).description.prefix(6))]).joined(separator: "-")
  }

  private func create(at address: Address, name: String?) throws -> Address? {
    guard createsMissing else { return nil }
    let label = name.map { "<displayname>\(XML.escape($0.printable))</displayname>" } ?? ""
    let kinds = #"<C:supported-calendar-component-set><C:comp name="VEVENT"/></C:supported-calendar-component-set>"#
    let response = try connection.ask(
      "MKCALENDAR", address, root: "C:mkcalendar", "<set><prop>\(label)\(kinds)</prop></set>")
    guard response.isSuccess else {
      throw Failure(
        "the calendar does not exist, and \(address) does not let it be made (\(response.summary)); check url, or create it in a calendar app"
      )
    }
    return address
  }
}

extension Multistatus.Resource {
  fileprivate var lastSegment: String { String(href.split(separator: "/").last ?? "").percentDecoded }
}

extension Address {
  fileprivate var asFolder: Address { get throws { path.hasSuffix("/") ? self : try appending("/") } }
}
