import Events
import ICalendar
import Support

/// One state of a calendar. It never changes, so files, subscribers and CalDAV can each read it in their own time.
package struct Publication: Sendable {
  package let selection: Selection
  /// One for each of the first entries; any entries after those are notices.
  package let items: [Item]
  package let entries: [PublishedEntry]

  /// The entries of each file, by its name without extension.
  package var parts: [String: [PublishedEntry]] {
    var parts: [String: [PublishedEntry]] = [:]
    for (index, entry) in entries.enumerated() {
      parts[(index < items.count ? selection.stem(of: items[index]) : nil) ?? "_notice", default: []].append(entry)
    }
    return parts
  }

  /// The event behind the entry at `index`, if it stands for just one.
  package func event(at index: Int) -> Event? {
    if index < items.count, case .event(let slot, _) = items[index] { selection.events[slot.position] } else { nil }
  }

  /// The entries for some of the events. An hour keeps its revision but lists only those.
  package func entries(for isWanted: (Event) -> Bool) -> [PublishedEntry] {
    let writer = EntryWriter()
    let narrowed = zip(items, entries).compactMap { item, whole -> PublishedEntry? in
      switch item {
      case .event(let slot, _): return isWanted(selection[slot]) ? whole : nil
      case .hour(let slots, let bucket, let part):
        let wanted = slots.filter { isWanted(selection[$0]) }
        guard !wanted.isEmpty else { return nil }
        var content = Bytes()
        writer.writeContent(
          of: selection.entry(for: .hour(wanted, bucket: bucket, part: part), stamp: whole.revision.modified),
          to: &content)
        return PublishedEntry(
          uid: whole.uid, revision: whole.revision, content: content, start: whole.start, localTimes: whole.localTimes,
          writer: writer)
      }
    }
    return narrowed + entries[items.count...]
  }
}

extension PublishedEntry {
  /// The entry alone in a VCALENDAR with no METHOD, as CalDAV stores it, under a UID and revision of the server's.
  package func resource(uid: String, revision: Revision) -> Bytes {
    let isOwn = uid == self.uid && revision == self.revision
    let entry =
      isOwn
      ? self
      : PublishedEntry(
        uid: uid, revision: revision, content: content, start: start, localTimes: localTimes, writer: EntryWriter())
    return CalendarText([entry], in: Envelope()).bytes
  }

  /// What a calendar app would show of it.
  package var shown: Occurrence? { StoredEntry(resource(uid: uid, revision: revision))?.occurrence }
}

/// Published entries in a VCALENDAR, put together only when its bytes are needed.
package struct CalendarText: Sendable {
  private let opening: Bytes
  private let entries: [PublishedEntry]

  package init(_ entries: [PublishedEntry], in envelope: Envelope) {
    var zones = ZoneUse()
    for entry in entries { zones.add(entry.localTimes) }
    (self.entries, opening) = (entries, envelope.opening(zones: zones, isEmpty: entries.isEmpty))
  }

  package var tag: Digest { Digest(combining: [Digest(opening)] + entries.map(\.tag)) }
  package var size: Int {
    entries.reduce(opening.count + Envelope.closing.count) { $0 + $1.head.count + $1.content.count }
  }

  package var bytes: Bytes {
    var bytes = opening
    bytes.reserveCapacity(size)
    for entry in entries {
      bytes += entry.head
      bytes += entry.content
    }
    bytes += Envelope.closing
    return bytes
  }
}
