/* The table of registered functions, and the ring and thread that serve them. */
#include "runtime/extensions/packets/host_calls.h"

#include "runtime/libacc/base/ban.h"
#include "runtime/libacc/base/error.h"
#include "runtime/libacc/base/thread.h"
#include "runtime/libacc/queue/ring.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_FUNCTIONS = 1024 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* for registering, and for starting the thread */
static accc_host_function *functions[MOST_FUNCTIONS];
static atomic_int function_count; /* stored after the entries below it */

static atomic_bool has_packed;

static struct ring ring;
static atomic_bool is_running;
static _Thread_local bool is_server;

/* ---- Packets ---- */

struct operation host_call_pack(const struct accc_site *site, accc_host_function *function, const void *payload,
                                size_t bytes)
{
    if (bytes > 0 && !payload)
        error_fatal(site, ERROR_INVALID_NULL_POINTER, "the payload of %zu bytes is a null pointer", bytes);
    if (bytes > UINT32_MAX)
        error_fatal(site, ERROR_INVALID_ARGUMENT, "a payload of %zu bytes is too large; pass a pointer to it", bytes);
    if (!atomic_load(&has_packed))
        atomic_store(&has_packed, true);
    struct operation operation = {
        .kind = OPERATION_HOST, .payload_bytes = (uint32_t)bytes, .site = site, .call = {.function = function}};
    if (bytes > sizeof operation.call.payload)
        operation.call.long_payload = memory_copy(payload, bytes);
    else if (bytes > 0)
        memcpy(operation.call.payload, payload, bytes);
    return operation;
}

void host_call_run(const struct operation *operation)
{
    bool is_long = operation->payload_bytes > sizeof operation->call.payload;
    alignas(max_align_t) unsigned char aligned[sizeof operation->call.payload];
    memcpy(aligned, operation->call.payload, sizeof aligned);
    const char *outer = ban_set("a queued host function");
    operation->call.function(is_long ? operation->call.long_payload : aligned, operation->payload_bytes);
    ban_set(outer);
    if (is_long)
        free(operation->call.long_payload);
}

/* ---- The thread ---- */

static void *serve(void *unused)
{
    (void)unused;
    is_server = true;
    for (uint64_t position = atomic_load(&ring.read_index);;) {
        host_call_run(ring_await(&ring, position));
        ring_advance(&ring, ++position);
    }
    return NULL;
}

static void start_thread(const struct accc_site *site)
{
    pthread_mutex_lock(&lock);
    pthread_t thread;
    int error = atomic_load(&is_running) ? 0 : thread_start(&thread, "acc-host", serve, NULL);
    if (error)
        error_fatal(site, ERROR_SYSTEM, "cannot start the thread that runs host functions: %s", strerror(error));
    atomic_store(&is_running, true);
    pthread_mutex_unlock(&lock);
}

/* Runs in the child after fork, which has neither the serving thread nor the kernels that posted the remaining
 * packets. */
static void forget_thread(void)
{
    pthread_mutex_init(&lock, NULL);
    atomic_store(&is_running, false);
    ring_forget_threads(&ring);
}

/* ---- Registering and posting ---- */

/* The serving thread is started here and not at the first post. If a pinned worker started it, it would inherit that
 * worker's processor. */
int host_calls_register(const struct accc_site *site, accc_host_function *function)
{
    pthread_mutex_lock(&lock);
    int count = atomic_load(&function_count), index = 0;
    while (index < count && functions[index] != function)
        index++;
    if (index == MOST_FUNCTIONS)
        error_fatal(site, ERROR_OTHER, "a program can register at most %d host functions", MOST_FUNCTIONS);
    if (count == 0)
        pthread_atfork(NULL, NULL, forget_thread);
    if (index == count) {
        functions[index] = function;
        atomic_store(&function_count, count + 1);
    }
    pthread_mutex_unlock(&lock);
    start_thread(site);
    return index + 1;
}

bool host_calls_are_used(void)
{
    return atomic_load(&has_packed) || atomic_load(&function_count) > 0;
}

void host_calls_post(const struct accc_site *site, int number, const void *payload, size_t bytes)
{
    if (number < 1 || number > atomic_load(&function_count))
        error_fatal(site, ERROR_INVALID_ARGUMENT,
                    "accc_post was given the function %d, which accc_register_host_function has not returned", number);
    if (bytes > ACCC_MAX_PAYLOAD)
        error_fatal(site, ERROR_INVALID_ARGUMENT, "accc_post was given a payload of %zu bytes, and takes at most %d",
                    bytes, ACCC_MAX_PAYLOAD);
    struct operation operation = host_call_pack(site, functions[number - 1], payload, bytes);
    if (is_server) {
        host_call_run(&operation);
        return;
    }
    if (!atomic_load(&is_running))
        start_thread(site);
    ring_submit(&ring, &operation);
}

void host_calls_await(void)
{
    if (!is_server)
        ring_wait(&ring, ring_end(&ring));
}
