import Clocks

/// What a key path names in one event.
package enum Value: Hashable, Sendable {
  case text(String)
  case time(Moment)
  case number(Int)
  case list([String])

  /// As it is written in CSV and in messages.
  package var text: String {
    switch self {
    case .text(let text): text
    case .time(let moment): moment.description
    case .number(let number): String(number)
    case .list(let items): items.joined(separator: ", ")
    }
  }

  package var moment: Moment? { if case .time(let moment) = self { moment } else { nil } }
}
