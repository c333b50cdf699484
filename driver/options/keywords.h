/* The lists of keywords that follow -acc=, -ta=, -gpu=, -Minfo=, -Ktrap= and -tp=. Each reader reports a word that it
 * does not know, with the nearest that it does. */
#ifndef DRIVER_OPTIONS_KEYWORDS_H
#define DRIVER_OPTIONS_KEYWORDS_H

#include "support/list.h"

struct target_choice {
    unsigned named; /* ACCC_TARGET_ bits from the last option that named a target; 0 if none did */
    bool managed, strict, no_autopar, no_fused_multiply_add, keep, check, narrows_long_double, obeys_tuning;
};

/* Reads the words after -acc, -ta, -gpu or -target. All four take the same words, because Makefiles mix them freely. */
bool keywords_read_targets(struct arena *arena, const char *option, const char *list, struct target_choice *choice);
unsigned target_choice_bits(const struct target_choice *choice);

/* Adds enum feedback_topic bits. */
bool keywords_read_feedback(struct arena *arena, const char *list, unsigned *feedback);

/* Adds the bits that accc_traps.h takes. */
bool keywords_read_traps(struct arena *arena, const char *list, unsigned *traps);

/* The -march= flag for a PGI processor name, or null. */
const char *keywords_read_processor(struct arena *arena, const char *name);

#endif
