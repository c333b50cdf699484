// Each policy's choices, and a select function of the user's in charge of real queues.
// RUN: %accc -ta=opencl,multicore -O2 -Wall -Wextra -Werror %s -o %t && %t
// RUN: not %t idle 2>&1 | FileCheck %s
// CHECK: policies.c:{{[0-9]+}}: error: the function given to accc_set_select left this kernel waiting with both devices free
#include "../Inputs/check.h"
#include <accc.h>
#include <stdlib.h>
#include <string.h>

enum { MOST = 4, COUNT = 5000 };

/* `kernels` is "class:iterations" for each, and the result has a letter for each choice. */
static const char *choices(accc_select_function *select, int pool_is_free, int opencl_is_free, const char *kernels)
{
    static char letters[MOST + 1];
    struct accc_task tasks[MOST], *ready[MOST] = {0};
    int count = 0;
    for (char *rest = (char *)kernels; *rest; count++) {
        tasks[count] = (struct accc_task){.tenths = (int)strtol(rest, &rest, 10)};
        tasks[count].iterations = strtol(rest + 1, &rest, 10);
        ready[count] = &tasks[count];
    }
    select(ready, count, pool_is_free, opencl_is_free, NULL);
    for (int i = 0; i < count; i++)
        letters[i] = "-POS"[tasks[i].choice];
    letters[count] = '\0';
    return letters;
}

#define EXPECT_CHOICES(select, pool, opencl, kernels, letters) \
    EXPECT(strcmp(choices(select, pool, opencl, kernels), letters) == 0)

static void check_policies(void)
{
    EXPECT_CHOICES(accc_select_baseline, 1, 1, "0:9 2:9 6:1 10:9", "--S-");
    EXPECT_CHOICES(accc_select_baseline, 1, 1, "4:1 6:2", "-S");
    EXPECT_CHOICES(accc_select_baseline, 1, 1, "0:1 0:2 10:4 10:3", "-PO-");
    EXPECT_CHOICES(accc_select_baseline, 0, 1, "0:9 5:9 10:1", "--O");

    EXPECT_CHOICES(accc_select_lookahead, 1, 1, "8:5 1:9", "OP");
    EXPECT_CHOICES(accc_select_lookahead, 1, 1, "5:9 3:2 9:1", "-S-");
    EXPECT_CHOICES(accc_select_lookahead, 1, 0, "8:5 1:9 0:1", "--P");
    EXPECT_CHOICES(accc_select_lookahead, 1, 1, "8:5 0:9", "S-");

    EXPECT_CHOICES(accc_select_adbias, 1, 1, "2:9 9:9", "PO");
    EXPECT_CHOICES(accc_select_adbias, 1, 1, "4:3 6:10", "P-");
    EXPECT_CHOICES(accc_select_adbias, 1, 1, "4:3 6:3 0:10", "PO-");
    EXPECT_CHOICES(accc_select_adbias, 1, 1, "4:4 6:10", "S-");
    EXPECT_CHOICES(accc_select_adbias, 1, 1, "4:10 5:1", "-S");
    EXPECT_CHOICES(accc_select_adbias, 1, 1, "7:1 9:9", "S-");
}

/* Overrules every class: each kernel in turn goes whole to whichever device is free. */
static void first_come(struct accc_task *const *ready, int count, int pool_is_free, int opencl_is_free, void *started)
{
    EXPECT(count > 0 && (pool_is_free || opencl_is_free));
    EXPECT(ready[0]->tenths == 4 && ready[0]->iterations == COUNT && strcmp(ready[0]->function, "run_queues") == 0);
    ready[0]->choice = pool_is_free ? ACCC_RUN_ON_POOL : ACCC_RUN_ON_OPENCL;
    ++*(int *)started;
}

static void never(struct accc_task *const *ready, int count, int pool_is_free, int opencl_is_free, void *context)
{
    (void)ready, (void)count, (void)pool_is_free, (void)opencl_is_free, (void)context;
}

static void run_queues(int class_step)
{
    static int rows[MOST][COUNT];
#pragma acc data copyout(zero : rows)
    {
        for (int step = 0; step < 10 * MOST; step++) {
            int *row = rows[step % MOST];
            accc_set_split((4 + step * class_step) % 11);
#pragma acc parallel loop async(step % MOST) present(row[0 : COUNT])
            for (int i = 0; i < COUNT; i++)
                row[i] += i;
        }
#pragma acc wait
    }
    EXPECT_EACH(MOST * COUNT, rows[i / COUNT][i % COUNT] == 10 * (i % COUNT));
}

int main(int argc, char **argv)
{
    (void)argv;
    check_policies();
    int started = 0;
    accc_set_select(argc > 1 ? never : first_come, &started);
    run_queues(0);
    EXPECT(started == 10 * MOST);
    accc_select_function *const policies[] = {accc_select_baseline, accc_select_lookahead, accc_select_adbias, NULL};
    for (int i = 0; i < 4; i++) {
        accc_set_select(policies[i], NULL);
        run_queues(3);
    }
    return failures;
}
