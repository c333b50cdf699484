/* The command-line options that the driver passes to the translator. */
#ifndef LOWERING_OPTIONS_H
#define LOWERING_OPTIONS_H

#include "frontend/frontend.h"

enum feedback_topic { FEEDBACK_ACCEL = 1, FEEDBACK_INTENSITY = 2, FEEDBACK_JSON = 4, FEEDBACK_SPLIT = 8 };

/* The vector instruction set that the host compiler may use. Each level includes the ones before it. */
enum processor { PROCESSOR_OTHER, PROCESSOR_SSE2, PROCESSOR_AVX2, PROCESSOR_AVX512 };

struct compile_options {
    struct frontend_options frontend;
    unsigned targets;      /* ACCC_TARGET_ bits of accc_abi.h */
    unsigned feedback;     /* enum feedback_topic bits */
    bool find_parallelism; /* in `parallel` constructs; off under -acc=noautopar */
    bool scalar_math;      /* -Kieee: libm results equal the sequential build's */
    bool no_contraction;   /* -ffp-contract=off: no fused multiply-add on any device */
    /* The code may trap, change the rounding mode or test exception flags, so no operation is speculated. */
    bool observes_fenv;
    bool narrows_long_double; /* -gpu=narrow_long_double: OpenCL computes it as double */
    bool obeys_tuning;        /* -gpu=literal: clauses that only tune a nest are obeyed, instead of taken as advice */
    bool optimize;            /* off under -O0 and -Og: loops keep the shape they were written in */
    bool check;               /* -acc=check: each kernel gets a sequential reference */
    bool debug;               /* -g: generated code keeps to the user's lines and names */
    bool verify;              /* -verify-form: the code is checked after every pass and step */
    int most_parts;           /* the most units into which the kernels may be divided for parallel compilation; or 0 */
    uint64_t flags_hash;      /* a hash of the host compiler's options, used in the names that those units export */
    bool relaxes_math;        /* -ffast-math or a part of it: the host compiler may reassociate, or use reciprocals */
    enum processor processor;
    bool has_fma;     /* the processor also has fused multiply-add */
    int host_version; /* the major version of the host's gcc or clang */
    bool warnings_are_errors, warnings_are_off;
    const char *steps; /* -steps=LIST: the steps to try on each nest, instead of the cost models' choice; or null */
    const char *dump;  /* -dump=PASS: "tree", a pass's name or "all"; or null */
};

#endif
