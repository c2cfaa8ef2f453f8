import Clocks
import Events
import Support
import Timeline

/// The timeline as a web page: one day of it when served, and every day, shown one at a time, as a file.
package struct Page {
  /// What only a served page has.
  package struct Service {
    /// The request's parameters, which every link keeps.
    package var query: [(name: String, value: String)]
    package var day: Day?
    package var search: String?
    package var feedURL: String
    package var needsLogin: Bool
    /// When the feeds last answered.
    package var confirmed: Instant?
    package var isStale: Bool

    package init(
      query: [(name: String, value: String)], day: Day?, search: String?, feedURL: String, needsLogin: Bool,
      confirmed: Instant?, isStale: Bool
    ) {
      (self.query, self.day, self.search, self.feedURL) = (query, day, search, feedURL)
      (self.needsLogin, self.confirmed, self.isStale) = (needsLogin, confirmed, isStale)
    }
  }

  let selection: Selection
  let now: Instant
  let service: Service?
  private let title: String
  private let credits: [(text: String, link: String?)]
  private let hasFlights: Bool

  /// `creditLinks` gives the site of each known provider's notice; other text is never made a link.
  package init(_ whole: Selection, now: Instant, creditLinks: [String: String], service: Service? = nil) {
    let words = service?.search?.lowercased().items(separatedBy: " ").prefix(8) ?? []
    selection =
      words.isEmpty
      ? whole
      : whole.narrowed { event in
        let text = Self.searchText(of: event, row: BoardRow(event, in: whole)).lowercased()
        return words.allSatisfy { text.utf8.firstRange(of: $0.utf8) != nil }
      }
    (self.now, self.service, hasFlights) = (now, service, whole.events.contains(where: \.isFlight))
    title = whole.settings.name ?? (hasFlights ? "Flights" : "Events")
    credits = whole.credits.map { ($0, creditLinks[$0]) }
  }

  var today: Day { Moment(now, in: selection.zone).day }

  package var html: HTML {
    let days = selection.timeline.days
    let opening = service?.day ?? (days.first { $0.day >= today } ?? days.last)?.day ?? today
    let shown = service == nil && !days.isEmpty ? days : [days.first { $0.day == opening } ?? (opening, [])]
    let dates = days.map(\.day)
    let sections = shown.map { section(for: $0.day, buckets: $0.buckets, among: dates, isOpening: $0.day == opening) }
    return .document(
      title: title, isLive: service != nil,
      body: """
        <header><h1>\(title)</h1>\(html: sideSwitch)\(html: searchForm)\(html: subscription)</header>
        <main>\(html: warning)\(html: sections)\(html: undated)\(html: footer)</main>
        """)
  }

  /// This page with one parameter changed.
  func link(_ name: String, _ value: String) -> String {
    let query = (service?.query ?? []).filter { $0.name != name } + [(name, value)]
    return "?" + query.map { "\($0.name.percentEncoded)=\($0.value.percentEncoded)" }.joined(separator: "&")
  }

  static func searchText(of event: Event, row: BoardRow) -> String {
    ([row.name, row.place, row.remark] + row.facts + event.numbers.map(\.description)).present(joinedBy: " ")
  }

  private var sideSwitch: HTML? {
    guard service != nil, hasFlights else { return nil }
    let current = selection.settings.key == .start ? .departure : selection.settings.key.side
    let links = [(Side.departure, "Departures"), (.arrival, "Arrivals")].map { side, label -> HTML in
      #"<a href="\#(link("key", side.rawValue))"\#(html: side == current ? #" aria-current="page""# : "")>\#(label)</a>"#
    }
    return #"<nav class="switch" aria-label="Order by">\#(html: links)</nav>"#
  }

  /// A file has no server to ask, so there the script shows the form.
  private var searchForm: HTML {
    let kept = (service?.query ?? []).filter { $0.name != "q" && $0.name != "day" }.map { name, value -> HTML in
      #"<input type="hidden" name="\#(name)" value="\#(value)">"#
    }
    return """
      <form role="search"\(html: service == nil ? " hidden" : "")>\(html: kept)<input type="search" name="q" \
      value="\(service?.search)" placeholder="Flight, city or gate" aria-label="Search"><button>Search</button></form>
      """
  }

  private var subscription: HTML? {
    service.map {
      #"<details><summary>Subscribe</summary>\#(html: .subscribeLinks(to: $0.feedURL, name: title, needsLogin: $0.needsLogin))</details>"#
    }
  }

  private var confirmation: String? { service?.confirmed.map { Moment($0, in: selection.zone).shortName } }

  private var warning: HTML? {
    guard service?.isStale == true else { return nil }
    return
      #"<p class="stale" role="alert">⚠ This may be out of date: a feed is not answering\#(confirmation.map { ", last confirmed \($0)" }).</p>"#
  }

  private var undated: HTML? {
    let slots = selection.timeline.undated
    guard !slots.isEmpty else { return nil }
    return """
      <details class="undated"><summary>\(slots.count) with no \(selection.settings.key.description) time</summary>\
      <ul class="cards">\(html: slots.prefix(service == nil ? .max : 500).map(card))</ul></details>
      """
  }

  private var footer: HTML {
    let notices = credits.map { text, link -> HTML in
      link.map { #"<a href="\#($0)" rel="noreferrer">\#(text)</a>"# } ?? "<span>\(text)</span>"
    }
    let age = confirmation.map { "Data last confirmed \($0)" } ?? "Made \(Moment(now, in: selection.zone).shortName)"
    return """
      <footer><span>Times in \(selection.zone.name)</span><span id="confirmed">\(age)</span>\(html: notices)\
      <span id="offline" role="alert" hidden>⚠ The server cannot be reached</span></footer>
      """
  }
}
