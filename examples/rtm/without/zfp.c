// Refuses compression.
#include "../codec.h"
#include "../message.h"

#include <stdlib.h>

void codec_require(void)
{
    message_fail("this rtm was built without ZFP; install it (libzfp-dev) and run make again");
}

// NOLINTBEGIN(misc-unused-parameters,readability-non-const-parameter): codec.h sets the signatures.
struct compressed codec_compress(const float *values, int nx, int nz, double relative_tolerance)
{
    abort();
}

void codec_expand(const struct compressed *compressed, float *values, int nx, int nz)
{
    abort();
}
// NOLINTEND(misc-unused-parameters,readability-non-const-parameter)
