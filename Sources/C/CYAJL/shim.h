#include <yajl/yajl_parse.h>

// Swift cannot call the variadic yajl_config.
static inline void yajl_allow_several_values(yajl_handle handle) { yajl_config(handle, yajl_allow_multiple_values, 1); }
