import CMicrohttpd
import Support

/// What the routes need to know of a GET or HEAD request.
package struct Incoming: Sendable {
  /// Percent-decoded.
  package let path: String
  package private(set) var query: [(name: String, value: String)] = []
  package let authorization: String?
  package let host: String?
  let acceptsGzip: Bool
  let ifNoneMatch: String?
  let ifModifiedSince: String?

  init(_ connection: OpaquePointer?, path: String) {
    func header(_ name: StaticString) -> String? {
      let name = UnsafeRawPointer(name.utf8Start).assumingMemoryBound(to: CChar.self)
      return MHD_lookup_connection_value(connection, .HEADER_KIND, name).map { String(cString: $0) }
    }
    self.path = path
    (authorization, host) = (header("Authorization"), header("Host"))
    (ifNoneMatch, ifModifiedSince) = (header("If-None-Match"), header("If-Modified-Since"))
    acceptsGzip = header("Accept-Encoding").map(Self.allowsGzip) ?? false
    withUnsafeMutablePointer(to: &query) { query in
      _ = MHD_get_connection_values(
        connection, .GET_ARGUMENT_KIND,
        { context, _, name, value in
          context?.assumingMemoryBound(to: [(name: String, value: String)].self).pointee.append(
            (name.map { String(cString: $0) } ?? "", value.map { String(cString: $0) } ?? ""))
          return .YES
        }, query)
    }
  }

  /// The first value of a query parameter that is not blank.
  package subscript(name: String) -> String? { values(of: name).first }

  package func values(of name: String) -> [String] {
    query.filter { $0.name == name }.compactMap(\.value.trimmed.nonEmpty)
  }

  private static func allowsGzip(_ header: String) -> Bool {
    header == "gzip"
      || header.lowercased().items().contains { offer in
        let (name, weight) = offer.cut(at: ";") ?? (offer, "")
        return name.trimmed == "gzip" && Double(weight.cut(at: "=")?.after.trimmed ?? "1") != 0
      }
  }
}

/// What a route does about a request.
package enum Answer: Sendable {
  /// Slow work is queued by kind, so that a flood of searches cannot hold up a subscriber's calendar.
  package enum Lane: CaseIterable, Sendable {
    case preparation, query
  }

  case now(Int, Reply)
  /// Work too slow for the threads that serve connections.
  case later(Lane, @Sendable () -> Answer)

  /// A line of plain text.
  package static func text(_ status: Int, _ message: String, headers: [(String, String)] = []) -> Answer {
    document(status, message + "\n", type: "text/plain; charset=utf-8", headers: headers)
  }

  /// A small answer that is never cached.
  package static func document(_ status: Int, _ text: String, type: String, headers: [(String, String)] = []) -> Answer
  {
    let own = [("Content-Type", type), ("X-Content-Type-Options", "nosniff"), ("Cache-Control", "no-store")]
    return .now(status, Reply(Bytes(text.utf8), headers: own + headers))
  }
}
