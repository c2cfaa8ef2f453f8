# Your own flights, filled in and kept up to date on a free API plan.
#   export AERODATABOX_KEY=... CALENDAR_TOKEN=$(flightcal token) NTFY_URL=https://ntfy.sh/a-topic-of-your-own
#   flightcal check --config config/my-trips.yaml
server:
  listen: 127.0.0.1:8080
feeds:
  trips: {path: trips.csv}          # a flight number and a date is enough
  live:
    format: aerodatabox
    api_key: {env: AERODATABOX_KEY}
    follow: trips
    budget: 200/month               # a hard cap; a request costs 2 of the plan's units
calendars:
  trips:
    name: My flights
    feeds: [live]
    alarms: [3h]
    times: local
    serve: {token: {env: CALENDAR_TOKEN}}
    notify: {url: {env: NTFY_URL}}
