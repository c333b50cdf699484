/* Divides the multicore device into sub-devices. Each gets a thread pool of its own, on some of its parent's
 * processors. */
#include "runtime/libacc/base/memory.h"
#include "runtime/libacc/drivers/cpu/driver.h"
#include "runtime/libacc/pool/placement.h"
#include "runtime/libacc/pool/pool.h"

#include <stdio.h>
#include <stdlib.h>

struct part {
    struct device_description description;
    char name[128];
};

/* The cache or node of a unit, or -1. */
static int domain_of(const struct placement *placement, unsigned unit, enum partition_kind kind)
{
    return !placement->seats ? -1 : kind == PARTITION_L3 ? placement->seats[unit].l3 : placement->seats[unit].node;
}

static unsigned offer_domains(const struct placement *placement, enum partition_kind kind)
{
    for (unsigned unit = 0; unit < placement->width; unit++)
        if (domain_of(placement, unit, kind) < 0)
            return 0;
    return 1U << kind;
}

struct partition_offer cpu_offer(const struct device_description *device)
{
    if (device->type == acc_device_host)
        return (struct partition_offer){.units = 1};
    const struct placement *placement = pool_placement(pool_or_process(device->pool));
    unsigned kinds = 1U << PARTITION_EQUALLY | 1U << PARTITION_COUNTS | 1U << PARTITION_NAMES |
                     offer_domains(placement, PARTITION_L3) | offer_domains(placement, PARTITION_NUMA);
    return (struct partition_offer){kinds, placement->width, placement->width};
}

static const struct device_description *create_part(const struct device_description *parent, size_t index,
                                                    const unsigned *units, unsigned count)
{
    struct placement placement = placement_of_part(pool_placement(pool_or_process(parent->pool)), units, count);
    struct part *part = memory_allocate(1, sizeof *part);
    part->description = *parent;
    part->description.pool = pool_create(&placement);
    (void)snprintf(part->name, sizeof part->name, "%s, part %zu", parent->name, index);
    part->description.name = part->name;
    part->description.handle = part;
    return &part->description;
}

static size_t divide_by_domain(const struct device_description *device, enum partition_kind kind,
                               const struct device_description **parts)
{
    const struct placement *placement = pool_placement(pool_or_process(device->pool));
    unsigned *units = memory_allocate(placement->width, sizeof *units);
    size_t part_count = 0;
    for (unsigned first = 0; first < placement->width; first++) {
        unsigned count = 0;
        for (unsigned unit = 0; unit < placement->width; unit++)
            if (domain_of(placement, unit, kind) == domain_of(placement, first, kind))
                units[count++] = unit;
        if (units[0] == first) {
            parts[part_count] = create_part(device, part_count, units, count);
            part_count++;
        }
    }
    free(units);
    return part_count;
}

size_t cpu_divide(const struct device_description *device, const struct partition *partition,
                  const struct device_description **parts, struct partition_text *reason)
{
    (void)reason;
    if (partition->kind == PARTITION_L3 || partition->kind == PARTITION_NUMA)
        return divide_by_domain(device, partition->kind, parts);
    const unsigned *units = partition->units;
    for (size_t i = 0; i < partition->part_count; units += partition->sizes[i++])
        parts[i] = create_part(device, i, units, partition->sizes[i]);
    return partition->part_count;
}

void cpu_release_part(const struct device_description *part)
{
    pool_destroy(part->pool);
    free(part->handle);
}
