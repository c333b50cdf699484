/* Suggestions for misspelt words. */
#ifndef SUPPORT_SPELLING_H
#define SUPPORT_SPELLING_H

#include "support/list.h"

/* How many insertions, deletions, replacements and swaps of neighbours turn one word into the other. */
size_t spelling_distance(const char *first, const char *second);

/* The candidate that `word` most likely stands for, or null if none is close. */
const char *spelling_nearest(const char *word, string_list candidates);

#endif
