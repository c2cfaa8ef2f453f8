import Documents
import HTTP
import Support

/// A WebDAV reply about several resources.
struct Multistatus {
  struct Resource {
    let href: String
    /// Set where the resource as a whole has one, such as 404 for a removal.
    let status: Int?
    /// The properties that were found.
    let properties: Node

    var entityTag: String? { properties["getetag"].text }
    var isCalendar: Bool { properties["resourcetype"].has("calendar") }

    /// Its decoded name; nil for a collection. Servers disagree on how to encode an href, but not on this.
    func name(in collection: Address) -> String? {
      guard !href.hasSuffix("/"), !properties["resourcetype"].has("collection"),
        (try? Address(href + "/", relativeTo: collection))?.path.percentDecoded != collection.path.percentDecoded,
        let name = href.split(separator: "/").last.map({ String($0).percentDecoded }), name != ".", name != ".."
      else { return nil }
      return name
    }
  }

  let resources: [Resource]
  let syncToken: String?
  let address: Address

  init(_ response: Response) throws {
    guard response.status == 207 else {
      let remedy =
        response.status == 403 ? "check that the account may use this calendar" : "check that url is a CalDAV address"
      throw Failure("\(response.address) answers \(response.summary) where a CalDAV listing is due; \(remedy)")
    }
    let document = try XML.parse(response.body[...], name: "the reply from \(response.address)")
    guard document.has("multistatus") else {
      throw Failure("the reply from \(response.address) is not a WebDAV listing; check url")
    }
    func code(_ node: Node) -> Int? {
      node["status"].text?.items(separatedBy: " ").dropFirst().first.flatMap { Int($0) }
    }
    resources = document["multistatus"]["response"].items.map { item in
      let found = item["propstat"].items.filter { code($0) ?? 200 == 200 }.flatMap(\.["prop"].members)
      return Resource(href: item["href"].text ?? "", status: code(item), properties: Node(.map(found)))
    }
    (syncToken, address) = (document["multistatus"]["sync-token"].text, response.address)
  }

  /// Where a property such as `current-user-principal` points.
  func link(_ property: String) -> Address? {
    resources.lazy.compactMap { $0.properties[property]["href"].items.first?.text }.first.flatMap {
      try? Address($0, relativeTo: address)
    }
  }
}

extension Response {
  /// The name of the WebDAV precondition that failed, such as `no-uid-conflict`.
  var condition: String? {
    let text = String(utf8: body.prefix(8192))
    return [
      "no-uid-conflict", "valid-calendar-data", "valid-calendar-object-resource", "supported-calendar-component",
      "max-resource-size", "need-privileges",
    ]
    .first(where: text.contains)
  }

  var summary: String { ["HTTP \(status)", condition].present(joinedBy: " ") }
}
