import FoundationEssentials
import Support

/// Writes that wait for a commit. Only the last to each record is kept, so they stay bounded while a disk is full.
package struct Changes: Sendable {
  struct Place: Hashable {
    let shelf: Store.Shelf
    let owner: String
  }

  /// By key. Nil removes the record.
  private(set) var values: [Place: [String: Bytes?]] = [:]

  package init() {}

  package mutating func put(_ bytes: Bytes, on shelf: Store.Shelf, of owner: String, key: String) {
    values[Place(shelf: shelf, owner: owner), default: [:]][key] = bytes
  }

  /// Writes the record as JSON.
  package mutating func put(record: some Encodable, on shelf: Store.Shelf, of owner: String, key: String = "") {
    let encoder = JSONEncoder()
    encoder.outputFormatting = .sortedKeys
    // Only a number that is not finite can fail to encode, and records hold none.
    if let data = try? encoder.encode(record) { put(Bytes(data), on: shelf, of: owner, key: key) }
  }

  package mutating func remove(_ key: String, on shelf: Store.Shelf, of owner: String) {
    values[Place(shelf: shelf, owner: owner), default: [:]][key] = .some(nil)
  }
}
