/* Fills in the arguments of callbacks (section 5.2). */
#ifndef EXTENSIONS_PROFILE_DESCRIBE_H
#define EXTENSIONS_PROFILE_DESCRIBE_H

#include "runtime/extensions/profile/callbacks.h"

/* All that every event has. Any pointer may be null. `construct` serves if the site does not know its own. */
struct profile_event describe_event(acc_event_t type, const struct accc_site *site, const struct device *device,
                                    const struct queue *queue, acc_construct_t construct);
/* Makes it an event of another type, such as its own end. */
void describe_type(struct profile_event *event, acc_event_t type);

void describe_api(acc_api_info *api, const struct device *device, const struct queue *queue);
/* `gangs` becomes num_gangs_per_dim. */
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

/* Its place among the devices of its type. */
int describe_device_number(const struct device *device);

#endif
