/* Checks that regions can use typedefs, structs and enums declared inside a function under names reused elsewhere. */
#include <stdio.h>
#define N 50

static double other(void)
{
    typedef double unit;
    struct cell {
        unit x;
    } item = {0.25};
    enum { GAIN = 2 };
#pragma acc serial copy(item)
    item.x *= GAIN;
    return item.x;
}

int main(void)
{
    typedef short unit;
    enum kind { EVEN = -3, ODD, GAIN = 7 };
    struct cell {
        enum kind tag;
        unit x[2];
    } cells[N];
    struct {
        unit shift;
    } unnamed = {11};
#pragma acc parallel loop copyin(unnamed) copyout(cells)
    for (int i = 0; i < N; i++) {
        typedef struct cell alias;
        alias made = {.tag = i % 2 ? ODD : EVEN, .x = {(unit)(i * GAIN), sizeof(unit)}};
        made.x[0] += unnamed.shift;
        cells[i] = made;
    }
    for (int i = 0; i < N; i++)
        if (cells[i].tag != i % 2 - 3 || cells[i].x[0] != 7 * i + 11 || cells[i].x[1] != sizeof(short)) {
            printf("cell %d: got %d %d %d expected %d %d %zu\n", i, cells[i].tag, cells[i].x[0], cells[i].x[1],
                   i % 2 - 3, 7 * i + 11, sizeof(short));
            return 1;
        }
    double x = other();
    if (x != 0.5)
        printf("other: got %g expected 0.5\n", x);
    return x != 0.5;
}

// RUN: %{run-everywhere}
