/* Manages the builders. Each has a thread in this process, which hands it the longest waiting program, and ends it when
 * none is left. These threads never call OpenCL and use no memory of a module's, so exit, fork and dlclose need not
 * wait for them. */
#include "runtime/libacc/drivers/opencl/program/builders.h"

#include "runtime/builder/protocol.h"
#include "runtime/libacc/base/environment.h"
#include "runtime/libacc/base/memory.h"
#include "runtime/libacc/base/ranks.h"
#include "runtime/libacc/base/thread.h"
#include "runtime/libacc/drivers/cache.h"
#include "runtime/libacc/drivers/opencl/program/spawn.h"
#include "runtime/libacc/pool/quota.h"

#include <sched.h>
#include <string.h>
#include <unistd.h>

enum {
    MOST_BUILDERS = 32,
    USUAL_BUILDERS = 6,
    /* A builder's context takes up to half a GiB of a GPU's memory. */
    GIB_FOR_EACH_BUILDER = 8,
};

struct build_order {
    struct build_order *next; /* in the list of waiting orders */
    enum { ORDER_WAITING, ORDER_TAKEN, ORDER_CANCELLED, ORDER_DONE } state;
    char *source;
    size_t length;
    char *folder, *key; /* for the cache; null without one */
    struct binary binary;
};

struct builder {
    struct builders *all;
    bool has_thread, is_running; /* the thread has not been joined yet; it has not closed its socket yet */
    bool is_busy;
    pthread_t thread;
    int socket;
};

struct builders {
    const struct opencl_device *device;
    char *options;
    size_t limit;
    pthread_mutex_t lock;
    pthread_cond_t is_done;
    struct build_order *waiting; /* the longest first */
    struct builder items[MOST_BUILDERS];
};

/* The number of processors that this process may use, minus one for the program itself. */
static size_t spare_processors(void)
{
    cpu_set_t allowed[8192 / CPU_SETSIZE];
    size_t count = sched_getaffinity(0, sizeof allowed, allowed) == 0 ? CPU_COUNT_S(sizeof allowed, allowed) : 1;
    size_t quota = quota_processors("/proc/self/cgroup", "/sys/fs/cgroup");
    size_t share = (size_t)sysconf(_SC_NPROCESSORS_ONLN);
    share = (quota && quota < share ? quota : share) / ranks_on_this_machine().count;
    count = share < count ? share : count;
    return count ? count - 1 : 0;
}

/* A CPU device gets no builders: its kernels need the same cores, and its driver does most compiling at the launch. */
static size_t usual_limit(const struct opencl_device *device)
{
    if (!device->limits.is_gpu)
        return 0;
    size_t affordable = (device->memory_bytes >> 30) / GIB_FOR_EACH_BUILDER / ranks_on_this_machine().count;
    size_t limit = affordable < 1 ? 1 : affordable < USUAL_BUILDERS ? affordable : USUAL_BUILDERS;
    size_t spare = spare_processors();
    return spare < limit ? spare : limit;
}

struct builders *builders_create(const struct opencl_device *device)
{
    long wanted;
    size_t limit =
        environment_number("ACC_OPENCL_BUILDERS", 0, MOST_BUILDERS, &wanted) ? (size_t)wanted : usual_limit(device);
    if (limit == 0 || device->is_simulator)
        return NULL;
    struct builders *builders = memory_allocate(1, sizeof *builders);
    builders->device = device;
    builders->options = build_options(device);
    builders->limit = limit;
    pthread_mutex_init(&builders->lock, NULL);
    pthread_cond_init(&builders->is_done, NULL);
    return builders;
}

/* ---- Orders ---- */

static void free_order(struct build_order *order)
{
    free(order->source);
    free(order->folder);
    free(order->key);
    free(order->binary.data);
    free(order);
}

struct build_order *builders_order(struct builders *builders, const char *source)
{
    struct build_order *order = memory_allocate(1, sizeof *order);
    order->folder = cache_folder(!builders->device->has_own_cache);
    order->key = order->folder ? build_key(builders->device, builders->options, source) : NULL;
    if (order->folder && cache_has(order->folder, order->key)) {
        free_order(order);
        return NULL;
    }
    order->length = strlen(source);
    order->source = memory_copy(source, order->length + 1);
    pthread_mutex_lock(&builders->lock);
    struct build_order **link = &builders->waiting;
    while (*link && (*link)->length >= order->length)
        link = &(*link)->next;
    order->next = *link;
    *link = order;
    pthread_mutex_unlock(&builders->lock);
    return order;
}

static void withdraw(struct builders *builders, const struct build_order *order)
{
    for (struct build_order **link = &builders->waiting; *link; link = &(*link)->next)
        if (*link == order) {
            *link = order->next;
            return;
        }
}

