// Lossy compression of snapshots: with/zfp.c, or without/zfp.c.
#pragma once

#include <stddef.h>

struct compressed {
    void *bytes; // release with free
    size_t size;
    double tolerance;
};

// Fails if the program was built without ZFP.
void codec_require(void);

// No value will be wrong by more than this share of the largest magnitude.
struct compressed codec_compress(const float *values, int nx, int nz, double relative_tolerance);
void codec_expand(const struct compressed *compressed, float *values, int nx, int nz);
