/* The entry points that the shims in runtime/shims/managed/ call. shims.h describes them. */
#include "runtime/shims/shims.h"

#include "runtime/extensions/managed/blocks.h"
#include "runtime/extensions/managed/coherence.h"
#include "runtime/extensions/managed/faults.h"
#include "runtime/extensions/managed/twins.h"

void *accc_managed_allocate(size_t bytes, size_t alignment, bool is_zeroed)
{
    return blocks_allocate(bytes, alignment, is_zeroed);
}

bool accc_managed_contains(const void *address)
{
    return arena_contains(address);
}

void accc_managed_free(void *block)
{
    blocks_free(block);
}

size_t accc_managed_usable_bytes(const void *block)
{
    return blocks_usable_bytes(block);
}

void accc_managed_bring_home(const void *start, size_t bytes, bool is_for_writing)
{
    if (bytes > 0 && arena_contains(start))
        coherence_bring_home((struct range){(char *)start, bytes}, is_for_writing);
}

bool accc_managed_bring_all_home(void)
{
    return coherence_epoch() > 0 && coherence_bring_all_home();
}

void accc_managed_keep_at_home(void)
{
    coherence_keep_at_home();
}

unsigned long accc_managed_epoch(void)
{
    return coherence_epoch();
}

bool accc_managed_replace_handler(const struct sigaction *action, struct sigaction *old)
{
    return faults_replace_handler(action, old);
}

void *accc_managed_twin(void *object, size_t bytes, size_t stack_bytes)
{
    return twins_find((struct range){object, bytes}, stack_bytes);
}

void accc_managed_forget_twins(void *start, size_t bytes)
{
    if (arena_contains(start) && twins_may_exist())
        twins_forget((struct range){start, bytes});
}
