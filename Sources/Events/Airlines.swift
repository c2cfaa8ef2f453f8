import Support

/// The carriers that travellers meet, under a user's own additions. Unknown codes pass through as typed.
package struct Airlines: Sendable {
  package struct Airline: Sendable {
    package let iata: String
    package let icao: String?
    package let name: String?

    package init(iata: String, icao: String?, name: String?) { (self.iata, self.icao, self.name) = (iata, icao, name) }
  }

  private var byCode: [String: Airline] = [:]
  private var byName: [String: Airline] = [:]

  package init() {
    // Where two carriers have held one code, the table lists the present holder first.
    for cells in Resource.airlines.rows.reversed() { add(Airline(iata: cells[0], icao: cells[1], name: cells[2])) }
  }

  package mutating func add(_ airline: Airline) {
    for case let code? in [airline.iata, airline.icao] { byCode[code] = airline }
    if let name = airline.name { byName[name.lowercased()] = airline }
  }

  /// By IATA or ICAO code, in upper case.
  package subscript(code: String) -> Airline? { byCode[code] }

  /// The code that `ba`, `BAW`, `British Airways` or `British Airways (BA/BAW)` means.
  package func code(for text: String) -> String? {
    if let known = byCode[text] ?? byCode[text.uppercased()] ?? byName[text.lowercased()] { return known.iata }
    if text.hasSuffix(")"), let open = text.lastIndex(of: "(") {
      return String(text[open...]).items(separatedBy: "(/)").first.flatMap(code(for:))
    }
    return FlightNumber.isDesignator(text.utf8) ? text.uppercased() : nil
  }
}

/// The reference data that reading a flight needs.
package struct Tables: Sendable {
  package var airports = Airports()
  package var airlines = Airlines()

  package static let builtIn = Tables()
}
