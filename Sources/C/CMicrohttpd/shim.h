#include <microhttpd.h>

// Swift cannot call the variadic MHD_start_daemon.
static inline struct MHD_Daemon *mhd_start(int socket, unsigned threads, unsigned connections,
                                           unsigned connections_per_address, unsigned idle_seconds,
                                           size_t request_bytes, MHD_AccessHandlerCallback answer,
                                           MHD_RequestCompletedCallback completed, void *context) {
  return MHD_start_daemon(MHD_USE_EPOLL_INTERNAL_THREAD | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL, answer, context,
                          MHD_OPTION_LISTEN_SOCKET, socket,
                          MHD_OPTION_THREAD_POOL_SIZE, threads,
                          MHD_OPTION_CONNECTION_LIMIT, connections,
                          MHD_OPTION_PER_IP_CONNECTION_LIMIT, connections_per_address,
                          MHD_OPTION_CONNECTION_TIMEOUT, idle_seconds,
                          MHD_OPTION_CONNECTION_MEMORY_LIMIT, request_bytes,
                          MHD_OPTION_NOTIFY_COMPLETED, completed, context,
                          MHD_OPTION_SIGPIPE_HANDLED_BY_APP, 1,
                          MHD_OPTION_END);
}
