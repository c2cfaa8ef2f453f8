// GNU extensions that Swift's Glibc module leaves out.
#pragma once
#include <stdbool.h>

/// An anonymous file in memory, or -1.
int linux_memory_file(void);

/// Whether any process has this file open for writing. False where the kernel will not say.
bool linux_is_open_for_writing(int descriptor);

/// Returns freed heap pages to the kernel.
void linux_trim_heap(void);
