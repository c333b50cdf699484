// A file with much device code is compiled in parts, which make one object that behaves as the whole would.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: env ACCC_JOBS=3 %accc -ta=multicore %{warnings} -fPIC -c -v %s 2>&1 | FileCheck %s --check-prefix=PARTS
// PARTS-COUNT-3: accc: running {{.*}} cpp-output
// PARTS-NOT: accc: running {{.*}} cpp-output
// PARTS: accc: running {{.*}} -r -nostdlib {{.*}}-o parts.o
// PARTS-NOT: accc: running
// RUN: %accc -ta=multicore parts.o -lm -o program && ./program
// RUN: %accc -ta=multicore -shared parts.o -lm -o library.so && nm -D library.so | not grep __acc_run

// An option that may write files of its own keeps it whole, as ACCC_JOBS=1 does.
// RUN: env ACCC_JOBS=3 %accc -ta=multicore -O1 -fsyntax-only -v %s 2>&1 | FileCheck %s --check-prefix=WHOLE
// WHOLE: accc: running {{.*}} cpp-output
// WHOLE-NOT: accc: running
// RUN: not env ACCC_JOBS=many %accc -ta=multicore -c %s 2>&1 | FileCheck %s --check-prefix=BAD
// BAD: ACCC_JOBS is 'many'; give a number from 1 to 32

// An error in the user's code is reported once, and leaves no object.
// RUN: not env ACCC_JOBS=2 %accc -ta=multicore -O1 -Wall -Werror -DWARN -c %s -o failed.o 2>&1 | FileCheck %s
// RUN: not ls failed.o

// If the parts cannot be joined, the whole is compiled.
// RUN: env ACCC_JOBS=2 ACCC_CC="sh %S/Inputs/no_partial_link.sh" %accc -ta=multicore -O1 %s -lm -o whole && ./whole
#include "../Inputs/check.h"

#include <math.h>
#include <stddef.h>
#include <stdlib.h>

enum { N = 300 };

typedef struct __attribute__((packed)) {
    char tag;
    double value;
} item;

static item items[N];
static double sums[N];
static int offset = 2;

#pragma acc routine seq
__attribute__((noinline)) static double shifted(double value)
{
    return value + offset;
}

#define LOOP                                                                    \
    _Pragma("acc parallel loop reduction(+:total)") for (int i = 0; i < n; i++) \
    {                                                                           \
        sums[i] += sqrt(from[i].value) + from[i].tag;                           \
        total += sums[i];                                                       \
    }
#define FOUR(code) code code code code

static double add(int n, const item *from)
{
    double total = 0;
    FOUR(FOUR(LOOP))
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
        sums[i] = shifted(sums[i]);
    return total;
}

/* Its array is allocated longer than it is declared, and padding follows it. */
struct list {
    long count;
    int values[1];
};

static void search(struct list *list, int n, int *places)
{
#pragma acc parallel loop
    for (int i = 0; i < n; i++) {
        int j = 0;
        while (j < list->count && list->values[j] < 10 * i)
            j++;
        places[i] = j;
    }
}

int main(void)
{
#ifdef WARN
    // CHECK: parts.c:[[@LINE+2]]:{{.*}} unused variable
    // CHECK-NOT: error: unused variable
    int unused;
#endif
    for (int i = 0; i < N; i++)
        items[i] = (item){1, i * i};
    offset = 5;
    EXPECT(add(N, items) == 136.0 * N * (N + 1) / 2);
    EXPECT_EACH(N, sums[i] == 16 * (i + 1) + 5);

    struct list *list = malloc(sizeof *list + N * sizeof(int));
    int places[8], *values = (int *)((char *)list + offsetof(struct list, values));
    list->count = N;
    for (int i = 0; i < N; i++)
        values[i] = i;
    search(list, 8, places);
    EXPECT_EACH(8, places[i] == 10 * i);
    free(list);
    return failures;
}
