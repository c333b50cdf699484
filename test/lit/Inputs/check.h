/* What the programs that check themselves share. They return `failures` from main. */
#ifndef TEST_CHECK_H
#define TEST_CHECK_H

#include <stdio.h>

static int failures;

static inline void check_at(int holds, const char *text, int line)
{
    if (!holds) {
        (void)fprintf(stderr, "line %d: %s is false\n", line, text);
        failures = 1;
    }
}

#define EXPECT(condition) check_at((condition) != 0, #condition, __LINE__)

/* The condition holds for each `i` below `count`. */
#define EXPECT_EACH(count, condition)            \
    do {                                         \
        int holds_ = 1;                          \
        for (long i = 0; i < (long)(count); i++) \
            holds_ = holds_ && (condition);      \
        check_at(holds_, #condition, __LINE__);  \
    } while (0)

#endif
