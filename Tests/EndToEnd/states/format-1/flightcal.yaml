state: state
feeds:
  live: {url: "http://127.0.0.1:1/feed", budget: 10/day}
calendars:
  main:
    feeds: [live]
    times: local
    alarms: [3h]
    file: main.ics
    notify: {url: "http://127.0.0.1:1/alerts"}
