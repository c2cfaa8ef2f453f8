import Foundation
import Testing
import Timeline

private struct Train: Equatable {
  let name: String
  let leaves: Date
  var arrives: Date?
}

private func date(_ text: String) throws -> Date { try Date(text, strategy: .iso8601) }

private func timeline(_ times: String..., in zone: String = "UTC") throws -> Timeline<Train> {
  let trains = try times.map { Train(name: $0, leaves: try date($0)) }
  return Timeline(trains, by: \.leaves, in: try #require(TimeZone(identifier: zone)))
}

/// An event every quarter of an hour, for three days from `start`.
private func hours(of day: String, from start: String, in zone: String) throws -> [Timeline<Date>.Bucket] {
  let first = try date(start)
  let times = (0..<288).map { first.addingTimeInterval(Double($0) * 900) }
  return Timeline(times, by: \.self, in: try #require(TimeZone(identifier: zone))).buckets.filter {
    $0.hour.dayLabel == day
  }
}

@Test func emptyInputHasNoHours() throws {
  let empty = try timeline()
  #expect(empty.earliest == nil && empty.latest == nil && empty.buckets.isEmpty)
  #expect(empty.events(in: Date.distantPast..<Date.distantFuture).isEmpty)
  #expect(empty.render { hour, _ in hour.label } == [])
}

@Test func oneTwentyComesAfterElevenTen() throws {
  let night = try timeline("2027-01-15T01:20:00Z", "2027-01-14T23:10:00Z")
  #expect(night.render { hour, _ in "\(hour.dayLabel) \(hour.label)" } == ["2027-01-14 23:00", "2027-01-15 01:00"])
  #expect(night.earliest?.label == "23:00" && night.latest?.label == "01:00")
}

@Test func theSameHourOnSeveralDaysStaysApart() throws {
  let days = try timeline(
    "2027-01-14T08:05:00Z", "2127-01-14T08:10:00Z", "2027-01-15T08:10:00Z", "2027-01-14T08:59:59Z")
  #expect(days.buckets.map(\.events.count) == [2, 1, 1])
  #expect(days.buckets.map(\.hour.dayLabel) == ["2027-01-14", "2027-01-15", "2127-01-14"])
}

@Test func anHourHoldsItsStartAndNotItsEnd() throws {
  let edges = try timeline("2027-01-14T07:59:59Z", "2027-01-14T08:00:00Z", "2027-01-14T09:00:00Z")
  let eight = try #require(Hour(containing: date("2027-01-14T08:30:00Z"), in: TimeZone.gmt))
  #expect(edges.events(in: eight).map(\.name) == ["2027-01-14T08:00:00Z"])
  #expect(edges.events(in: eight.start..<eight.end + 1).count == 2)
}

@Test func timesBefore1970RoundDown() throws {
  #expect(try timeline("1969-12-31T23:59:59Z").render { hour, _ in hour.dayLabel + hour.label } == ["1969-12-3123:00"])
}

@Test func theDayThatClocksGoForwardHas23Hours() throws {
  let day = try hours(of: "2027-03-28", from: "2027-03-27T00:00:00Z", in: "Europe/Oslo")
  #expect(day.count == 23 && day.allSatisfy { $0.events.count == 4 })
  #expect(day.prefix(3).map(\.hour.label) == ["00:00", "01:00", "03:00"])
}

@Test func theDayThatClocksGoBackHas25Hours() throws {
  let day = try hours(of: "2027-10-31", from: "2027-10-30T00:00:00Z", in: "Europe/Oslo")
  #expect(day.count == 25 && day.allSatisfy { $0.events.count == 4 })
  #expect(day[2...3].map { $0.hour.label + $0.hour.offsetLabel } == ["02:00+02:00", "02:00+01:00"])
}

@Test func kathmanduHoursStartAtAQuarterPastInUTC() throws {
  let board = try timeline("2027-01-14T02:14:00Z", "2027-01-14T02:15:00Z", in: "Asia/Kathmandu")
  #expect(board.buckets.map(\.hour.label) == ["07:00", "08:00"])
  #expect(try board.latest?.start == date("2027-01-14T02:15:00Z") && board.latest?.offsetLabel == "+05:45")
}

@Test(arguments: [
  ("2027-10-03", "2027-10-02T00:00:00Z", "02:30", 94), ("2027-04-04", "2027-04-03T00:00:00Z", "01:30", 98),
])
func lordHoweHasAHalfHourWhenItsClocksChange(day: String, start: String, label: String, quarters: Int) throws {
  let buckets = try hours(of: day, from: start, in: "Australia/Lord_Howe")
  #expect(buckets.filter { $0.events.count != 4 }.map { "\($0.hour.label) \($0.events.count)" } == ["\(label) 2"])
  #expect(buckets.map(\.events.count).reduce(0, +) == quarters)
  #expect(zip(buckets, buckets.dropFirst()).allSatisfy { $0.hour.end == $1.hour.start })
}

@Test func missingAndEndlessTimesAreUndated() throws {
  let noon = try date("2027-01-14T12:00:00Z")
  let arrivals = [nil, noon, Date(timeIntervalSince1970: .nan), noon, Date(timeIntervalSince1970: .infinity)]
  let trains = arrivals.enumerated().map { Train(name: String($0), leaves: noon, arrives: $1) }
  let board = Timeline(trains, by: \.arrives, in: TimeZone.gmt)
  #expect(board.events.map(\.name) == ["1", "3"])
  #expect(board.undated.map(\.name) == ["0", "2", "4"])
}

@Test func anyTypeCanBeTheZone() throws {
  struct Ship: TimelineZone {
    func secondsFromGMT(for _: Date) -> Int { -9000 }
  }
  let hour = try #require(Timeline([date("2027-01-14T00:00:00Z")], by: \.self, in: Ship()).earliest)
  #expect([hour.dayLabel, hour.label, hour.offsetLabel] == ["2027-01-13", "21:00", "-02:30"])
}
