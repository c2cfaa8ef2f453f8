import CLinux
import FoundationEssentials
import Glibc

/// An open file descriptor, closed when the last reference goes.
package final class File: Sendable {
  package let descriptor: Int32
  package let name: String

  package static let standardInput = File(descriptor: STDIN_FILENO, name: "standard input")
  package static let standardOutput = File(descriptor: STDOUT_FILENO, name: "standard output")
  package static let standardError = File(descriptor: STDERR_FILENO, name: "standard error")

  package init(descriptor: Int32, name: String) { (self.descriptor, self.name) = (descriptor, name) }

  package convenience init(_ path: String, flags: Int32 = O_RDONLY, mode: mode_t = 0o666, name: String? = nil) throws {
    let descriptor = open(path, flags | O_CLOEXEC, mode)
    guard descriptor >= 0 else {
      throw Failure.system(flags & O_ACCMODE == O_RDONLY ? "read" : "write", at: name ?? path)
    }
    self.init(descriptor: descriptor, name: name ?? path)
  }

  deinit { close(descriptor) }

  package var isTerminal: Bool { isatty(descriptor) == 1 }
  package var isBeingWritten: Bool { linux_is_open_for_writing(descriptor) }

  /// All that is left, or a refusal if that is more than `limit` bytes.
  package func readAll(limit: Int = Limits.inputBytes) throws -> Bytes {
    var status = stat()
    fstat(descriptor, &status)
    let tooLarge = Failure("is larger than the limit of \(Limits.describe(bytes: limit)); split it up", at: name)
    guard status.st_size <= limit else { throw tooLarge }
    var bytes = try read(upTo: status.st_size + 1)
    while let more = try Optional(read(upTo: 1 << 16)), !more.isEmpty {
      guard bytes.count + more.count <= limit else { throw tooLarge }
      bytes += more
    }
    return bytes
  }

  package func read(upTo count: Int) throws -> Bytes {
    try Bytes(unsafeUninitializedCapacity: count) { buffer, filled in
      filled = try retrying("read") { Glibc.read(descriptor, buffer.baseAddress, count) }
    }
  }

  package func write(_ bytes: Bytes) throws {
    var rest = bytes[...]
    while !rest.isEmpty {
      rest = try rest.dropFirst(
        retrying("write") { rest.withUnsafeBytes { Glibc.write(descriptor, $0.baseAddress, $0.count) } })
    }
  }

  package func write(_ text: String) throws { try write(Bytes(text.utf8)) }

  package func synchronize() throws { _ = try retrying("write") { Int(fsync(descriptor)) } }

  private func retrying(_ action: String, _ call: () -> Int) throws -> Int {
    while true {
      let result = call()
      if result >= 0 { return result }
      if errno != EINTR { throw Failure.system(action, at: name) }
    }
  }
}

/// Enough of `stat` to tell that a file has changed.
package struct FileVersion: Equatable, Sendable {
  package let size: Int
  package let isRegular: Bool
  private let modified: Date
  private let inode: UInt
  /// When its content or its name last changed.
  package let changed: Date

  package init?(_ path: String) {
    var status = stat()
    guard stat(path, &status) == 0 else { return nil }
    func date(_ time: timespec) -> Date {
      Date(timeIntervalSince1970: Double(time.tv_sec) + Double(time.tv_nsec) / 1e9)
    }
    (size, isRegular, inode) = (status.st_size, status.st_mode & S_IFMT == S_IFREG, status.st_ino)
    (modified, changed) = (date(status.st_mtim), date(status.st_ctim))
  }
}

/// File names as text.
package enum FilePath {
  package static func folder(of path: String) -> String {
    path.utf8.lastIndex { $0 == "/" }.map { String(path[..<$0]).nonEmpty ?? "/" } ?? "."
  }

  /// `path` as an absolute path with no `.` in it, starting at `folder` if it is relative.
  package static func resolve(_ path: String, from folder: String = FileManager.default.currentDirectoryPath) -> String
  {
    var whole = path.hasPrefix("/") ? path : folder + "/" + path
    if path.hasPrefix("~/"), let home = environment("HOME") { whole = home + path.dropFirst() }
    return "/" + whole.split(separator: "/").filter { $0 != "." }.joined(separator: "/")
  }

  /// With symbolic links followed; nil if there is no such file.
  package static func real(_ path: String) -> String? {
    guard let resolved = realpath(path, nil) else { return nil }
    defer { free(resolved) }
    return String(cString: resolved)
  }

  package static func names(in folder: String) -> [String] {
    (try? FileManager.default.contentsOfDirectory(atPath: folder)) ?? []
  }

  package static func makeFolder(_ path: String, mode: mode_t = 0o777) throws {
    guard FileVersion(path) == nil else { return }
    if folder(of: path) != path { try makeFolder(folder(of: path)) }
    guard mkdir(path, mode) == 0 || errno == EEXIST else { throw Failure.system("create the folder", at: path) }
  }
}

/// An environment variable that is set and not empty.
package func environment(_ name: String) -> String? {
  getenv(name).flatMap { String(cString: $0).nonEmpty }
}
