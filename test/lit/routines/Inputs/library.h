#ifndef LIBRARY_H
#define LIBRARY_H

struct node {
    struct node *next;
    double value;
};

#pragma acc routine seq
double weigh(const struct node *node, int length);
void scale_all(double *values, int count);
#pragma acc routine(scale_all) gang

#endif
