import Clocks
import Documents
import Glibc
import HTTP
import Support

/// Where a calendar is kept on a CalDAV server, and how to sign in.
package struct Destination: Sendable {
  /// A collection, or with `calendarName` a server to search.
  package let address: Address
  package var calendarName: String?
  /// Tells one login from another; it is not sent.
  package var account: String?
  package var authorization: Secret?
  package var authorities: String?
  package var timeout = Client.defaultTimeout

  package init(address: Address) { self.address = address }

  /// Whether the credentials may be sent there.
  package func trusts(_ other: Address) -> Bool {
    other.hasOrigin(of: address) || (other.isSecure && other.hasSite(of: address))
  }
}

/// The server asks to be left alone for a while.
package struct Throttling: Error, CustomStringConvertible {
  package let until: Instant?
  package let description: String
}

/// Speaks WebDAV to one server, and turns the answers that end a whole sync into errors.
final class Connection {
  let destination: Destination
  private let client: Client
  private let now: () -> Instant

  private static let mostLockRetries = 50
  private static let namespaces =
    #"xmlns="DAV:" xmlns:C="urn:ietf:params:xml:ns:caldav" xmlns:S="http://calendarserver.org/ns/""#

  init(to destination: Destination, now: @escaping () -> Instant) {
    (self.destination, self.now) = (destination, now)
    client = Client(timeout: destination.timeout, authorities: destination.authorities)
  }

  func send(_ method: String, _ address: Address, headers: [String: String] = [:], body: Bytes? = nil) throws
    -> Response
  {
    try requireTrust(in: address)
    var request = Request(method, address)
    (request.headers, request.body, request.trusts) = (headers, body, { [destination] in destination.trusts($0) })
    request.credentials["Authorization"] = destination.authorization
    var response = try client.send(request)
    // Xandikos answers 423 Locked for the moment that another client is writing.
    for _ in 0..<Self.mostLockRetries where response.status == 423 {
      usleep(.random(in: 20_000...200_000))
      response = try client.send(request)
    }
    try requireTrust(in: response.address)
    switch response.status {
    case 401:
      throw Failure(
        "\(response.address) refuses the login (HTTP 401); check username and password, which at iCloud and Fastmail is an app password"
      )
    case 423, 429, 503:
      throw Throttling(
        until: response.retryTime(now: now()),
        description: "\(response.address) is busy (HTTP \(response.status)); the rest is sent later")
    case 507:
      throw Failure(
        "\(response.address) is out of space (HTTP 507); free some, or narrow the calendar with since and until")
    default: return response
    }
  }

  /// Sends an XML document whose root element is `root`.
  func ask(_ method: String, _ address: Address, depth: Int? = nil, root: String, _ content: String) throws -> Response
  {
    var headers = ["Content-Type": "application/xml; charset=utf-8"]
    headers["Depth"] = depth.map(String.init)
    let document = #"<?xml version="1.0" encoding="utf-8"?><\#(root) \#(Self.namespaces)>\#(content)</\#(root)>"#
    return try send(method, address, headers: headers, body: Bytes(document.utf8))
  }

  func properties(_ names: String..., of address: Address, depth: Int = 0) throws -> Response {
    try ask("PROPFIND", address, depth: depth, root: "propfind", "<prop>\(names.map { "<\($0)/>" }.joined())</prop>")
  }

  private func requireTrust(in address: Address) throws {
    guard destination.trusts(address) else {
      throw Failure(
        "\(destination.address) leads to \(address), which is another site or not https, so it gets no credentials; if you trust it, set that url"
      )
    }
  }
}
