# A driver's pick-ups at Oslo: a slot 35 minutes after each landing, which moves when the flight does.
#   export CALENDAR_TOKEN=$(flightcal token)
server:
  listen: 127.0.0.1:8080
feeds:
  bookings: {path: pick-ups.csv}
  board:
    format: avinor
    airport: OSL
    direction: arrivals
    follow: bookings                # keeps only the booked flights
calendars:
  pick-ups:
    feeds: [board]
    key: arrival
    layout: moment
    offset: 35m
    length: 45m
    title: "{passenger}, {flight} lands {arrival}"
    alarms: [1h]
    serve: {token: {env: CALENDAR_TOKEN}}
