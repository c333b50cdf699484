// ZFP's fixed-accuracy mode, which spends almost nothing on the parts that a wave has not reached.
#include "../codec.h"
#include "../memory.h"
#include "../message.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <zfp.h>

void codec_require(void)
{
}

static float largest_magnitude(const float *values, size_t count)
{
    float largest = 0;
#pragma omp simd reduction(max : largest)
    for (size_t i = 0; i < count; i++)
        largest = fabsf(values[i]) > largest ? fabsf(values[i]) : largest;
    return largest;
}

struct compressed codec_compress(const float *values, int nx, int nz, double relative_tolerance)
{
    // To ZFP, a tolerance of zero asks for every bit.
    double tolerance = fmax(relative_tolerance * largest_magnitude(values, (size_t)nx * nz), FLT_MIN);
    zfp_field *field = zfp_field_2d((void *)values, zfp_type_float, nz, nx);
    zfp_stream *stream = zfp_stream_open(NULL);
    zfp_stream_set_accuracy(stream, tolerance);
    size_t capacity = zfp_stream_maximum_size(stream, field);
    void *buffer = memory_allocate(capacity, 1, "compressing a snapshot");
    bitstream *bits = stream_open(buffer, capacity);
    zfp_stream_set_bit_stream(stream, bits);

    size_t size = zfp_compress(stream, field);
    if (size == 0)
        message_fail("ZFP could not compress a snapshot");
    void *bytes = memcpy(memory_allocate(size, 1, "a compressed snapshot"), buffer, size);

    stream_close(bits);
    free(buffer);
    zfp_stream_close(stream);
    zfp_field_free(field);
    return (struct compressed){bytes, size, tolerance};
}

void codec_expand(const struct compressed *compressed, float *values, int nx, int nz)
{
    zfp_field *field = zfp_field_2d(values, zfp_type_float, nz, nx);
    bitstream *bits = stream_open(compressed->bytes, compressed->size);
    zfp_stream *stream = zfp_stream_open(bits);
    zfp_stream_set_accuracy(stream, compressed->tolerance);
    if (zfp_decompress(stream, field) == 0)
        message_fail("ZFP could not expand a snapshot");
    zfp_stream_close(stream);
    stream_close(bits);
    zfp_field_free(field);
}
