/* Runs the programs of one file, from the one that the argument counts to, and prints a line for each.
 * PROGRAM_SECONDS limits each one's processor time, so that an endless loop costs little. */
#include "harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <unistd.h>

enum { MOST_BLOCKS = 64, MOST_SHOWN = 64 };

static struct block {
    void *start;
    size_t mapped_bytes; /* 0 on the heap */
} blocks[MOST_BLOCKS];
static int block_count;

int hidden(int value)
{
    return value;
}

void *allocate(size_t bytes, enum placement placement)
{
    if (block_count == MOST_BLOCKS)
        abort();
    struct block *block = &blocks[block_count++];
    if (placement == ON_HEAP) {
        *block = (struct block){calloc(bytes, 1), 0};
        return block->start;
    }
    size_t page = (size_t)sysconf(_SC_PAGESIZE), usable = (bytes + page - 1) / page * page;
    char *start = mmap(NULL, usable + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED || mprotect(start + page, usable, PROT_READ | PROT_WRITE))
        abort();
    *block = (struct block){start, usable + 2 * page};
    return start + page + (placement == BEFORE_UNMAPPED_PAGE ? usable - bytes : 0);
}

static void release_blocks(void)
{
    while (block_count) {
        const struct block *block = &blocks[--block_count];
        if (block->mapped_bytes)
            munmap(block->start, block->mapped_bytes);
        else
            free(block->start);
    }
}

static long double element(const void *first, size_t index, int kind)
{
    switch (kind) {
    case KIND_FLOAT:
        return ((const float *)first)[index];
    case KIND_DOUBLE:
        return ((const double *)first)[index];
    case KIND_LONG_DOUBLE:
        return ((const long double *)first)[index];
    case sizeof(char):
        return ((const signed char *)first)[index];
    case sizeof(short):
        return ((const short *)first)[index];
    case sizeof(int):
        return ((const int *)first)[index];
    default:
        return ((const long *)first)[index];
    }
}

void show_number(const char *label, long double value)
{
    show_array(label, &value, 1, KIND_LONG_DOUBLE);
}

static unsigned long digest(const void *first, size_t count, int kind)
{
    unsigned long hash = 0;
    for (size_t i = 0; i < count; i++) {
        long double value = element(first, i, kind);
        union {
            long double value;
            struct {
                unsigned long significand;
                unsigned short sign_and_exponent;
            };
        } parts = {isnan(value) ? NAN : value};
        hash = ((hash ^ parts.significand) * 0x9E3779B97F4A7C15UL + parts.sign_and_exponent) * 0x9E3779B97F4A7C15UL;
        hash ^= hash >> 29;
    }
    return hash;
}

void show_array(const char *label, const void *first, size_t count, int kind)
{
    printf(" %s", label);
    if (count > MOST_SHOWN) {
        printf("=#%016lx", digest(first, count, kind));
        return;
    }
    for (size_t i = 0; i < count; i++) {
        long double value = element(first, i, kind);
        printf("%c%.21Lg", i ? ',' : '=', isnan(value) ? NAN : value);
    }
}

/* Generated code that reads a variable before setting it then fails whichever programs ran before. */
static __attribute__((noinline)) void dirty_stack(void)
{
    volatile unsigned char bytes[1 << 16];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = 0x5A;
}

int main(int argc, char **argv)
{
    const char *seconds = getenv("PROGRAM_SECONDS");
    const struct itimerval limit = {.it_value.tv_sec = seconds ? atoi(seconds) : 0};
    for (const struct program *program = programs + (argc > 1 ? atoi(argv[1]) : 0); program->run; program++) {
        setitimer(ITIMER_PROF, &limit, NULL);
        printf("%d:", program->seed);
        dirty_stack();
        program->run();
        printf("\n");
        fflush(stdout);
        release_blocks();
    }
    return 0;
}
