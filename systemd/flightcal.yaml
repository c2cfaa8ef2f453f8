# flightcal's configuration as a service. After a change: flightcal check, then systemctl reload flightcal.
# The manual and more examples are in /usr/share/doc/flightcal.
server:
  listen: 127.0.0.1:8080
feeds:
  timetable: {path: timetable.csv}    # an invented sample; put your own feeds here
calendars:
  sample:
    feeds: [timetable]
    zone: Europe/Oslo
    since: -1d
    until: 7d
    serve: public
