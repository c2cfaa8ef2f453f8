// A C face on cctz. Instants are Unix seconds; wall times are the same count read off a local clock.
#pragma once
#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct zone_rules zone_rules;

typedef struct {
  int32_t offset;
  bool is_summer_time;
  const char *_Nonnull abbreviation;
} zone_reading;

/// The instants of a wall time under the offsets before and after the nearest change. Equal for most wall times.
typedef struct {
  int64_t before;
  int64_t after;
} zone_instants;

/// Rules from the system's tzdata, which live as long as the process; null for an unknown name.
const zone_rules *_Nullable zone_load(const char *_Nonnull name);
zone_reading zone_read(const zone_rules *_Nonnull rules, int64_t instant);
zone_instants zone_resolve(const zone_rules *_Nonnull rules, int64_t wall_time);
bool zone_next_change(const zone_rules *_Nonnull rules, int64_t after, int64_t *_Nonnull change);

#ifdef __cplusplus
}
#endif
