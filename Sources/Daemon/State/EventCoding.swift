import Clocks
import Documents
import Events
import Store
import Support

/// Events in the state: a JSON object of paths for each, under its identity.
extension Store {
  func events(on shelf: Shelf, of owner: String, tables: Tables) throws -> [Event] {
    var events: [Event] = []
    try read(shelf, of: owner) { key, bytes in
      var event = try Event(stored: JSON.parse(bytes[...], name: key).first ?? .null, airports: tables.airports)
      event.identity = try Identity(stored: key).orThrow(Failure("not an identity"))
      events.append(event)
    }
    return events
  }
}

extension Changes {
  /// Writes only what differs.
  mutating func replace(_ old: [Event], with new: [Event], on shelf: Store.Shelf, of owner: String) {
    guard old != new else { return }
    let differing = (0..<max(old.count, new.count)).filter { $0 >= min(old.count, new.count) || old[$0] != new[$0] }
    var positions = Dictionary(differing.prefix { $0 < old.count }.map { (old[$0].identity, $0) }) { first, _ in first }
    let changed = differing.prefix { $0 < new.count }.map { new[$0] }.filter { event in
      positions.removeValue(forKey: event.identity).map { old[$0] != event } ?? true
    }
    put(changed, on: shelf, of: owner)
    for identity in positions.keys { remove(identity.description, on: shelf, of: owner) }
  }

  mutating func put(_ events: [Event], on shelf: Store.Shelf, of owner: String) {
    let texts = events.indices.chunks(of: 256).parallelMap { events[$0].map { Bytes($0.stored.utf8) } }
    for (event, text) in zip(events, texts.joined()) {
      put(text, on: shelf, of: owner, key: event.identity.description)
    }
  }
}

extension Event {
  /// Text is a string and a list an array. A time is `{"time": …}`, and an airport carries its name and zone in case
  /// no table knows it.
  var stored: String {
    func text(of airport: Airport) -> String {
      guard airport.position == nil else { return JSON.string(airport.code) }
      let facts = [
        ("code", airport.code), ("name", airport.name), ("city", airport.city), ("zone", airport.zone?.name),
      ]
      return JSON.object(facts.map { ($0, $1.map(JSON.string)) })
    }
    return JSON.object(
      storedValues.map { path, value in
        switch (path, value) {
        case (.movement(let side, .airport), _): (path.description, self[side].airport.map(text))
        case (.field(.diversion), _): (path.description, details.diversion.map(text))
        case (.field(.via), _): (path.description, JSON.array(details.via.map(text)))
        case (_, .time(let moment)): (path.description, "{\"time\":\"\(moment.stored)\"}")
        case (_, .list(let items)): (path.description, JSON.array(items.map(JSON.string)))
        default: (path.description, JSON.string(value.text))
        }
      })
  }

  init(stored object: Node, airports: Airports) throws {
    let unreadable = Failure("not an event")
    func airport(_ node: Node) throws -> Airport {
      let code = try (node.rawText ?? node["code"].rawText).orThrow(unreadable)
      return airports[code]
        ?? Airport(
          .init(
            code: code, name: node["name"].rawText, city: node["city"].rawText,
            zone: node["zone"].text.flatMap(Zone.init(named:))))
    }
    guard object.isMap else { throw unreadable }
    self.init()
    for (key, node) in object.members {
      switch try Path(name: key)
        ?? (key.hasPrefix("extra.") ? Path.extra(String(key.dropFirst(6))) : nil).orThrow(unreadable)
      {
      case .movement(let side, .airport): self[side].airport = try airport(node)
      case .field(.diversion): details.diversion = try airport(node)
      case .field(.via): details.via = try node.items.map(airport)
      case let path where node.isMap:
        set(path, to: .time(try node["time"].text.flatMap(Moment.init(stored:)).orThrow(unreadable)))
      case let path: set(path, to: node.isList ? .list(node.items.compactMap(\.rawText)) : node.rawText.map(Value.text))
      }
    }
  }
}
