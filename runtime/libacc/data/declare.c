/* Keeps the list of declarations, and applies them to devices. The device's copy of a variable starts with the
 * variable's initial value even under `create`, as it does with compilers that build the variable into the device's
 * program. */
#include "runtime/libacc/data/declare.h"

#include "runtime/libacc/base/memory.h"
#include "runtime/libacc/data/clauses.h"
#include "runtime/libacc/data/directives.h"
#include "runtime/libacc/devices/state.h"

#include <stdlib.h>
#include <string.h>

/* A larger array in a `create` clause is assumed to start as zeros, since checking would touch every page of it. */
enum { LARGEST_INSPECTED = 1 << 20 };

struct declaration {
    struct declaration *next;
    struct accc_site site;
    struct accc_map map; /* the item, changed to create its data filled with zeros */
    /* The variable's range without any long run of zeros at its end, and a copy of those bytes. */
    struct range range;
    void *value;
};

/* In the order of their recording, so that a struct is there before the targets that are attached to it. */
static struct declaration *declarations, **last_link = &declarations;

static struct range without_zero_tail(struct range range)
{
    static const char zeros[1024];
    while (range.bytes > 0) {
        size_t step = range.bytes < sizeof zeros ? range.bytes : sizeof zeros;
        if (memcmp(range.start + range.bytes - step, zeros, step) != 0)
            break;
        range.bytes -= step;
    }
    return range;
}

/* Saves the variable's initial value. A section with rows behind pointers has no value before main, so it is copied in
 * when the device starts instead. */
static void save_value(struct declaration *declaration, unsigned flags)
{
    const struct accc_module *module = declaration->site.module;
    if (module && !(module->targets & (ACCC_TARGET_OPENCL | ACCC_TARGET_SEPARATE))) {
        declaration->map.flags = ACCC_MAP_IN;
        return;
    }
    struct pieces pieces = section_pieces(&declaration->site, &declaration->map, 1);
    if (pieces.count > 1) {
        declaration->map.flags = ACCC_MAP_IN;
    } else if ((flags & ACCC_MAP_IN) || pieces.items[0].range.bytes <= LARGEST_INSPECTED) {
        declaration->range = without_zero_tail(pieces.items[0].range);
        declaration->value = memory_copy(declaration->range.start, declaration->range.bytes);
    }
    section_free(pieces);
}

/* Two kinds need no record. A `link` variable is mapped by data clauses. A `deviceptr` variable is copied in by each
 * launch that needs it, with the value that it has then. */
const struct declaration *declare_record(const struct accc_site *site, const struct accc_map *map)
{
    if (map->flags & (ACCC_MAP_LINK | ACCC_MAP_DEVICEPTR))
        return NULL;
    struct declaration *declaration = memory_allocate(1, sizeof *declaration);
    declaration->site = *site;
    declaration->map = *map;
    declaration->map.flags = ACCC_MAP_ZERO;
    declaration->map.deep = NULL; /* its targets are declarations of their own */
    declaration->map.dimensions = memory_copy(map->dimensions, map->rank * sizeof *map->dimensions);
    save_value(declaration, map->flags);
    *last_link = declaration;
    last_link = &declaration->next;
    return declaration;
}

void declare_apply(struct device *device, const struct declaration *declaration)
{
    struct channel channel = {.device = device, .site = &declaration->site};
    pthread_mutex_lock(&device->data_lock);
    if (!device->shares_memory) {
        struct pieces pieces = section_pieces(channel.site, &declaration->map, 1);
        clauses_enter(&channel, &pieces, COUNTER_STRUCTURED);
        /* Several modules may declare one variable, and the first gives it its value. */
        struct mapping *mapping = pieces.items[0].mapping;
        channel.map = &declaration->map;
        if (mapping && mapping->created_turn == device->present->turn) {
            channel_copy_in(&channel, mapping_translate(mapping, declaration->range.start), declaration->value,
                            declaration->range.bytes);
            if (check_is_on() && pieces.count == 1)
                hooks.check->mapping_copied(&channel, mapping, mapping->host);
        }
        channel_close(&channel);
        section_free(pieces);
    } else if (directive_is_scalar(&declaration->map)) {
        tally_add(&device->present->shared_scalars, declaration->map.base, COUNTER_STRUCTURED);
    }
    pthread_mutex_unlock(&device->data_lock);
}

void declare_apply_all(struct device *device)
{
    for (const struct declaration *declaration = declarations; declaration; declaration = declaration->next)
        declare_apply(device, declaration);
}

static void withdraw(struct channel *channel, const struct declaration *declaration)
{
    struct device *device = channel->device;
    if (device->shares_memory) {
        tally_remove(&device->present->shared_scalars, declaration->map.base, COUNTER_STRUCTURED, false);
        return;
    }
    struct pieces pieces = section_pieces(&declaration->site, &declaration->map, 1);
    struct range range = pieces.items[0].range;
    struct mapping *mapping = range.bytes ? present_find(device->present, range.start, range.bytes) : NULL;
    if (mapping && mapping->counts[COUNTER_STRUCTURED] > 1)
        mapping->counts[COUNTER_STRUCTURED]--;
    else if (mapping)
        clauses_discard(channel, mapping);
    section_free(pieces);
}

void declare_withdraw(struct device *device, const struct accc_module *module)
{
    struct channel channel = {.device = device};
    pthread_mutex_lock(&device->data_lock);
    for (const struct declaration *declaration = declarations; declaration; declaration = declaration->next)
        if (declaration->site.module == module)
            withdraw(&channel, declaration);
    channel_close(&channel);
    pthread_mutex_unlock(&device->data_lock);
}

void declare_forget(const struct accc_module *module)
{
    for (last_link = &declarations; *last_link;) {
        struct declaration *declaration = *last_link;
        if (declaration->site.module != module) {
            last_link = &declaration->next;
            continue;
        }
        *last_link = declaration->next;
        free((void *)declaration->map.dimensions);
        free(declaration->value);
        free(declaration);
    }
}