struct binary builders_collect(struct builders *builders, struct build_order *order)
{
    pthread_mutex_lock(&builders->lock);
    withdraw(builders, order);
    while (order->state == ORDER_TAKEN)
        pthread_cond_wait(&builders->is_done, &builders->lock);
    pthread_mutex_unlock(&builders->lock);
    struct binary binary = order->binary;
    order->binary.data = NULL;
    free_order(order);
    return binary;
}

void builders_cancel(struct builders *builders, struct build_order *order)
{
    pthread_mutex_lock(&builders->lock);
    withdraw(builders, order);
    if (order->state == ORDER_TAKEN)
        order->state = ORDER_CANCELLED;
    else
        free_order(order);
    pthread_mutex_unlock(&builders->lock);
}

/* ---- A builder's thread ---- */

/* False if the builder has gone. */
static bool carry_out(struct build_order *order, int socket)
{
    uint64_t bytes = 0;
    char *answer = message_send(socket, order->source, order->length) ? message_receive(socket, &bytes) : NULL;
    if (!answer)
        return false;
    if (bytes == 0) {
        free(answer);
        return true;
    }
    order->binary = (struct binary){(unsigned char *)answer, bytes};
    if (order->folder)
        cache_store(order->folder, order->key, order->binary.data, bytes);
    return true;
}

static void *serve(void *argument)
{
    struct builder *builder = argument;
    struct builders *builders = builder->all;
    uint64_t bytes;
    char *greeting = message_receive(builder->socket, &bytes);
    bool is_alive = greeting;
    free(greeting);
    pthread_mutex_lock(&builders->lock);
    while (is_alive && builders->waiting) {
        struct build_order *order = builders->waiting;
        builders->waiting = order->next;
        order->state = ORDER_TAKEN;
        builder->is_busy = true;
        pthread_mutex_unlock(&builders->lock);
        is_alive = carry_out(order, builder->socket);
        pthread_mutex_lock(&builders->lock);
        if (order->state == ORDER_CANCELLED)
            free_order(order);
        else
            order->state = ORDER_DONE;
        pthread_cond_broadcast(&builders->is_done);
    }
    /* A forked child may also have the socket open, so closing it alone would not end the connection. */
    shutdown(builder->socket, SHUT_RDWR);
    close(builder->socket);
    builder->is_running = false;
    pthread_mutex_unlock(&builders->lock);
    return NULL;
}

/* ---- Starting and stopping ---- */

static void join(struct builder *builder)
{
    if (builder->has_thread)
        pthread_join(builder->thread, NULL);
    builder->has_thread = false;
}

static bool start_one(struct builders *builders, struct builder *builder)
{
    join(builder);
    int socket = spawn_builder(builders->device, builders->options);
    if (socket < 0)
        return false;
    *builder = (struct builder){builders, .has_thread = true, .is_running = true, .socket = socket};
    if (thread_start(&builder->thread, "acc builder", serve, builder) == 0)
        return true;
    close(socket);
    *builder = (struct builder){0};
    return false;
}

/* One order gets no builder. The thread of the first launch builds that one, since it would otherwise only wait. */
void builders_start(struct builders *builders)
{
    bool is_free[MOST_BUILDERS] = {0};
    long wanted = -1;
    pthread_mutex_lock(&builders->lock);
    for (const struct build_order *order = builders->waiting; order; order = order->next)
        wanted++;
    for (size_t i = 0; i < builders->limit; i++) {
        is_free[i] = !builders->items[i].is_running;
        wanted -= builders->items[i].is_running && !builders->items[i].is_busy;
    }
    pthread_mutex_unlock(&builders->lock);
    for (size_t i = 0; i < builders->limit && wanted > 0; i++)
        if (is_free[i])
            wanted = start_one(builders, &builders->items[i]) ? wanted - 1 : 0;
}

/* Ends the connections. With SHUT_WR, each thread waits until its builder has ended. With SHUT_RDWR, none waits. */
static bool hang_up(struct builders *builders, int how)
{
    bool has_any = false;
    pthread_mutex_lock(&builders->lock);
    for (size_t i = 0; i < builders->limit; i++)
        if (builders->items[i].is_running) {
            shutdown(builders->items[i].socket, how);
            has_any = true;
        }
    pthread_mutex_unlock(&builders->lock);
    for (size_t i = 0; i < builders->limit; i++)
        join(&builders->items[i]);
    return has_any;
}

bool builders_dismiss(struct builders *builders)
{
    return hang_up(builders, SHUT_WR);
}

void builders_destroy(struct builders *builders)
{
    hang_up(builders, SHUT_RDWR);
    pthread_cond_destroy(&builders->is_done);
    pthread_mutex_destroy(&builders->lock);
    free(builders->options);
    free(builders);
}
