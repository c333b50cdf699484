/* An OpenMP pragma as a list of words. The names of the directive and of its clauses are not told apart. */
#ifndef FRONTEND_OPENMP_PRAGMA_H
#define FRONTEND_OPENMP_PRAGMA_H

#include "frontend/scan/tokens.h"

struct omp_word {
    const char *name;
    const char *argument; /* what is in its parentheses, or null */
};

struct omp_pragma {
    struct span span;
    size_t next_token;
    LIST(struct omp_word) words; /* those after `omp`; never empty */
};
typedef LIST(struct omp_pragma *) omp_pragma_list;

/* In source order. */
omp_pragma_list omp_pragmas_read(const struct tokens *tokens);

/* `names` are separated by single spaces. */
bool omp_name_is_one_of(const char *name, const char *names);
/* The first of its words that is one of those, or null. */
const struct omp_word *omp_find(const struct omp_pragma *pragma, const char *names);
/* The items of an argument such as `a, b`. */
string_list omp_items(struct arena *arena, const struct omp_word *word);

#endif
