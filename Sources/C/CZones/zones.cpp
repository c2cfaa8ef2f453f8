#include "zones.h"

#include <cctz/time_zone.h>

struct zone_rules {
  cctz::time_zone zone;
};

namespace {
using Instant = cctz::time_point<cctz::seconds>;
Instant instant_at(int64_t seconds) { return Instant(cctz::seconds(seconds)); }
int64_t seconds_of(Instant instant) { return instant.time_since_epoch().count(); }
}  // namespace

const zone_rules *zone_load(const char *name) {
  cctz::time_zone zone;
  return cctz::load_time_zone(name, &zone) ? new zone_rules{zone} : nullptr;
}

zone_reading zone_read(const zone_rules *rules, int64_t instant) {
  auto found = rules->zone.lookup(instant_at(instant));
  return {found.offset, found.is_dst, found.abbr};
}

zone_instants zone_resolve(const zone_rules *rules, int64_t wall_time) {
  auto found = rules->zone.lookup(cctz::civil_second(1970, 1, 1) + wall_time);
  return {seconds_of(found.pre), seconds_of(found.post)};
}

bool zone_next_change(const zone_rules *rules, int64_t after, int64_t *change) {
  cctz::time_zone::civil_transition next;
  if (!rules->zone.next_transition(instant_at(after), &next)) return false;
  *change = seconds_of(rules->zone.lookup(next.to).trans);
  return true;
}
