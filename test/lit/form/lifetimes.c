// What an argument points to lives as long as it would without inlining.
// RUN: %{compare}
// RUN: %accc -ta=multicore -dump=form -c %s -o %t.o | FileCheck %s
#include <stdio.h>

struct four {
    long items[4];
};

static const long *skip(const long *items, int count)
{
    for (; count > 100; count--)
        items++;
    return items;
}

static long weigh(const long *items, int count)
{
    long weights[4] = {9, 9, 9, 9}, sum = 0;
    weights[count % 4] = count;
    for (int i = 0; i < count; i++)
        sum += weights[i % 4] * items[i % 4];
    return sum;
}

/* Its `return` in a loop keeps it a call. */
static struct four from(int first)
{
    struct four four;
    for (int i = 0;; i++) {
        four.items[i] = first + i;
        if (i == 3)
            return four;
    }
}

int main(void)
{
    long out[8], table[4] = {1, 2, 3, 4};
#pragma acc serial
    for (int i = 0; i < 8; i++) {
        // CHECK: = skip(
        const long *items = skip((const long[]){i, 2 * i, 3, 4}, i);
        // CHECK-NOT: weigh(
        long sum = weigh(table, i);
        // CHECK: += weigh(from(i).items
        sum += weigh(from(i).items, i);
        out[i] = items[i % 4] + sum;
    }
    for (int i = 0; i < 8; i++)
        printf("%ld\n", out[i]);
    return 0;
}
