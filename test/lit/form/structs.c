// Small structs in a loop become scalars, unless they are used whole in some other way than a copy.
// RUN: %{compare}
// RUN: %accc -ta=multicore -dump=locals -c %s -o %t.o | FileCheck %s
#include <stdio.h>

enum { N = 40 };
static const double scale = -0.25;
static const int shift = 3;

struct vector {
    double x, y;
    int link;
};

static struct vector points[N], sums[N];

static struct vector add(struct vector a, struct vector b)
{
    struct vector sum = a;
    sum.x += b.x * scale;
    sum.y += b.y;
    return sum;
}

static struct vector turned(struct vector a)
{
    return (struct vector){.y = a.x + shift, .x = a.y};
}

__attribute__((noinline)) static double length(struct vector a)
{
    return a.x + a.y;
}

int main(void)
{
    for (int i = 0; i < N; i++)
        points[i] = (struct vector){i, i % 7, i};
    // CHECK-LABEL: region at line
    // CHECK-NOT: {{struct vector|add\(|turned\(}}
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        struct vector sum = {.link = i};
        for (int j = 0; j < N; j++)
            sum = add(sum, turned(points[j]));
        sum = (struct vector){sum.y, sum.x, sum.link};
        sums[i] = sum;
    }
    // CHECK-LABEL: region at line
    // CHECK: struct vector passed;
    // CHECK: struct vector moving = {
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        struct vector own = sums[i];
        const struct vector passed = own;
        struct vector moving = {1, 2, 1}, slots[2] = {{0, 0, 0}, {5, 5, 5}};
        slots[slots[0].link] = moving;
        own.x = length(passed) + slots[0].y + slots[1].y;
        sums[i] = own;
    }
    for (int i = 0; i < N; i++)
        printf("%g %g %d\n", sums[i].x, sums[i].y, sums[i].link);
    return 0;
}
