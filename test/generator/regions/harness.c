/* Runs the programs of one file, from the one that the argument counts to, and prints a line of digests for each. */
#include "harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_BLOCKS = 64 };

static void *blocks[MOST_BLOCKS];
static int block_count;
static unsigned long state, hash;

/* Replaces libacc's, so that short arrays get streaming stores too. */
long accc_cache_bytes(void)
{
    return 4096;
}

void *allocate(size_t bytes)
{
    void *block = block_count < MOST_BLOCKS ? calloc(bytes, 1) : NULL;
    if (!block)
        abort();
    return blocks[block_count++] = block;
}

void *allocate_rows(size_t count, size_t row_bytes)
{
    char **rows = allocate(count * sizeof *rows), *elements = allocate(count * row_bytes);
    for (size_t i = 0; i < count; i++)
        rows[i] = elements + i * row_bytes;
    return rows;
}

void fill(void *first, size_t count, size_t stride, int kind)
{
    for (char *at = first; count--; at += stride) {
        state = state * 6364136223846793005UL + 1442695040888963407UL;
        long value = (long)((state >> 32) * 101 >> 32) - 50;
        if (kind == KIND_FLOAT)
            *(float *)at = (float)value;
        else if (kind == KIND_DOUBLE)
            *(double *)at = (double)value;
        else if (kind == KIND_BOOL)
            *at = (char)(value & 1);
        else
            memcpy(at, &value, (size_t)kind);
    }
}

void digest(const void *first, size_t count, size_t stride, int kind)
{
    for (const char *at = first; count--; at += stride) {
        unsigned long bits = 0;
        if (kind == KIND_FLOAT || kind == KIND_DOUBLE) {
            /* The addition drops the sign of a zero, which the order of a sum may change. */
            double value = (kind == KIND_FLOAT ? *(const float *)at : *(const double *)at) + 0.0;
            memcpy(&bits, &value, sizeof bits);
        } else {
            memcpy(&bits, at, kind == KIND_BOOL ? 1 : (size_t)kind);
        }
        hash = (hash ^ bits) * 0x9E3779B97F4A7C15UL;
        hash ^= hash >> 29;
    }
}

int main(int argc, char **argv)
{
    for (const struct program *program = programs + (argc > 1 ? atoi(argv[1]) : 0); program->run; program++) {
        printf("%d:", program->seed);
        for (size_t i = 0; i < sizeof program->sizes / sizeof *program->sizes; i++) {
            state = hash = (unsigned long)program->seed;
            program->run(program->sizes[i][0], program->sizes[i][1], program->sizes[i][2]);
            printf(" %016lx", hash);
            while (block_count)
                free(blocks[--block_count]);
        }
        printf("\n");
        fflush(stdout);
    }
    return 0;
}
