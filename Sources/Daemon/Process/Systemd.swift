import CSystemd
import Glibc
import Support

/// The service manager. Outside one, all of this does nothing.
struct Systemd {
  /// A listening socket from socket activation.
  let socket: Int32? = sd_listen_fds(1) > 0 ? SD_LISTEN_FDS_START : nil

  private let watchdogInterval: Duration? = {
    var microseconds: UInt64 = 0
    return sd_watchdog_enabled(0, &microseconds) > 0 ? .microseconds(microseconds / 3) : nil
  }()
  private var lastFed: ContinuousClock.Instant?
  private var status = ""

  func ready() { sd_notify(0, "READY=1") }
  func stopping() { sd_notify(0, "STOPPING=1") }

  func reloading() {
    var time = timespec()
    clock_gettime(CLOCK_MONOTONIC, &time)
    sd_notify(0, "RELOADING=1\nMONOTONIC_USEC=\(time.tv_sec * 1_000_000 + time.tv_nsec / 1000)")
  }

  mutating func show(_ text: String) {
    if text != status { sd_notify(0, "STATUS=\(text.printable)") }
    status = text
  }

  /// Called only by the loop that runs cycles, so that systemd restarts a daemon whose loop is stuck.
  mutating func feedWatchdog() {
    guard let watchdogInterval, lastFed.map({ $0.duration(to: .now) >= watchdogInterval }) ?? true else { return }
    sd_notify(0, "WATCHDOG=1")
    lastFed = .now
  }
}
