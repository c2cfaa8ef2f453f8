import Glibc
import Support

/// A host and port to listen on, such as `127.0.0.1:8080` or `[::]:8080`.
package struct Endpoint: Hashable, Sendable, CustomStringConvertible {
  package let host: String
  package let port: UInt16

  package init(_ text: String) throws {
    let colon = text.lastIndex(of: ":") ?? text.startIndex
    let host = text[..<colon].filter { !"[]".contains($0) }
    guard let port = UInt16(text[colon...].trimmingPrefix(":")), !host.contains(":") || text.hasPrefix("[") else {
      throw Failure("\(text.quoted) is not HOST:PORT; write it like 127.0.0.1:8080 or \"[::1]:8080\"")
    }
    (self.host, self.port) = (host.nonEmpty ?? "127.0.0.1", port)
  }

  /// Where a socket is bound; nil if it is not an internet socket.
  package init?(socket: Int32) {
    var (address, length) = (sockaddr_storage(), socklen_t(MemoryLayout<sockaddr_storage>.size))
    var (host, port) = ([CChar](repeating: 0, count: 64), [CChar](repeating: 0, count: 8))
    let isNamed = withUnsafeMutableBytes(of: &address) { storage in
      let address = storage.baseAddress?.assumingMemoryBound(to: sockaddr.self)
      return getsockname(socket, address, &length) == 0
        && getnameinfo(address, length, &host, 64, &port, 8, NI_NUMERICHOST | NI_NUMERICSERV) == 0
    }
    func text(_ characters: [CChar]) -> String {
      String(utf8: characters.prefix { $0 != 0 }.map(UInt8.init(bitPattern:)))
    }
    guard isNamed, let number = UInt16(text(port)) else { return nil }
    (self.host, self.port) = (text(host), number)
  }

  package var description: String { host.contains(":") ? "[\(host)]:\(port)" : "\(host):\(port)" }

  /// How a browser on this machine reaches it.
  package var localURL: String { ["0.0.0.0", "::"].contains(host) ? "http://localhost:\(port)" : "http://\(self)" }

  /// A listening socket, which the caller owns.
  package func listen() throws -> Int32 {
    var hints = addrinfo()
    (hints.ai_flags, hints.ai_socktype) = (AI_PASSIVE, Int32(SOCK_STREAM.rawValue))
    var found: UnsafeMutablePointer<addrinfo>?
    guard getaddrinfo(host, String(port), &hints, &found) == 0, let address = found?.pointee else {
      throw Failure("cannot listen on \(self): the host is unknown; change server.listen")
    }
    defer { freeaddrinfo(found) }
    let descriptor = socket(address.ai_family, address.ai_socktype | Int32(SOCK_CLOEXEC.rawValue), 0)
    var (on, off) = (Int32(1), Int32(0))
    setsockopt(descriptor, SOL_SOCKET, SO_REUSEADDR, &on, 4)
    setsockopt(descriptor, Int32(IPPROTO_IPV6), IPV6_V6ONLY, &off, 4)
    guard descriptor >= 0, bind(descriptor, address.ai_addr, address.ai_addrlen) == 0,
      Glibc.listen(descriptor, 4096) == 0
    else {
      let cause = Failure.system("listen on \(self)")
      close(descriptor)
      throw Failure("\(cause.message); change server.listen")
    }
    return descriptor
  }
}
