/* Keeps the list of modules, and finds the routines and globals that a kernel needs. The search is linear, which is
 * fast enough because callers save its results. */
#include "runtime/libacc/base/modules.h"

#include "runtime/libacc/base/error.h"
#include "runtime/libacc/base/memory.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct accc_module **modules;
static size_t module_count, module_capacity;
static unsigned link_targets;
static atomic_uint generation;

void modules_lock(void)
{
    pthread_mutex_lock(&lock);
}

void modules_unlock(void)
{
    pthread_mutex_unlock(&lock);
}

void modules_add(struct accc_module *module)
{
    if (module->version != ACCC_ABI_VERSION)
        error_fatal(NULL, ERROR_OTHER,
                    "%s was compiled by %s accc than this libacc's; recompile it\n"
                    "  note: it needs version %u of libacc's interface, and this libacc has version %d",
                    module->file, module->version > ACCC_ABI_VERSION ? "a newer" : "an older", module->version,
                    ACCC_ABI_VERSION);
    modules_lock();
    modules = memory_grow(modules, module_count, &module_capacity, sizeof *modules);
    modules[module_count++] = module;
    atomic_fetch_add(&generation, 1);
    modules_unlock();
}

void modules_remove(struct accc_module *module)
{
    modules_lock();
    size_t kept = 0;
    for (size_t i = 0; i < module_count; i++)
        if (modules[i] != module)
            modules[kept++] = modules[i];
    module_count = kept;
    atomic_fetch_add(&generation, 1);
    modules_unlock();
}

void modules_set_link_targets(unsigned targets)
{
    modules_lock();
    link_targets = targets;
    modules_unlock();
}

const struct accc_module *modules_at(size_t index)
{
    modules_lock();
    const struct accc_module *module = index < module_count ? modules[index] : NULL;
    modules_unlock();
    return module;
}

unsigned modules_generation(void)
{
    return atomic_load(&generation);
}

struct module_targets modules_targets(void)
{
    struct module_targets targets = {.common = ~0U};
    modules_lock();
    for (size_t i = 0; i < module_count; i++) {
        targets.any |= modules[i]->targets;
        if (modules[i]->kernel_count > 0)
            targets.common &= modules[i]->targets;
    }
    targets.are_at_odds = targets.common == 0;
    if (targets.common == ~0U)
        targets.common = link_targets;
    /* -acc=check asks for separate memory on the CPU. Drop that request if any module was built for shared memory,
     * because that module's routines would not find the device's copies of globals. */
    for (size_t i = 0; i < module_count && (targets.any & ACCC_TARGET_LENIENT); i++) {
        if (!(modules[i]->targets & ACCC_TARGET_SEPARATE)) {
            targets.common &= ~(ACCC_TARGET_SEPARATE | ACCC_TARGET_LENIENT);
            targets.any &= ~(ACCC_TARGET_SEPARATE | ACCC_TARGET_LENIENT);
        }
    }
    modules_unlock();
    return targets;
}

/* ---- Needs ---- */

struct search {
    struct needs *needs;
    const char **visited; /* symbols already seen, so that recursive routines end the search */
    size_t visited_count, visited_capacity;
    bool is_trial; /* it follows every routine that a pointer could lead to, to see what that one reaches */
};

static bool is_first_visit(struct search *search, const char *symbol)
{
    for (size_t i = 0; i < search->visited_count; i++)
        if (strcmp(search->visited[i], symbol) == 0)
            return false;
    search->visited =
        memory_grow(search->visited, search->visited_count, &search->visited_capacity, sizeof *search->visited);
    search->visited[search->visited_count++] = symbol;
    return true;
}

static bool add_global(struct needs *needs, const char *symbol)
{
    struct accc_global merged = {0};
    for (size_t i = 0; i < module_count; i++)
        for (unsigned j = 0; j < modules[i]->global_count; j++) {
            const struct accc_global *global = &modules[i]->globals[j];
            if (strcmp(global->symbol, symbol) != 0)
                continue;
            unsigned flags = merged.flags | global->flags;
            const struct accc_layout *layout = merged.layout;
            if (!layout || (global->layout && global->layout->is_assigned))
                layout = global->layout;
            const struct accc_deep_type *deep = merged.deep ? merged.deep : global->deep;
            if (!merged.symbol || global->bytes > merged.bytes)
                merged = *global;
            merged.flags = flags;
            merged.layout = layout;
            merged.deep = deep;
        }
    if (!merged.symbol)
        return false;
    needs->globals = memory_grow(needs->globals, needs->global_count, &needs->global_capacity, sizeof merged);
    needs->globals[needs->global_count++] = merged;
    return true;
}

