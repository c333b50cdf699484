// Host functions keep their place in a queue, and device code posts them.
// RUN: %{run-cpu}
// RUN: %accc -ta=opencl -DROUTINE -c %s -o %t.o && %accc -ta=opencl -DCALLER %s %t.o -o %t && %t

// RUN: not env ACC_OPENCL_QUEUE=4K %t 2>&1 | FileCheck %s --check-prefix=FULL
// FULL: host_functions.c:[[#]]: error: the queue to the host overflowed, and [[#]] host function calls and 0 messages
// RUN: not %t 1 2>&1 | FileCheck %s --check-prefix=NUMBER
// RUN: not %t.multicore 1 2>&1 | FileCheck %s --check-prefix=NUMBER
// NUMBER: host_functions.c:[[#]]: error: accc_post was given the function 99, which accc_register_host_function has not
// RUN: not %t 1 2 2>&1 | FileCheck %s --check-prefix=SIZE
// RUN: not %t.multicore 1 2 2>&1 | FileCheck %s --check-prefix=SIZE
// SIZE: host_functions.c:[[#]]: error: accc_post was given a payload of 300 bytes, and takes at most 256
// RUN: not %t 1 2 3 2>&1 | FileCheck %s --check-prefix=WAIT
// RUN: not %t.multicore 1 2 3 2>&1 | FileCheck %s --check-prefix=WAIT
// WAIT: acc_wait_all: error: a queued host function cannot use a directive or routine that works on a device
// RUN: not %t 1 2 3 4 2>&1 | FileCheck %s --check-prefix=EXIT
// EXIT: host_functions.c:[[#]]: device code called exit(5)
#include <accc.h>
#include <stdlib.h>

struct find {
    int index;
    char tag[29];
    double value;
};

#pragma acc routine seq
int report(int function, int index, int is_fatal);

#ifndef CALLER
int report(int function, int index, int is_fatal)
{
    struct find find = {index, "found", index * 0.5};
    if (is_fatal)
        exit(5);
    accc_post(function, &find, sizeof find);
    return 1;
}
#endif

#ifndef ROUTINE
#include "../Inputs/check.h"

#include <string.h>

enum { N = 30000 };

static int values[N], steps[3], step_count;
static long found_sum, found_count, empty_count;

static void add_on_host(const void *payload, size_t bytes)
{
    EXPECT(bytes == sizeof(int) && acc_on_device(acc_device_host));
    steps[step_count++] = values[N - 1];
    for (int i = 0; i < N; i++)
        values[i] += *(const int *)payload;
}

static void keep_order(void)
{
#pragma acc data copy(values)
    {
        for (int amount = 1; amount <= 3; amount++) {
#pragma acc parallel loop async(1)
            for (int i = 0; i < N; i++)
                values[i] *= 10;
#pragma acc update self(values) async(1)
            accc_queue_host_function(add_on_host, &amount, sizeof amount, 1);
#pragma acc update device(values[0 : 8], values[8 : N - 8]) async(1)
        }
#pragma acc wait(1)
    }
    EXPECT(step_count == 3 && steps[0] == 0 && steps[1] == 10 && steps[2] == 120);
    EXPECT_EACH(N, values[i] == 123);
}

static void note_find(const void *payload, size_t bytes)
{
    const struct find *find = payload;
    empty_count += bytes == 0;
    if (bytes == 0)
        return;
    EXPECT(bytes == sizeof *find && !strcmp(find->tag, "found") && find->value == find->index * 0.5);
    found_sum += find->index;
    found_count++;
}

static void wait_for_device(const void *payload, size_t bytes)
{
    (void)payload, (void)bytes;
    acc_wait_all();
}

static void misuse(int how, int function)
{
    char payload[300] = {0};
    function = how == 1 ? 99 : how == 3 ? accc_register_host_function(wait_for_device) : function;
#pragma acc serial
    {
        accc_post(function, payload, how == 2 ? sizeof payload : 0);
        for (int is_going = how == 4; is_going;)
            is_going = report(function, 0, 1) >= 0;
    }
}

int main(int argc, char **argv)
{
    (void)argv;
    keep_order();
    int function = accc_register_host_function(note_find), posted = 0;
    EXPECT(function == accc_register_host_function(note_find));
    for (int async = acc_async_sync; async <= 1; async += 3) {
#pragma acc parallel loop reduction(+ : posted) async(async)
        for (int i = 0; i < N; i++)
            if (i % 3 == 0)
                posted += report(function, i, 0);
#pragma acc wait(async)
        EXPECT(found_count == posted && found_sum == (long)posted * (N - 3) / 2);
    }
    misuse(argc - 1, function);
    report(function, 0, 0);
    EXPECT(posted == 2 * N / 3 && found_count == posted + 1 && empty_count == 1);
    return failures;
}
#endif
