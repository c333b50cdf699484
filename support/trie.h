/* A table from numbers to pointers, of which every version stays as it was: adding an entry makes a new version, which
 * shares most of the old. It suits scopes, and states to which a search returns. A null `struct trie *` is empty. */
#ifndef SUPPORT_TRIE_H
#define SUPPORT_TRIE_H

#include "support/arena.h"

#include <stdint.h>

struct trie;

/* Null if the key is absent. */
const void *trie_find(const struct trie *trie, uint64_t key);
/* The version in which the key has that value. */
const struct trie *trie_with(struct arena *arena, const struct trie *trie, uint64_t key, const void *value);

#endif
