// The managed heap keeps malloc's promises.
// REDEFINE: %{flags} = -fno-builtin -Wno-alloc-size-larger-than -Wno-unknown-warning-option
// RUN: %{run-managed}
#include <assert.h>
#include <errno.h>
#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCKS = 2000 };

static void blocks_are_apart(void)
{
    static unsigned char *blocks[BLOCKS];
    static size_t sizes[BLOCKS];
    for (int round = 0; round < 8 * BLOCKS; round++) {
        int i = rand() % BLOCKS;
        for (size_t at = 0; at < sizes[i]; at += 7)
            assert(blocks[i][at] == (unsigned char)i);
        size_t size = 1 + rand() % (1 << rand() % 19);
        if (round % 2) {
            blocks[i] = realloc(blocks[i], size);
            assert(!sizes[i] || blocks[i][0] == (unsigned char)i);
        } else {
            free(blocks[i]);
            blocks[i] = calloc(size, 1);
            assert(blocks[i][0] == 0 && blocks[i][size - 1] == 0);
        }
        assert((uintptr_t)blocks[i] % 16 == 0 && malloc_usable_size(blocks[i]) >= size);
        memset(blocks[i], i, sizes[i] = size);
    }
    for (int i = 0; i < BLOCKS; i++)
        free(blocks[i]);
}

static void alignments_hold(void)
{
    for (size_t alignment = 8; alignment <= 1 << 22; alignment *= 2)
        for (size_t size = 1; size < 300000; size = 3 * size + 1) {
            void *first = aligned_alloc(alignment, size), *second = NULL;
            assert(posix_memalign(&second, alignment, size) == 0);
            assert(first && (uintptr_t)first % alignment == 0 && (uintptr_t)second % alignment == 0);
            free(first);
            free(second);
        }
}

int main(void)
{
    blocks_are_apart();
    alignments_hold();
    assert(!malloc(SIZE_MAX) && !malloc((size_t)1 << 46) && !calloc(SIZE_MAX / 2, 4) && errno == ENOMEM);
    return 0;
}
