// REDEFINE: %{flags} = %S/Inputs/library.c
// RUN: %{run-everywhere}
#include "../Inputs/check.h"
#include "Inputs/library.h"

/* The other file has one of this name too. */
static double helper(double x)
{
    return x + 1;
}

extern double gain;
extern int *counter;
#pragma acc routine seq
int add_to_counter(int amount);

/* The routine reaches a local scalar that the construct names. */
static void share_scalar(void)
{
    int count = 1, seen[3];
    counter = &count;
#pragma acc kernels copy(counter[0:1])
    for (int i = 0; i < 3; i++) {
        add_to_counter(2);
        seen[i] = count;
    }
    EXPECT_EACH(3, seen[i] == 3 + 2 * i);
}

int main(void)
{
    enum { N = 200 };
    double out[N];
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        struct node node = {0, helper(i)};
        out[i] = weigh(&node, 1 + i % 4);
    }
#pragma acc parallel num_gangs(7)
    scale_all(out, N);
    EXPECT_EACH(N, out[i] == 4.0 * (i + 1) * (1 + i % 4));
    /* The routine sees what the construct stores in a global, though no clause names it. */
#pragma acc serial
    {
        gain = 3;
        out[0] = weigh(&(struct node){0, 1}, 1);
    }
    EXPECT(out[0] == 3);
    share_scalar();
    return failures;
}
