/* Fills in the arguments of callbacks (section 5.2). */
#ifndef EXTENSIONS_PROFILE_DESCRIBE_H
#define EXTENSIONS_PROFILE_DESCRIBE_H

#include "runtime/extensions/profile/callbacks.h"

/* Fills in the fields that all events have. Any pointer may be null. `construct` is used if the site does not record
 * its own kind of construct. */
struct profile_event describe_event(acc_event_t type, const struct accc_site *site, const struct device *device,
                                    const struct queue *queue, acc_construct_t construct);
/* Changes an event's type, as when a start event is reused for its end. */
void describe_type(struct profile_event *event, acc_event_t type);

void describe_api(acc_api_info *api, const struct device *device, const struct queue *queue);
/* `gangs` is the storage for the event's num_gangs_per_dim. */
void describe_launch(struct profile_event *event, const struct accc_kernel *kernel, const struct accc_shape *shape,
                     size_t gangs[4]);

struct profile_data {
    const char *name; /* or null */
    bool is_implicit;
    const void *host, *device;
    size_t bytes;
};

void describe_data(struct profile_event *event, const struct profile_data *data);
void describe_error(struct profile_event *event, acc_error_t code, const char *message);

/* The device's number among the devices of its type. */
int describe_device_number(const struct device *device);

#endif
