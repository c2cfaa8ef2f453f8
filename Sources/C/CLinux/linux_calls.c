#define _GNU_SOURCE
#include "linux_calls.h"

#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <signal.h>
#include <sys/mman.h>

int linux_memory_file(void) { return memfd_create("flightcal", MFD_CLOEXEC); }

bool linux_is_open_for_writing(int descriptor) {
  // A writer that arrives during the lease raises a signal; SIGURG is ignored by default, SIGIO is fatal.
  fcntl(descriptor, F_SETSIG, SIGURG);
  if (fcntl(descriptor, F_SETLEASE, F_RDLCK) != 0) return errno == EAGAIN;
  fcntl(descriptor, F_SETLEASE, F_UNLCK);
  return false;
}

void linux_trim_heap(void) { malloc_trim(0); }
