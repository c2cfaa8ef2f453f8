import Glibc
import Support

/// Turns an input's bytes into UTF-8.
enum Encoding {
  static func checked(_ name: String) throws -> String {
    iconv_close(try converter(from: name))
    return name
  }

  static func convert(_ bytes: consuming Bytes, from encoding: String, name: String) throws -> Bytes {
    let converter = try converter(from: encoding)
    defer { iconv_close(converter) }
    var input = bytes
    let count = input.count
    return try Bytes(unsafeUninitializedCapacity: count * 4 + 4) { output, filled in
      try input.withUnsafeMutableBytes { input in
        var source = input.baseAddress?.assumingMemoryBound(to: CChar.self)
        var target = UnsafeMutableRawPointer(output.baseAddress)?.assumingMemoryBound(to: CChar.self)
        var (unread, room) = (count, output.count)
        guard iconv(converter, &source, &unread, &target, &room) >= 0 else {
          throw Failure("is not \(encoding) text at byte \(count - unread + 1); name another with --encoding", at: name)
        }
        filled = output.count - room
      }
    }
  }

  static func requireUTF8(_ bytes: ArraySlice<UInt8>, name: String) throws {
    var fault = bytes.prefix(4096).firstIndex(of: 0).map { $0 - bytes.startIndex }
    do { _ = try UTF8Span(validating: bytes.span) } catch { fault = error.byteOffsets.lowerBound }
    guard let fault else { return }
    throw Failure(
      "is not UTF-8 text; save it as UTF-8, or name its encoding, such as --encoding windows-1252 or --encoding utf-16 "
        + "(encoding in a feed)", at: "\(name):\(1 + bytes.prefix(fault).count { $0 == 10 })")
  }

  private static func converter(from name: String) throws -> iconv_t {
    // iconv takes a suffix such as //IGNORE, which would lose text without a word.
    let known = ["latin-1": "latin1", "utf-8-sig": "utf-8", "macroman": "macintosh"][name.lowercased()] ?? name
    guard !name.contains("/"), let converter = iconv_open("UTF-8", known), Int(bitPattern: converter) != -1 else {
      throw Failure("unknown encoding \(name.quoted); iconv --list shows the known ones")
    }
    return converter
  }
}
