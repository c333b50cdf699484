// Refuses PNG files.
#include "../message.h"
#include "../picture.h"

#include <stdlib.h>

void picture_require(void)
{
    message_fail("this rtm was built without PNG; install libpng (libpng-dev) and run make again, or write a .pfm");
}

// NOLINTNEXTLINE(misc-unused-parameters): picture.h sets the signature.
void picture_write(const char *path, const struct grid *grid)
{
    abort();
}
