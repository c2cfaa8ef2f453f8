# Hong Kong's arrivals as one calendar entry an hour, and as a page for a wall display. It needs no key.
server:
  listen: 127.0.0.1:8080
feeds:
  hong-kong: {format: hkia, direction: arrivals, every: 5m}
calendars:
  arrivals:
    name: Hong Kong arrivals
    feeds: [hong-kong]
    key: arrival
    zone: Asia/Hong_Kong
    layout: hourly
    since: -6h
    serve: public
