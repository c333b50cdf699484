/* A persistent map from numbers to pointers: adding an entry makes a new version, which shares most of its memory with
 * the old and leaves the old unchanged. That suits nested scopes, and searches that backtrack. A null `struct trie *`
 * is an empty map. */
#ifndef SUPPORT_TRIE_H
#define SUPPORT_TRIE_H

#include "support/arena.h"

#include <stdint.h>

struct trie;

/* Null if the key is absent. */
const void *trie_find(const struct trie *trie, uint64_t key);
/* Returns a new version in which the key has that value. */
const struct trie *trie_with(struct arena *arena, const struct trie *trie, uint64_t key, const void *value);

#endif
