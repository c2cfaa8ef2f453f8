# Oslo Airport, live, from Avinor's open feed. It needs no key:
#   flightcal run --config config/oslo-live.yaml
server:
  listen: 127.0.0.1:8080
feeds:
  oslo:
    format: avinor
    airport: OSL          # or any other of Avinor's airports: BGO, TRD, SVG, TOS, ...
    every: 3m             # Avinor allows no faster
calendars:
  departures:
    name: Oslo departures
    feeds: [oslo]
    key: departure        # flights with no departure time are left out
    layout: moment        # the board has no time for the other end
    serve: public
  arrivals:
    name: Oslo arrivals
    feeds: [oslo]
    key: arrival
    layout: moment
    serve: public
