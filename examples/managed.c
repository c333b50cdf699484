/* Managed memory: a region follows linked lists on the heap, with no data clause.
 *
 *     accc -acc -gpu=managed managed.c -o managed && ./managed
 */
#include <stdio.h>
#include <stdlib.h>

enum { BUCKETS = 64, KEYS = 1000 };

struct entry {
    long key, square;
    struct entry *next;
};

static void *allocate(size_t bytes)
{
    void *memory = calloc(1, bytes);
    if (!memory)
        abort();
    return memory;
}

int main(void)
{
    struct entry **buckets = allocate(BUCKETS * sizeof *buckets);
    for (long key = 0; key < KEYS; key++) {
        struct entry *entry = allocate(sizeof *entry);
        *entry = (struct entry){.key = key, .next = buckets[key % BUCKETS]};
        buckets[key % BUCKETS] = entry;
    }

#pragma acc parallel loop
    for (int bucket = 0; bucket < BUCKETS; bucket++)
        for (struct entry *entry = buckets[bucket]; entry; entry = entry->next)
            entry->square = entry->key * entry->key;

    long sum = 0;
    for (int bucket = 0; bucket < BUCKETS; bucket++)
        for (struct entry *entry = buckets[bucket], *next; entry; entry = next) {
            next = entry->next;
            sum += entry->square;
            free(entry);
        }
    free(buckets);
    printf("the squares add up to %ld\n", sum);
    return 0;
}
