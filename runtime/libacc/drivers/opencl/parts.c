/* Asks a device how it can be divided, and translates a partition into OpenCL's lists of properties. */
#include "runtime/libacc/drivers/opencl/parts.h"

#include "runtime/libacc/base/memory.h"
#include "runtime/libacc/drivers/opencl/devices.h"

#include <stdio.h>
#include <stdlib.h>

/* Of the extension cl_intel_device_partition_by_names. */
enum { BY_NAMES = 0x4052, END_OF_NAMES = -1 };

struct part {
    struct opencl_device device;
    struct device_description description;
    char name[512];
};

static unsigned kinds_of(cl_device_partition_property property, cl_device_affinity_domain domains)
{
    switch (property) {
    case CL_DEVICE_PARTITION_EQUALLY:
        return 1U << PARTITION_EQUALLY;
    case CL_DEVICE_PARTITION_BY_COUNTS:
        return 1U << PARTITION_COUNTS;
    case BY_NAMES:
        return 1U << PARTITION_NAMES;
    case CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN:
        return (domains & CL_DEVICE_AFFINITY_DOMAIN_L3_CACHE ? 1U << PARTITION_L3 : 0) |
               (domains & CL_DEVICE_AFFINITY_DOMAIN_NUMA ? 1U << PARTITION_NUMA : 0);
    default:
        return 0;
    }
}

/* A query that fails leaves its result at zero, which means that no partition is offered. */
struct partition_offer opencl_offer(const struct device_description *device)
{
    enum { MOST_PROPERTIES = 16 };
    const struct opencl_device *own = device->handle;
    cl_device_partition_property properties[MOST_PROPERTIES] = {0};
    cl_device_affinity_domain domains = 0;
    cl_uint most_parts = 0;
    opencl.GetDeviceInfo(own->id, CL_DEVICE_PARTITION_PROPERTIES, sizeof properties, properties, NULL);
    opencl.GetDeviceInfo(own->id, CL_DEVICE_PARTITION_AFFINITY_DOMAIN, sizeof domains, &domains, NULL);
    opencl.GetDeviceInfo(own->id, CL_DEVICE_PARTITION_MAX_SUB_DEVICES, sizeof most_parts, &most_parts, NULL);
    struct partition_offer offer = {.units = (unsigned)own->limits.compute_units, .most_parts = most_parts};
    for (int i = 0; i < MOST_PROPERTIES && most_parts > 0; i++)
        offer.kinds |= kinds_of(properties[i], domains);
    return offer;
}

struct division {
    const struct opencl_device *parent;
    cl_device_partition_property *properties;
    cl_device_id *ids; /* has room for as many sub-devices as there are units */
    cl_uint count;
};

/* Adds the sub-devices that the properties describe, which have `length` entries before their final 0. */
static cl_int create(struct division *division, size_t length)
{
    cl_uint room = (cl_uint)division->parent->limits.compute_units - division->count, count = 0;
    division->properties[length] = 0;
    cl_int status = opencl.CreateSubDevices(division->parent->id, division->properties, 0, NULL, &count);
    if (status == CL_SUCCESS)
        status = opencl.CreateSubDevices(division->parent->id, division->properties, count < room ? count : room,
                                         division->ids + division->count, NULL);
    division->count += status == CL_SUCCESS ? count : 0;
    return status;
}

static cl_int create_from_list(struct division *division, cl_device_partition_property kind, const unsigned *numbers,
                               unsigned count, cl_device_partition_property end)
{
    division->properties[0] = kind;
    for (unsigned i = 0; i < count; i++)
        division->properties[1 + i] = numbers[i];
    division->properties[1 + count] = end;
    return create(division, 2 + count);
}

/* Each list of names describes one sub-device, so this makes one call for each part. */
static cl_int create_by_names(struct division *division, const struct partition *partition)
{
    cl_int status = CL_SUCCESS;
    const unsigned *units = partition->units;
    for (size_t i = 0; i < partition->part_count && status == CL_SUCCESS; units += partition->sizes[i++])
        status = create_from_list(division, BY_NAMES, units, partition->sizes[i], END_OF_NAMES);
    return status;
}

static cl_int create_all(struct division *division, const struct partition *partition)
{
    if (partition->kind == PARTITION_NAMES)
        return create_by_names(division, partition);
    if (partition->kind == PARTITION_COUNTS)
        return create_from_list(division, CL_DEVICE_PARTITION_BY_COUNTS, partition->sizes, partition->part_count,
                                CL_DEVICE_PARTITION_BY_COUNTS_LIST_END);
    bool is_equal = partition->kind == PARTITION_EQUALLY;
    division->properties[0] = is_equal ? CL_DEVICE_PARTITION_EQUALLY : CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN;
    division->properties[1] = is_equal                          ? partition->sizes[0]
                              : partition->kind == PARTITION_L3 ? CL_DEVICE_AFFINITY_DOMAIN_L3_CACHE
                                                                : CL_DEVICE_AFFINITY_DOMAIN_NUMA;
    return create(division, 2);
}

static const struct device_description *describe(const struct device_description *parent, size_t index, cl_device_id id)
{
    struct part *part = memory_allocate(1, sizeof *part);
    part->device = *(const struct opencl_device *)parent->handle;
    part->device.id = id;
    cl_uint units = 1;
    opencl.GetDeviceInfo(id, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL);
    part->device.limits.compute_units = units;
    (void)snprintf(part->name, sizeof part->name, "%s, part %zu", parent->name, index);
    part->description = *parent;
    part->description.name = part->name;
    part->description.handle = part;
    return &part->description;
}

size_t opencl_divide(const struct device_description *device, const struct partition *partition,
                     const struct device_description **parts, struct partition_text *reason)
{
    loader_refuse_forked(NULL);
    struct division division = {.parent = device->handle};
    size_t units = division.parent->limits.compute_units;
    division.properties = memory_allocate(units + 3, sizeof *division.properties);
    division.ids = memory_allocate(units, sizeof *division.ids);
    cl_int status = create_all(&division, partition);
    (void)snprintf(reason->text, sizeof reason->text, "its driver refuses, with status %d", status);
    size_t count = status == CL_SUCCESS ? division.count : 0;
    for (size_t i = 0; i < count; i++)
        parts[i] = describe(device, i, division.ids[i]);
    free(division.properties);
    free(division.ids);
    return count;
}

void opencl_release_part(const struct device_description *part)
{
    const struct opencl_device *device = part->handle;
    if (!loader_is_forked() && !device->keeps_parts)
        opencl.ReleaseDevice(device->id);
    free(part->handle);
}
