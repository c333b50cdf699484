/* Fills in the arguments of callbacks (section 5.2). */
#ifndef LIBACC_PROFILE_DESCRIBE_H
#define LIBACC_PROFILE_DESCRIBE_H

#include "runtime/libacc/profile/callbacks.h"

/* All that every event has. Any pointer may be null. `construct` serves if the site does not know its own. */
struct profile_event describe_event(acc_event_t type, const struct accc_site *site, const struct device *device,
                                    const struct queue *queue, acc_construct_t construct);
/* Makes it an event of another type, such as its own end. */
void describe_type(struct profile_event *event, acc_event_t type);

/* `gangs` becomes num_gangs_per_dim. */
void describe_launch(struct profile_event *event, const struct accc_kernel *kernel, const struct accc_shape *shape,
                     size_t gangs[4]);
void describe_data(struct profile_event *event, const struct profile_data *data);
void describe_error(struct profile_event *event, acc_error_t code, const char *message);

int describe_async(const struct device *device, const struct queue *queue);
/* Its place among the devices of its type. */
int describe_device_number(const struct device *device);
/* From 0, in the order in which host threads first ask. */
int describe_thread(void);

#endif
