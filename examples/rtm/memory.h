// Host memory. Running out of it ends the program with a message that names the purpose.
#pragma once

#include <stddef.h>

// Not initialised, and aligned for any vector. Release it with free.
void *memory_allocate(size_t count, size_t item_size, const char *purpose);
