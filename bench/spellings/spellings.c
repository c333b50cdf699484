/* One matrix product and one stencil, each written in the ways that people write them. It prints the time of each as a
 * ratio to the plain one, and fails if a result differs. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

struct matrix {
    int rows, columns;
    double *data;
};

static inline int at(int row, int column, int columns)
{
    return row * columns + column;
}

static inline double get(const struct matrix *matrix, int row, int column)
{
    return matrix->data[row * matrix->columns + column];
}

#pragma acc routine seq
static double dot(const double *row, const double *column, int count)
{
    double sum = 0;
    for (int k = 0; k < count; k++)
        sum += row[k] * column[(long)k * count];
    return sum;
}

/* ---- Products ---- */

static void plain(int n, const double *a, const double *b, double *c)
{
#pragma acc parallel loop collapse(2) present(a, b, c)
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            double sum = 0;
            for (int k = 0; k < n; k++)
                sum += a[i * n + k] * b[k * n + j];
            c[i * n + j] = sum;
        }
}

static void index_function(int n, const double *a, const double *b, double *c)
{
#pragma acc parallel loop collapse(2) present(a, b, c)
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            double sum = 0;
            for (int k = 0; k < n; k++)
                sum += a[at(i, k, n)] * b[at(k, j, n)];
            c[at(i, j, n)] = sum;
        }
}

static void walking_pointers(int n, const double *a, const double *b, double *c)
{
#pragma acc parallel loop collapse(2) present(a, b, c)
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            const double *row = a + (long)i * n, *column = b + j;
            double sum = 0;
            for (int k = 0; k < n; k++, column += n)
                sum += *row++ * *column;
            *(c + (long)i * n + j) = sum;
        }
}

static void members(int n, const double *a, const double *b, double *c)
{
    struct matrix all[] = {{n, n, (double *)a}, {n, n, (double *)b}, {n, n, c}}, *left = all, *right = all + 1,
                  *result = all + 2;
#pragma acc parallel loop collapse(2) copyin(all, left->data[0:n * n], right->data[0:n * n], result->data[0:n * n])
    for (int i = 0; i < result->rows; i++)
        for (int j = 0; j < result->columns; j++) {
            double sum = 0;
            for (int k = 0; k < left->columns; k++)
                sum += left->data[i * left->columns + k] * right->data[k * right->columns + j];
            result->data[i * result->columns + j] = sum;
        }
}

static void accessors(int n, const double *a, const double *b, double *c)
{
    struct matrix left = {n, n, (double *)a}, right = {n, n, (double *)b};
#pragma acc parallel loop collapse(2) copyin(left, right, left.data[0:n * n], right.data[0:n * n]) present(c)
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            double sum = 0;
            for (int k = 0; k < left.columns; k++)
                sum += get(&left, i, k) * get(&right, k, j);
            c[i * n + j] = sum;
        }
}

static void routine(int n, const double *a, const double *b, double *c)
{
#pragma acc parallel loop collapse(2) present(a, b, c)
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            c[i * n + j] = dot(a + (long)i * n, b + j, n);
}

static void in_memory(int n, const double *a, const double *b, double *c)
{
    int i, j, k;
#pragma acc parallel loop collapse(2) present(a, b, c)
    for (i = 0; i < n; i++)
        for (j = 0; j < n; j++) {
            c[i * n + j] = 0;
            for (k = 0; k < n; k++)
                c[i * n + j] += a[i * n + k] * b[k * n + j];
        }
}

static void two_dimensions(int n, const double *a, const double *b, double *c)
{
    double(*left)[n] = (void *)a, (*right)[n] = (void *)b, (*result)[n] = (void *)c;
#pragma acc parallel loop collapse(2) present(left, right, result)
    for (size_t i = 0; i < (size_t)n; i++)
        for (size_t j = 0; j < (size_t)n; j++) {
            double sum = 0;
            for (size_t k = 0; k < (size_t)n; k++)
                sum += left[i][k] * right[k][j];
            result[i][j] = sum;
        }
}

/* ---- Stencils ---- */

static void plain_stencil(int n, const double *a, const double *b, double *c)
{
#pragma acc parallel loop collapse(2) present(a, b, c)
    for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < n - 1; j++)
            c[i * n + j] = a[(i - 1) * n + j] + a[(i + 1) * n + j] + a[i * n + j - 1] + a[i * n + j + 1] - b[i * n + j];
}

static void stencil_by_function(int n, const double *a, const double *b, double *c)
{
#pragma acc parallel loop collapse(2) present(a, b, c)
    for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < n - 1; j++)
            c[at(i, j, n)] =
                a[at(i - 1, j, n)] + a[at(i + 1, j, n)] + a[at(i, j - 1, n)] + a[at(i, j + 1, n)] - b[at(i, j, n)];
}

static void stencil_by_pointers(int n, const double *a, const double *b, double *c)
{
#pragma acc parallel loop present(a, b, c)
    for (int i = 1; i < n - 1; i++) {
        const double *from = a + (long)i * n + 1, *source = b + (long)i * n + 1;
        double *to = c + (long)i * n + 1;
#pragma acc loop
        for (int j = 1; j < n - 1; j++, from++)
            *to++ = from[-n] + from[n] + from[-1] + from[1] - *source++;
    }
}

/* ---- Timing ---- */

struct spelling {
    const char *name;
    void (*run)(int n, const double *a, const double *b, double *c);
};

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* The spellings take turns, and each is given its best time. Returns how many elements differ from the first one's. */
static int compare(const struct spelling *spellings, int count, int n)
{
    enum { ROUNDS = 9, MOST_SPELLINGS = 16 };
    size_t size = (size_t)n * n;
    double *a = calloc(4 * size, sizeof *a), *b = a + size, *c = b + size, *expected = c + size, best[MOST_SPELLINGS];
    int wrong = 0;
    for (size_t i = 0; i < 2 * size; i++)
        a[i] = (double)(i * 7 % 11);
#pragma acc data copyin(a[0:3 * size])
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < count; i++) {
#pragma acc parallel loop present(c)
            for (size_t place = 0; place < size; place++)
                c[place] = 0;
            double start = now();
            spellings[i].run(n, a, b, c);
            double time = now() - start;
            best[i] = round && best[i] < time ? best[i] : time;
#pragma acc update self(c[0:size]) if (!round)
            if (!round && !i)
                memcpy(expected, c, size * sizeof *c);
            for (size_t place = 0; place < size && !round; place++)
                wrong += c[place] != expected[place];
        }
    }
    for (int i = 0; i < count; i++)
        printf("%-22s %9.3f ms %6.2fx\n", spellings[i].name, 1e3 * best[i], best[i] / best[0]);
    free(a);
    return wrong;
}

int main(int argc, char **argv)
{
    static const struct spelling products[] = {
        {"plain product", plain},     {"index function", index_function}, {"walking pointers", walking_pointers},
        {"struct members", members},  {"accessors", accessors},           {"loop in a routine", routine},
        {"sum in memory", in_memory}, {"two dimensions", two_dimensions}};
    static const struct spelling stencils[] = {{"plain stencil", plain_stencil},
                                               {"index function", stencil_by_function},
                                               {"walking pointers", stencil_by_pointers}};
    int n = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 1000;
    int wrong = compare(products, sizeof products / sizeof *products, n);
    wrong += compare(stencils, sizeof stencils / sizeof *stencils, 4 * n);
    if (wrong)
        printf("%d elements differ\n", wrong);
    return wrong != 0;
}
