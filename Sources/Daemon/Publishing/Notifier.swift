import Clocks
import HTTP
import Store
import Support

/// Posts the alerts that are queued in the state, in order, and removes each once it is taken.
final class Notifier: Carrier, @unchecked Sendable {
  /// News of a flight is worthless after this long, and the limit ends the repeats to an endpoint that never confirms.
  private static let lifetime = Seconds.day
  /// Answers that are about one message, which would be refused again.
  private static let refusals = [400, 413, 415, 422]

  private let calendar: PublishedCalendar
  private let webhook: PublishedCalendar.Webhook
  private let context: Context
  private lazy var client = Client(timeout: 15, authorities: webhook.authorities)

  init?(for calendar: PublishedCalendar, context: Context) {
    guard let webhook = calendar.webhook else { return nil }
    (self.calendar, self.webhook, self.context) = (calendar, webhook, context)
  }

  func deliver(_: Edition, isWanted: () -> Bool) -> Delivery {
    var delivery = Delivery()
    do {
      for (key, alert) in try context.store.records(Alert.self, on: .alert, of: calendar.id) {
        let isExpired = context.clock.now - alert.created > Self.lifetime
        if let reason = isExpired ? "could not be delivered within a day" : try post(alert) {
          delivery.refusal = "an alert \(reason) and is dropped; check notify's url and format"
          context.log.warning("calendar \(calendar.name): dropped alert: \(alert.text)")
        }
        var changes = Changes()
        changes.remove(key, on: .alert, of: calendar.id)
        try context.store.commit(changes)
      }
    } catch { delivery.error = error }
    return delivery
  }

  /// Why the endpoint will never take it; nil if it did.
  private func post(_ alert: Alert) throws -> String? {
    let hold = Hold(store: context.store, owner: calendar.id, key: Target.notify.rawValue)
    try hold.check(at: context.clock.now)
    var request = Request("POST", webhook.address)
    let (type, body) =
      webhook.format == .json ? ("application/json", alert.json) : ("text/plain; charset=utf-8", alert.text)
    (request.headers["Content-Type"], request.credentials, request.body) = (type, webhook.headers, Bytes(body.utf8))
    let response = try client.send(request)
    if response.isSuccess { return nil }
    if Self.refusals.contains(response.status) { return "is refused with HTTP \(response.status)" }
    try hold.obey(response, now: context.clock.now)
    throw response.refusal
  }
}
