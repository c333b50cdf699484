/* The entry point of the translator. It takes one preprocessed C file with OpenACC directives, and returns preprocessed
 * C in which calls to libacc and generated kernels have replaced them. */
#ifndef TARGETS_TRANSLATE_H
#define TARGETS_TRANSLATE_H

#include "lowering/options.h"

struct translation {
    /* Preprocessed C with no OpenACC left, for `cc -x cpp-output -fopenmp-simd`. Device code is embedded in it. */
    const char *host_code;
    /* Either empty, or the same code divided into several translation units that can be compiled in parallel. The first
     * holds the user's code, and each of the others holds some of the kernels. */
    string_list parts;
    /* The CPU code has register tiles, so the host compiler should unroll its short loops and leave its long ones
     * alone. */
    bool has_register_tiles;
    bool has_lax_aliasing;   /* the code must be compiled with -fno-strict-aliasing */
    bool observes_fenv;      /* the code must be compiled with -frounding-math and -ftrapping-math */
    const char *opencl_code; /* the embedded device code, for -keep; null if there is none */
};

/* Translates one file. `text` must be preprocessed as frontend_parse requires. Diagnostics and -Minfo feedback go to
 * standard error; dumps and JSON go to standard output. Returns false after any error. */
bool translate(struct arena *arena, const char *text, size_t length, const struct compile_options *options,
               struct translation *result);

#endif
