struct point {
    float x, y;
};

float longest(const struct point *points, int count);

static float square(float value)
{
    return value * value;
}

float longest(const struct point *points, int count)
{
    float most = 0;
    int i;
#pragma acc parallel loop copyin(points[0:count]) reduction(max:most)
    for (i = 0; i < count; i++) {
        struct point point = points[i];
        if (square(point.x) + square(point.y) > most)
            most = square(point.x) + square(point.y);
    }
    return most;
}
