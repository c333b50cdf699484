/* What the tests of libacc's core share: CMocka, child processes for whatever is fatal or decided once, and short ways
 * to write what the compiler would. */
#ifndef TEST_RUNTIME_SUPPORT_CHECKS_H
#define TEST_RUNTIME_SUPPORT_CHECKS_H

#include "accc_abi.h"
#include "openacc.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define TEST(name) static void name(void **state __attribute__((unused)))

/* Never null, and zeroed. */
void *allocate(size_t count, size_t size) __attribute__((returns_nonnull));

/* Yields until another thread has raised the counter that far. */
void await_count(atomic_int *counter, int count);

/* ---- Child processes ---- */

/* For checks in a child, where CMocka's would go on to run the remaining tests. */
#define REQUIRE(condition) ((condition) ? (void)0 : requirement_failed(#condition, __FILE__, __LINE__))
_Noreturn void requirement_failed(const char *condition, const char *file, int line);

/* Runs a function in a child, and checks its exit status and that its standard error has these texts, in order. */
#define assert_child_passes(body) check_child(body, 0, (const char *[]){NULL})
#define assert_child_warns(body, ...) check_child(body, 0, (const char *[]){__VA_ARGS__, NULL})
#define assert_child_fails(body, ...) check_child(body, 1, (const char *[]){__VA_ARGS__, NULL})
void check_child(void (*body)(void), int status, const char *const *texts);

/* ---- Directives ---- */

/* Line 10 and line 20 of user.c. */
extern const struct accc_site first_site, second_site;

/* `array[first:count]`, and a whole variable. */
#define SECTION(what, array, first, count)                                                       \
    ((struct accc_map){.name = #array "[" #first ":" #count "]",                                 \
                       .flags = (what),                                                          \
                       .rank = 1,                                                                \
                       .dimensions = &(struct accc_dimension){first, count, sizeof *(array), 0}, \
                       .base = (array)})
#define VARIABLE(what, variable) \
    ((struct accc_map){.name = #variable, .flags = (what), .base = &(variable), .bytes = sizeof(variable)})
#define MAPS(...) (struct accc_map[]){__VA_ARGS__}, COUNT(((struct accc_map[]){__VA_ARGS__}))

enum { CREATE = 0, DELETE = 0, IN = ACCC_MAP_IN, OUT = ACCC_MAP_OUT, COPY = IN | OUT, SYNC = ACCC_ASYNC_SYNC };

/* The device's copy of a host int, and of a host pointer. */
int device_int(const int *host);
void set_device_int(int *host, int value);
void *device_pointer(void *host);

/* Bytes of the current device that are taken. */
size_t device_bytes_used(void);

/* A shape that leaves everything to the runtime. */
#define ANY_SHAPE ((struct accc_shape){.trips = {-1, -1, -1}, .work = -1})

/* A compute construct with no data clause and one kernel. */
void run_region(struct accc_kernel *kernel, void *arguments, struct accc_shape shape, int async);

/* Queues, or runs, a kernel of one gang that calls a function. */
void run_function(void (*function)(void *context), void *context, int async);

#endif
