// Routines for lanes.c. All their values are whole numbers, so sums are exact in any order.
#include "rows.h"

double sum(int n, const double *row)
{
    double total = 0;
#pragma acc loop vector reduction(+:total)
    for (int j = 0; j < n; j++)
        total += row[j];
    return total;
}

void fill(int n, double *row, int first)
{
#pragma acc loop
    for (int j = 0; j < n; j++)
        row[j] = (first + 7 * j) % 101;
}

int halve(int n, double *row)
{
    if (n < 2)
        return 0;
    int changed = 0;
#pragma acc loop vector reduction(+:changed)
    for (int j = 0; j < n; j++) {
        changed += row[j] > 1;
        row[j] = (int)row[j] / 2;
    }
    if (!changed)
        return 0;
    row[0] = row[n - 1];
    return changed;
}

struct summary summarize(int n, const double *row)
{
    double least = 1000, most = -1000;
    long counts[3] = {0};
#pragma acc loop vector reduction(min:least) reduction(max:most) reduction(+:counts)
    for (int j = 0; j < n; j++) {
        least = row[j] < least ? row[j] : least;
        most = row[j] > most ? row[j] : most;
        counts[(int)row[j] % 3]++;
    }
    return (struct summary){least, most, {counts[0], counts[1], counts[2]}};
}

double centre(int n, double *row)
{
    int mean = n ? (int)sum(n, row) / n : 0;
#pragma acc loop worker
    for (int j = 0; j < n; j++)
        row[j] -= mean;
    return sum(n, row) + mean;
}

void fill_block(int n, int m, double block[n][m])
{
#pragma acc loop worker
    for (int i = 0; i < n; i++)
        fill(m, block[i], i);
}

int add_until(int n, double *row, double limit)
{
    for (int round = 0; round < 5; round++) {
        if (sum(n, row) > limit)
            return (int)(row[0] += round);
#pragma acc loop vector
        for (int j = 0; j < n; j++)
            row[j] += 20;
    }
    return -1;
}

double last_of(int n, const double *row, double last)
{
    n -= n > 3;
#pragma acc loop vector
    for (int j = 0; j < n; j++)
        last = row[j] + j;
    return last;
}

void reverse_small(int n, double *row)
{
    double copy[200];
    n = n < 200 ? n : 200;
#pragma acc loop vector
    for (int j = 0; j < n; j++)
        copy[j] = row[j];
#pragma acc loop vector
    for (int j = 0; j < n; j++)
        row[j] = copy[n - 1 - j] + j;
}

void reverse_large(int n, double *row)
{
    double copy[3000];
    n = n < 3000 ? n : 3000;
#pragma acc loop vector
    for (int j = 0; j < n; j++)
        copy[j] = row[j];
#pragma acc loop vector
    for (int j = 0; j < n; j++)
        row[j] = copy[n - 1 - j] + j;
}

void reverse_any(int n, double *row)
{
    if (!n)
        return;
    double copy[n];
#pragma acc loop vector
    for (int j = 0; j < n; j++)
        copy[j] = row[j];
#pragma acc loop vector
    for (int j = 0; j < n; j++)
        row[j] = copy[n - 1 - j] + j;
}

// Its own array must outlast its callees' variables.
double sum_of_squares(int n, const double *row)
{
    double squares[100], total;
    n = n < 100 ? n : 100;
#pragma acc loop worker
    for (int j = 0; j < n; j++)
        squares[j] = row[j] * row[j];
    reverse_small(n, squares);
    sum_into(n, squares, &total);
    return total + (n ? squares[0] : 0);
}

void sum_into(int n, const double *row, double *total)
{
    *total = 1;
    *total += sum(n, row);
}

int count_call(int *calls)
{
    return ++*calls;
}

int with_label(int n, double *row)
{
    if (n % 2)
        goto done;
#pragma acc loop vector
    for (int j = 0; j < n; j++)
        row[j] += 3;
done:
    return (int)++row[0];
}

int with_switch(int n, double *row, int kind)
{
    switch (kind) {
    case 0:
        return 5;
    case 1:
        row[0] += 2;
    }
#pragma acc loop vector
    for (int j = 0; j < n; j++)
        row[j] += kind;
    return kind;
}

void centre_all(int rows, int n, double *a)
{
#pragma acc loop gang
    for (int i = 0; i < rows; i++)
        centre(n, a + i * n);
}

void add_one(int n, double *a)
{
#pragma acc loop gang
    for (int i = 0; i < n; i++)
        a[i] += 1;
}

// The bins are the calling gang's, so a gang's iterations may meet in them.
void tally(int n, const double *a, int *bins)
{
#pragma acc loop gang
    for (int i = 0; i < n; i++)
        bins[(int)a[i] & 3]++;
}