static void add_symbols(struct search *search, const char *const *symbols);

/* Follows a routine's needs even if it has no OpenCL source, because the multicore device with separate memory must map
 * its globals too. */
static void add_routine(struct search *search, const char *symbol)
{
    struct needs *needs = search->needs;
    const char *name = symbol;
    for (size_t i = 0; i < module_count; i++)
        for (unsigned j = 0; j < modules[i]->routine_count; j++) {
            const struct accc_routine *routine = &modules[i]->routines[j];
            if (strcmp(routine->symbol, symbol) != 0)
                continue;
            name = routine->name;
            needs->pointer_use |= routine->pointer_use;
            add_symbols(search, routine->needs);
            if (routine->source && (modules[i]->targets & ACCC_TARGET_OPENCL)) {
                needs->routines = memory_grow(needs->routines, needs->routine_count, &needs->routine_capacity,
                                              sizeof *needs->routines);
                needs->routines[needs->routine_count++] = (struct needed_routine){routine, modules[i]};
                return;
            }
        }
    if (!needs->missing)
        needs->missing = name;
}

static void add_target(struct needs *needs, const char *call_symbol, const struct accc_routine *routine)
{
    needs->targets = memory_grow(needs->targets, needs->target_count, &needs->target_capacity, sizeof *needs->targets);
    needs->targets[needs->target_count++] = (struct pointer_target){call_symbol, routine};
}

/* OpenCL has no recursion, so a routine that leads back to a call of its own type is left out. So is one that lacks a
 * callee, which would otherwise keep the kernel from running even if no pointer ever led to it. */
static bool can_be_target(const struct accc_routine *routine)
{
    struct needs needs = {0};
    struct search trial = {.needs = &needs, .is_trial = true};
    add_symbols(&trial, routine->needs);
    bool can = !needs.missing && is_first_visit(&trial, routine->call_symbol);
    free(trial.visited);
    modules_free_needs(&needs);
    return can;
}

static void add_targets(struct search *search, const char *call_symbol)
{
    struct needs *needs = search->needs;
    const char *missing = needs->missing;
    add_target(needs, call_symbol, NULL);
    for (size_t i = 0; i < module_count; i++)
        for (unsigned j = 0; j < modules[i]->routine_count; j++) {
            const struct accc_routine *routine = &modules[i]->routines[j];
            if (!routine->call_symbol || strcmp(routine->call_symbol, call_symbol) != 0 ||
                (routine->source && !search->is_trial && !can_be_target(routine)))
                continue;
            add_symbols(search,
                        (const char *const[]){routine->symbol, routine->source ? routine->address_symbol : NULL, NULL});
            if (routine->source)
                add_target(needs, call_symbol, routine);
        }
    needs->missing = missing;
}

static void add_symbols(struct search *search, const char *const *symbols)
{
    for (; symbols && *symbols; symbols++) {
        if (!is_first_visit(search, *symbols) || add_global(search->needs, *symbols))
            continue;
        if (strncmp(*symbols, "t_", 2) == 0)
            add_targets(search, *symbols);
        else
            add_routine(search, *symbols);
    }
}

void modules_add_needs(struct needs *needs, const char *const *symbols)
{
    struct search search = {.needs = needs};
    for (size_t i = 0; i < needs->routine_count; i++)
        is_first_visit(&search, needs->routines[i].routine->symbol);
    for (size_t i = 0; i < needs->global_count; i++)
        is_first_visit(&search, needs->globals[i].symbol);
    for (size_t i = 0; i < needs->target_count; i++)
        is_first_visit(&search, needs->targets[i].call_symbol);
    modules_lock();
    add_symbols(&search, symbols);
    modules_unlock();
    free(search.visited);
}

void modules_free_needs(struct needs *needs)
{
    free(needs->routines);
    free(needs->globals);
    free(needs->targets);
    *needs = (struct needs){0};
}
