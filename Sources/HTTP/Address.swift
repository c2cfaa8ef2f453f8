import CCurl
import CPSL
import Support

/// An http or https URL, parsed by the library that will fetch it. It prints as its origin alone, because a path or
/// query is often a secret.
package struct Address: Hashable, Sendable, CustomStringConvertible {
  /// The whole URL.
  package let revealed: String
  package let isSecure: Bool
  package let host: String
  /// Percent-encoded.
  package let path: String
  /// Whether it holds a user name or password.
  package let hasLogin: Bool
  private let port: String

  /// `text` may be relative to `base`. A webcal URL is fetched over https, or over http on loopback.
  package init(_ text: String, relativeTo base: Address? = nil) throws {
    let invalid = Failure("is not an http, https or webcal URL")
    if base == nil, let (scheme, rest) = text.cut(at: ":"), ["webcal", "webcals"].contains(scheme.lowercased()) {
      let secure = try Address("https:" + rest)
      self = try secure.isLoopback && scheme.count == 6 ? Address("http:" + rest) : secure
      return
    }
    let handle = curl_url()
    defer { curl_url_cleanup(handle) }
    func part(_ part: CURLUPart, flags: Int32 = 0) -> String {
      var text: UnsafeMutablePointer<CChar>?
      curl_url_get(handle, part, &text, UInt32(flags))
      defer { curl_free(text) }
      return text.map { String(cString: $0) } ?? ""
    }
    for case let step? in [base?.revealed, text.replacing(" ", with: "%20")] {
      guard !step.utf8.contains(0), curl_url_set(handle, CURLUPART_URL, step, 0) == CURLUE_OK else { throw invalid }
    }
    guard ["http", "https"].contains(part(CURLUPART_SCHEME)) else { throw invalid }
    (revealed, isSecure) = (part(CURLUPART_URL), part(CURLUPART_SCHEME) == "https")
    (host, path) = (part(CURLUPART_HOST).lowercased(), part(CURLUPART_PATH))
    hasLogin = !(part(CURLUPART_USER) + part(CURLUPART_PASSWORD)).isEmpty
    port = part(CURLUPART_PORT, flags: CURLU_DEFAULT_PORT)
  }

  package static func isURL(_ text: String) -> Bool {
    ["http://", "https://", "webcal://", "webcals://"].contains(where: text.lowercased().hasPrefix)
  }

  package var description: String {
    "\(isSecure ? "https" : "http")://\(host)\(port == (isSecure ? "443" : "80") ? "" : ":" + port)"
  }

  package var isLoopback: Bool {
    host == "localhost" || host == "[::1]"
      || (host.hasPrefix("127.") && host.utf8.allSatisfy { $0.isDigit || $0 == "." })
  }

  package func hasOrigin(of other: Address) -> Bool { description == other.description }

  /// Whether one owner stands behind both hosts, as with `caldav.icloud.com` and `p07-caldav.icloud.com`.
  package func hasSite(of other: Address) -> Bool { site == other.site }

  private var site: String {
    guard host.utf8.last?.isLetter == true else { return host }
    return host.withCString { psl_registrable_domain(psl_builtin(), $0).map { String(cString: $0) } } ?? host
  }

  /// With `path` after its own, and a query. Parameters whose value is nil are left out.
  package func appending(_ path: String, _ query: KeyValuePairs<String, String?> = [:]) throws -> Address {
    let (stem, own) = revealed.cut(at: "?") ?? (revealed, "")
    let (extra, given) = path.cut(at: "?") ?? (path, "")
    let whole = [own, given, Self.form(query)].present(joinedBy: "&")
    return try Address(
      (extra.isEmpty || !stem.hasSuffix("/") ? stem : String(stem.dropLast())) + extra
        + (whole.isEmpty ? "" : "?" + whole))
  }

  package static func form(_ fields: KeyValuePairs<String, String?>) -> String {
    fields.map { name, value in value.map { "\(name)=\($0.percentEncoded)" } }.present(joinedBy: "&")
  }
}

extension String {
  package var percentDecoded: String {
    guard utf8.contains(where: { $0 == "%" }) else { return self }
    var count: Int32 = 0
    let decoded = curl_easy_unescape(nil, self, 0, &count)
    defer { curl_free(decoded) }
    return String(utf8: UnsafeRawBufferPointer(start: decoded, count: Int(count)))
  }
}
