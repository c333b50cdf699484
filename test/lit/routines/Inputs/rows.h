#ifndef ROWS_H
#define ROWS_H

struct summary {
    double least, most;
    long counts[3];
};

#pragma acc routine vector
double sum(int n, const double *row);
#pragma acc routine vector
void fill(int n, double *row, int first);
#pragma acc routine vector
int halve(int n, double *row);
#pragma acc routine vector
struct summary summarize(int n, const double *row);
#pragma acc routine worker
double centre(int n, double *row);
#pragma acc routine worker
void fill_block(int n, int m, double block[n][m]);
#pragma acc routine vector
int add_until(int n, double *row, double limit);
#pragma acc routine vector
double last_of(int n, const double *row, double last);
#pragma acc routine vector
void reverse_small(int n, double *row);
#pragma acc routine vector
void reverse_large(int n, double *row);
#pragma acc routine vector
void reverse_any(int n, double *row);
#pragma acc routine worker
double sum_of_squares(int n, const double *row);
#pragma acc routine vector
void sum_into(int n, const double *row, double *total);
#pragma acc routine vector
int count_call(int *calls);
#pragma acc routine vector
int with_label(int n, double *row);
#pragma acc routine vector
int with_switch(int n, double *row, int kind);
#pragma acc routine gang
void centre_all(int rows, int n, double *a);
#pragma acc routine gang
void add_one(int n, double *a);
#pragma acc routine gang
void tally(int n, const double *a, int *bins);

#endif
