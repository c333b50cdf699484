/* One matrix product in many spellings. OUTER and INNER are the directives, and R is `restrict` or nothing. */
#ifndef R
#define R
#endif
#define PRAGMA(text) _Pragma(#text)
#ifdef KERNELS
#define OUTER(data) PRAGMA(acc kernels data)
#define INNER
#else
#define OUTER(data) PRAGMA(acc parallel loop data)
#define INNER PRAGMA(acc loop)
#endif
#define ARRAYS present(a[0 : n * n], b[0 : n * n], c[0 : n * n])
#define PRODUCT(name) void name(int n, const double *R a, const double *R b, double *R c)

PRODUCT(plain)
{
    OUTER(ARRAYS)
    for (int i = 0; i < n; i++) {
        INNER
        for (int j = 0; j < n; j++) {
            double s = 0;
            for (int k = 0; k < n; k++)
                s += a[i * n + k] * b[k * n + j];
            c[i * n + j] = s;
        }
    }
}

static inline int at(int row, int column, int n)
{
    return row * n + column;
}

PRODUCT(index_function)
{
    OUTER(ARRAYS)
    for (int i = 0; i < n; i++) {
        INNER
        for (int j = 0; j < n; j++) {
            double s = 0;
            for (int k = 0; k < n; k++)
                s += a[at(i, k, n)] * b[at(k, j, n)];
            c[at(i, j, n)] = s;
        }
    }
}

PRODUCT(walking)
{
    OUTER(ARRAYS)
    for (int i = 0; i < n; i++) {
        INNER
        for (int j = 0; j < n; j++) {
            const double *pa = a + i * n, *pb = b + j;
            double s = 0;
            for (int k = 0; k < n; k++) {
                s += *pa++ * *pb;
                pb += n;
            }
            c[i * n + j] = s;
        }
    }
}

PRODUCT(old_style)
{
    int i, j, k;
    const double *pa, *pb;
    double s, *pc = c;
    OUTER(ARRAYS)
    for (i = 0; i < n; i++) {
        INNER
        for (j = 0; j < n; j++) {
            s = 0;
            for (k = 0, pa = a + i * n, pb = b + j; k < n; k++, pa++, pb += n)
                s += *pa * *pb;
            *pc++ = s;
        }
    }
}

PRODUCT(pointer_bound)
{
    OUTER(ARRAYS)
    for (int i = 0; i < n; i++) {
        INNER
        for (int j = 0; j < n; j++) {
            const double *pb = &b[j], *end = a + i * n + n;
            double s = 0;
            for (const double *pa = a + i * n; pa < end; pa++, pb += n)
                s += *pa * *pb;
            c[i * n + j] = s;
        }
    }
}

PRODUCT(running_subscripts)
{
    OUTER(ARRAYS)
    for (int i = 0; i < n; i++) {
        INNER
        for (int j = 0; j < n; j++) {
            int k = 0, left = i * n, right = j, place;
            double s = 0;
            while (k < n) {
                s += a[left++] * b[right];
                right += n;
                k++;
            }
            place = i * n;
            place += j;
            c[place] = s;
        }
    }
}

#pragma acc routine seq
static double dot(const double *x, const double *y, int n, int stride)
{
    double s = 0;
    for (int k = 0; k < n; k++)
        s += x[k] * y[k * stride];
    return s;
}

PRODUCT(dot_routine)
{
    OUTER(ARRAYS)
    for (int i = 0; i < n; i++) {
        INNER
        for (int j = 0; j < n; j++)
            c[i * n + j] = dot(a + i * n, b + j, n, n);
    }
}

static double countdown(size_t n, const double *x, const double *y, size_t stride)
{
    double s = 0;
    while (n--) {
        s += *x++ * *y;
        y += stride;
    }
    return s;
}

PRODUCT(walking_routine)
{
    OUTER(ARRAYS)
    for (int i = 0; i < n; i++) {
        INNER
        for (int j = 0; j < n; j++)
            c[i * n + j] = countdown(n, &a[i * n], &b[j], n);
    }
}

static double entry(int n, const double a[n][n], const double b[n][n], int i, int j)
{
    double s = 0;
    for (int k = 0; k < n; k++)
        s += a[i][k] * b[k][j];
    return s;
}

PRODUCT(array_parameters)
{
    OUTER(ARRAYS)
    for (int i = 0; i < n; i++) {
        INNER
        for (int j = 0; j < n; j++)
            c[i * n + j] = entry(n, (const double(*)[n])a, (const double(*)[n])b, i, j);
    }
}

struct matrix {
    int rows, columns;
    double *R data;
};

static double get(struct matrix m, int i, int j)
{
    return m.data[i * m.columns + j];
}

static void set(struct matrix m, int i, int j, double value)
{
    m.data[i * m.columns + j] = value;
}

PRODUCT(struct_values)
{
    struct matrix A = {n, n, (double *)a}, B = {n, n, (double *)b}, C = {n, n, c};
    OUTER(copyin(A, B, C, A.data[0 : n * n], B.data[0 : n * n]) copy(C.data[0 : n * n]))
    for (int i = 0; i < C.rows; i++) {
        INNER
        for (int j = 0; j < C.columns; j++) {
            double s = 0;
            for (int k = 0; k < A.columns; k++)
                s += get(A, i, k) * get(B, k, j);
            set(C, i, j, s);
        }
    }
}

static double *element(const struct matrix *m, int i, int j)
{
    return &m->data[i * m->columns + j];
}

static int columns(const struct matrix *m)
{
    return m->columns;
}

PRODUCT(struct_pointers)
{
    struct matrix all[] = {{n, n, (double *)a}, {n, n, (double *)b}, {n, n, c}}, *A = all, *B = all + 1, *C = all + 2;
    OUTER(copyin(A[0 : 1], B[0 : 1], C[0 : 1], A->data[0 : n * n], B->data[0 : n * n]) copy(C->data[0 : n * n]))
    for (int i = 0; i < C->rows; i++) {
        INNER
        for (int j = 0; j < columns(C); j++) {
            double s = 0;
            for (int k = 0; k < columns(A); k++)
                s += *element(A, i, k) * *element(B, k, j);
            *element(C, i, j) = s;
        }
    }
}

PRODUCT(plain_rows)
{
    OUTER(ARRAYS)
    for (int i = 0; i < n; i++)
        for (int k = 0; k < n; k++)
            for (int j = 0; j < n; j++)
                c[i * n + j] += a[i * n + k] * b[k * n + j];
}

#pragma acc routine seq
static void axpy(int n, double alpha, const double *restrict x, double *restrict y)
{
    for (int j = 0; j < n; j++)
        y[j] += alpha * x[j];
}

PRODUCT(axpy_routine)
{
    OUTER(ARRAYS)
    for (int i = 0; i < n; i++)
        for (int k = 0; k < n; k++)
            axpy(n, a[i * n + k], b + k * n, c + i * n);
}
