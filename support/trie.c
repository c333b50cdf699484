/* A digital search tree: the bits of a key's hash choose its path, and a new version copies only that path. */
#include "support/trie.h"

struct trie {
    uint64_t key;
    const void *value;
    const struct trie *children[2];
};

/* Multiplying by an odd number is one-to-one, so no two keys have the same path. */
static uint64_t path_of(uint64_t key)
{
    return key * UINT64_C(0x9e3779b97f4a7c15);
}

const void *trie_find(const struct trie *trie, uint64_t key)
{
    for (uint64_t path = path_of(key); trie && trie->key != key; path <<= 1)
        trie = trie->children[path >> 63];
    return trie ? trie->value : NULL;
}

const struct trie *trie_with(struct arena *arena, const struct trie *trie, uint64_t key, const void *value)
{
    const struct trie *root = NULL, **link = &root;
    for (uint64_t path = path_of(key);; path <<= 1) {
        struct trie *copy = trie ? arena_copy(arena, trie, sizeof *trie) : ARENA_NEW(arena, struct trie, .key = key);
        *link = copy;
        if (copy->key == key) {
            copy->value = value;
            return root;
        }
        link = &copy->children[path >> 63];
        trie = *link;
    }
}
