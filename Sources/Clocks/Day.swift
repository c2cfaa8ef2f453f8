import Support

/// A date in the Gregorian calendar, in no zone.
package struct Day: Hashable, Strideable, Sendable, CustomStringConvertible {
  /// Days since 1970-01-01.
  package let number: Int

  /// libical writes a year after 3000 as zeros, so this leaves room to add the longest durations.
  package static let years = 1600...2399
  package static let monthNames = [
    "January", "February", "March", "April", "May", "June", "July", "August", "September", "October", "November",
    "December",
  ]
  package static let weekdayNames = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]

  package init(number: Int) { self.number = number }

  /// Nil for a date that does not exist, such as 30 February.
  package init?(year: Int, month: Int, day: Int) {
    guard Self.years.contains(year), (1...12).contains(month), (1...Self.length(ofMonth: month, in: year)).contains(day)
    else { return nil }
    // Counting years from March puts the leap day last.
    let marchYear = month > 2 ? year : year - 1
    let dayOfYear = (153 * ((month + 9) % 12) + 2) / 5 + day - 1
    number = marchYear * 365 + marchYear / 4 - marchYear / 100 + marchYear / 400 + dayOfYear - 719_468
  }

  package var parts: (year: Int, month: Int, day: Int) {
    let era = (number + 719_468).floorDivided(by: 146_097)
    let dayOfEra = number + 719_468 - era * 146_097
    let yearOfEra = (dayOfEra - dayOfEra / 1460 + dayOfEra / 36524 - dayOfEra / 146_096) / 365
    let dayOfYear = dayOfEra - (365 * yearOfEra + yearOfEra / 4 - yearOfEra / 100)
    let marchMonth = (5 * dayOfYear + 2) / 153
    let month = (marchMonth + 2) % 12 + 1
    return (era * 400 + yearOfEra + (month <= 2 ? 1 : 0), month, dayOfYear - (153 * marchMonth + 2) / 5 + 1)
  }

  /// 1 for Monday to 7 for Sunday.
  package var weekday: Int { number + 3 - (number + 3).floorDivided(by: 7) * 7 + 1 }

  /// `2027-01-14`.
  package var description: String {
    let (year, month, day) = parts
    return "\(year)-\(month.padded(2))-\(day.padded(2))"
  }

  /// `Thu 14 Jan`.
  package var shortName: String {
    let (_, month, day) = parts
    return String(unsafeUninitializedCapacity: 10) { text in
      let end = day < 10 ? 5 : 6
      text.initialize(repeating: UInt8(ascii: " "))
      _ = text[0...].update(from: Self.shortWeekdays[weekday - 1].utf8)
      text.write(day, in: 4..<end)
      _ = text[(end + 1)...].update(from: Self.shortMonths[month - 1].utf8)
      return end + 4
    }
  }

  /// `Thursday 14 January 2027`.
  package var longName: String {
    let (year, month, day) = parts
    return "\(Self.weekdayNames[weekday - 1]) \(day) \(Self.monthNames[month - 1]) \(year)"
  }

  package func at(_ secondsAfterMidnight: Int) -> WallTime { WallTime(seconds: number * .day + secondsAfterMidnight) }

  package func advanced(by days: Int) -> Day { Day(number: number + days) }
  package func distance(to other: Day) -> Int { other.number - number }
  package static func + (day: Day, days: Int) -> Day { day.advanced(by: days) }
  package static func == (left: Day, right: Day) -> Bool { left.number == right.number }
  package static func < (left: Day, right: Day) -> Bool { left.number < right.number }

  package static func length(ofMonth month: Int, in year: Int) -> Int {
    switch month {
    case 2: year % 4 == 0 && (year % 100 != 0 || year % 400 == 0) ? 29 : 28
    case 4, 6, 9, 11: 30
    default: 31
    }
  }

  static let shortMonths = monthNames.map { String($0.prefix(3)) }
  static let shortWeekdays = weekdayNames.map { String($0.prefix(3)) }
}

/// What a clock and calendar on the wall show, in no zone.
package struct WallTime: Hashable, Comparable, Sendable {
  /// Seconds since that clock showed 1970-01-01 00:00.
  package let seconds: Int

  package init(seconds: Int) { self.seconds = seconds }

  package var day: Day { Day(number: seconds.floorDivided(by: .day)) }
  package var secondsAfterMidnight: Int { seconds - day.number * .day }

  package var time: (hour: Int, minute: Int, second: Int) {
    let seconds = secondsAfterMidnight
    return (seconds / .hour, seconds / .minute % 60, seconds % 60)
  }

  /// `08:20`.
  package var clock: String {
    let (hour, minute, _) = time
    return String(unsafeUninitializedCapacity: 5) {
      $0.write(hour * 1000 + minute, in: 0..<5)
      $0[2] = UInt8(ascii: ":")
      return 5
    }
  }

  /// `2027-01-14T08:20:00`.
  package var extended: String { "\(day)T\(clock):\(time.second.padded(2))" }

  /// `20270114T0820`, with the seconds only if there are any.
  package var compact: String {
    let ((year, month, day), (hour, minute, second)) = (day.parts, time)
    return String(unsafeUninitializedCapacity: 15) {
      $0.write(year * 10000 + month * 100 + day, in: 0..<8)
      $0[8] = UInt8(ascii: "T")
      $0.write(hour * 10000 + minute * 100 + second, in: 9..<15)
      return second == 0 ? 13 : 15
    }
  }

  package static func + (time: WallTime, seconds: Int) -> WallTime { WallTime(seconds: time.seconds + seconds) }
  package static func < (left: WallTime, right: WallTime) -> Bool { left.seconds < right.seconds }
}

extension UnsafeMutableBufferPointer<UInt8> {
  /// The last digits of a number, with leading zeros.
  fileprivate func write(_ number: Int, in places: Range<Int>) {
    var rest = number.magnitude
    for place in places.reversed() { (self[place], rest) = (UInt8(48 + rest % 10), rest / 10) }
  }
}
