/* The usual table of edit distances between prefixes, of which only the last three rows are kept. */
#include "support/spelling.h"

static size_t smaller(size_t one, size_t other)
{
    return one < other ? one : other;
}

size_t spelling_distance(const char *first, const char *second)
{
    size_t height = strlen(first), width = strlen(second);
    size_t rows[3][width + 1];
    for (size_t j = 0; j <= width; j++)
        rows[0][j] = j;
    for (size_t i = 1; i <= height; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        row[0] = i;
        for (size_t j = 1; j <= width; j++) {
            row[j] = smaller(smaller(above[j], row[j - 1]) + 1, above[j - 1] + (first[i - 1] != second[j - 1]));
            if (i > 1 && j > 1 && first[i - 1] == second[j - 2] && first[i - 2] == second[j - 1])
                row[j] = smaller(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[height % 3][width];
}

const char *spelling_nearest(const char *word, string_list candidates)
{
    const char *nearest = NULL;
    size_t length = strlen(word), least = (length + 2) / 3 + 1;
    FOR_EACH (candidate, candidates) {
        /* Skip a candidate that is too short to be close, so that a very long word does not need the table. */
        if (length >= strlen(candidate) + least)
            continue;
        size_t distance = spelling_distance(word, candidate);
        if (distance < least) {
            least = distance;
            nearest = candidate;
        }
    }
    return nearest;
}
