/* A struct with pointer members on the device, and routines that a loop calls.
 *
 *     accc -acc -Minfo structs.c -o structs && ./structs
 */
#include <math.h>
#include <stdio.h>

struct point {
    double x, y;
};

struct path {
    int count;
    struct point *points;
};

/* A function in another file needs this directive at its definition. In the same file it is optional. */
#pragma acc routine seq
static double distance(struct point from, struct point to)
{
    return hypot(to.x - from.x, to.y - from.y);
}

static double length(const struct path *path)
{
    double sum = 0;
#pragma acc parallel loop present(path[0:1]) reduction(+:sum)
    for (int i = 1; i < path->count; i++)
        sum += distance(path->points[i - 1], path->points[i]);
    return sum;
}

int main(void)
{
    enum { COUNT = 1001 };
    static struct point zigzag[COUNT];
    for (int i = 0; i < COUNT; i++)
        zigzag[i] = (struct point){.x = 3 * i, .y = 4 * (i % 2)};
    struct path path = {.count = COUNT, .points = zigzag};

    /* Naming the member as well points the device's struct at the device's points. */
#pragma acc data copyin(path, path.points[0:path.count])
    printf("the path is %.1f long\n", length(&path));
    return 0;
}
