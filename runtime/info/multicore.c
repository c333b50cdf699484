/* The machine's cores and caches, and the pool that libacc would make of them. */
#include "runtime/extensions/parts/parts.h"
#include "runtime/info/report.h"
#include "runtime/libacc/devices/registry.h"
#include "runtime/libacc/devices/state.h"
#include "runtime/libacc/pool/placement.h"
#include "runtime/libacc/pool/pool.h"

#include <stdio.h>
#include <stdlib.h>

/* Caches of one level are grouped by size, since they differ on a processor with two kinds of core. */
static void report_caches(hwloc_topology_t topology, hwloc_obj_type_t type, const char *label)
{
    for (hwloc_obj_t cache = hwloc_get_obj_by_type(topology, type, 0); cache; label = "") {
        size_t bytes = cache->attr->cache.size;
        int count = 0;
        for (; cache && cache->attr->cache.size == bytes; cache = cache->next_cousin)
            count++;
        report_field(label, "%d x %s", count, report_size(bytes).text);
    }
}

static void report_machine(void)
{
    hwloc_topology_t topology = placement_load_topology();
    hwloc_obj_t package = hwloc_get_obj_by_type(topology, HWLOC_OBJ_PACKAGE, 0);
    const char *model = package ? hwloc_obj_get_info_by_name(package, "CPUModel") : NULL;
    if (model)
        report_field("Processor", "%s", model);
    report_field("Cores", "%u, with %d hardware threads",
                 hwloc_get_nbobjs_by_depth(topology, hwloc_get_type_or_below_depth(topology, HWLOC_OBJ_CORE)),
                 hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_PU));
    report_caches(topology, HWLOC_OBJ_L1CACHE, "L1 caches");
    report_caches(topology, HWLOC_OBJ_L2CACHE, "L2 caches");
    report_caches(topology, HWLOC_OBJ_L3CACHE, "L3 caches");
    report_field("NUMA nodes", "%d", hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_NUMANODE));
    hwloc_topology_destroy(topology);
}

/* Prints the sizes of the parts that "l3" or "numa" would give, which depend only on the machine. */
static void report_domains(struct device *device, const char *partition)
{
    if (!parts_are_possible(device, partition))
        return;
    struct device **parts;
    size_t count = parts_create(NULL, "the partition", device, partition, &parts);
    printf("  %-15s%s gives %zu part%s, of", "", partition, count, count == 1 ? "" : "s");
    for (size_t i = 0; i < count; i++) {
        printf("%s %u", i ? " +" : "", parts_offer(parts[i]).units);
        parts_release(NULL, parts[i]);
    }
    printf(" units\n");
    free(parts);
}

void report_multicore(void)
{
    struct device *device = registry_multicore();
    const struct placement *placement = pool_placement(pool_or_process(device->description->pool));
    printf("Multicore\n");
    report_machine();
    report_field("Memory", "%s", report_size(device->description->memory_bytes).text);
    printf("  %-15s%u, %s", "Units", placement->width, placement->seats ? "on the processors" : "not pinned");
    for (unsigned unit = 0; placement->seats && unit < placement->width; unit++)
        printf(" %d", placement->seats[unit].processor);
    printf("\n");
    report_field("Partitions", "%s", partition_describe(parts_offer(device)).text);
    report_domains(device, "l3");
    report_domains(device, "numa");
}
