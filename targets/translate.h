/* The compiler proper: one preprocessed translation unit in, one out. */
#ifndef TARGETS_TRANSLATE_H
#define TARGETS_TRANSLATE_H

#include "lowering/options.h"

struct translation {
    /* Preprocessed C with no OpenACC left, for `cc -x cpp-output -fopenmp-simd`. Device code is embedded in it. */
    const char *host_code;
    /* Empty, or the same code as several units. The first has the user's text, and the others some kernels each. */
    string_list parts;
    bool has_register_tiles; /* in CPU code, which needs its short loops unrolled and its long ones left alone */
    bool has_lax_aliasing;   /* it needs -fno-strict-aliasing */
    bool observes_fenv;      /* it needs -frounding-math and -ftrapping-math */
    const char *opencl_code; /* the embedded device code, for -keep; null if there is none */
};

/* `text` is as frontend_parse takes it. Messages and feedback go to standard error, dumps and JSON to standard
 * output. Returns false after any error. */
bool translate(struct arena *arena, const char *text, size_t length, const struct compile_options *options,
               struct translation *result);

#endif
