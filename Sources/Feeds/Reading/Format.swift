import Support

package enum Format: String, CaseIterable, Sendable {
  case csv, json, jsonl, ics, xml
  case flighty, myflightradar24, openflights, tripit
  case schemaOrg = "schema-org"
  case bts, nycflights13, ssim
  case avinor, hkia, aerodatabox, aeroapi, aviationstack, airlabs, schiphol

  package var summary: String {
    switch self {
    case .csv: "a table whose headers are key paths, or any table with a mapping"
    case .json: "an array of objects whose keys are key paths, or any JSON with a mapping"
    case .jsonl: "the same objects, one on each line"
    case .ics: "iCalendar, from any calendar app or airline"
    case .xml: "any XML, with a mapping"
    case .flighty: "the CSV export of the Flighty app"
    case .myflightradar24: "the CSV export of myFlightradar24"
    case .openflights: "an OpenFlights CSV flight log"
    case .tripit: "a TripIt calendar feed"
    case .schemaOrg: "schema.org FlightReservation JSON-LD, alone or in an HTML e-mail"
    case .bts: "US Bureau of Transportation Statistics on-time CSV"
    case .nycflights13: "flights.csv of the nycflights13 data set"
    case .ssim: "an IATA SSIM chapter 7 schedule"
    case .avinor: "live boards of Norway's airports, with no key"
    case .hkia: "live boards of Hong Kong International Airport, with no key"
    case .aerodatabox: "AeroDataBox boards and flights"
    case .aeroapi: "FlightAware AeroAPI boards and flights"
    case .aviationstack: "aviationstack boards and flights"
    case .airlabs: "AirLabs boards and flights"
    case .schiphol: "Amsterdam Schiphol boards and flights"
    }
  }

  package var provider: (any Provider.Type)? {
    switch self {
    case .avinor: Avinor.self
    case .hkia: HongKongAirport.self
    case .aerodatabox: AeroDataBox.self
    case .aeroapi: AeroAPI.self
    case .aviationstack: Aviationstack.self
    case .airlabs: AirLabs.self
    case .schiphol: Schiphol.self
    default: nil
    }
  }

  /// The site of each provider's credit.
  package static let creditLinks = Dictionary(uniqueKeysWithValues: allCases.compactMap { $0.provider?.facts.credit })

  /// In the order in which they are recognised; the own CSV would accept most of the others' headers.
  static let tables: [(format: Format, layout: any TableLayout.Type)] = [
    (.flighty, Flighty.self), (.myflightradar24, MyFlightradar24.self), (.openflights, OpenFlights.self),
    (.nycflights13, NYCFlights13.self), (.bts, BTS.self), (.csv, OwnTable.self),
  ]
}
