/* Poisson's equation by conjugate gradients, preconditioned by a multigrid cycle. Every size is in a struct. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    int nx, ny;
} Shape;
typedef struct {
    size_t n;
    double *v;
} Vector;
typedef struct {
    int rows, *row_start, *column;
    double *value, *diagonal;
} Matrix;
typedef struct Level {
    Shape shape;
    Matrix a;
    Vector x, b, r;
    struct Level *coarser;
} Level;

static void vector_init(Vector *x, size_t n)
{
    *x = (Vector){n, calloc(n, sizeof(double))};
#pragma acc enter data copyin(x[0:1]) copyin(x->v[0:n])
}

static void matrix_init(Matrix *a, Shape s)
{
    int n = s.nx * s.ny, count = 0;
    *a = (Matrix){n, malloc((n + 1) * sizeof(int)), malloc(5 * n * sizeof(int)), malloc(5 * n * sizeof(double)),
                  malloc(n * sizeof(double))};
    for (int i = 0; i < n; i++) {
        int x = i % s.nx, y = i / s.nx;
        int around[] = {y ? i - s.nx : -1, x ? i - 1 : -1, i, x + 1 < s.nx ? i + 1 : -1, y + 1 < s.ny ? i + s.nx : -1};
        a->row_start[i] = count;
        a->diagonal[i] = 4;
        for (int k = 0; k < 5; k++)
            if (around[k] >= 0) {
                a->column[count] = around[k];
                a->value[count++] = around[k] == i ? 4 : -1;
            }
    }
    a->row_start[n] = count;
}

static Level *level_create(int nx, int ny)
{
    Level *l = calloc(1, sizeof *l);
    int n = nx * ny;
    l->shape = (Shape){nx, ny};
    matrix_init(&l->a, l->shape);
    l->x = (Vector){n, calloc(n, sizeof(double))};
    l->b = (Vector){n, calloc(n, sizeof(double))};
    l->r = (Vector){n, calloc(n, sizeof(double))};
    l->coarser = nx > 4 ? level_create(nx / 2, ny / 2) : NULL;
#pragma acc enter data copyin(l[0:1])
#pragma acc enter data copyin(l->x.v[0:n], l->b.v[0:n], l->r.v[0:n], l->a.row_start[0:n + 1], l->a.diagonal[0:n])                                            \
                                                                  copyin(l->a.column[0:5 * n], l->a.value[0:5 * n]) \
                                                                                                attach(l->coarser)
    return l;
}

static void multiply(const Matrix *a, const Vector *x, Vector *y)
{
#pragma acc parallel loop default(present)
    for (int i = 0; i < a->rows; i++) {
        double sum = 0;
#pragma acc loop reduction(+:sum)
        for (int j = a->row_start[i]; j < a->row_start[i + 1]; j++)
            sum += a->value[j] * x->v[a->column[j]];
        y->v[i] = sum;
    }
}

static double dot(const Vector *x, const Vector *y)
{
    double sum = 0;
#pragma acc parallel loop default(present) reduction(+:sum)
    for (size_t i = 0; i < x->n; i++)
        sum += x->v[i] * y->v[i];
    return sum;
}

static void combine(double alpha, const Vector *x, double beta, Vector *y)
{
#pragma acc kernels default(present)
    {
        const size_t n = y->n;
#pragma acc loop independent
        for (size_t i = 0; i < n; i++)
            y->v[i] = alpha * x->v[i] + beta * y->v[i];
    }
}

#pragma acc routine seq
static double row_times(const Matrix *a, int row, const double *x)
{
    double sum = 0;
    for (int j = a->row_start[row]; j < a->row_start[row + 1]; j++)
        sum += a->value[j] * x[a->column[j]];
    return sum;
}

static void residual(Level *l)
{
#pragma acc parallel loop default(present)
    for (int i = 0; i < l->a.rows; i++)
        l->r.v[i] = l->b.v[i] - row_times(&l->a, i, l->x.v);
}

static void smooth(Level *l)
{
    residual(l);
#pragma acc parallel default(present)
    {
        int n = l->shape.nx * l->shape.ny;
#pragma acc loop
        for (int i = 0; i < n; i++)
            l->x.v[i] += 0.8 * l->r.v[i] / l->a.diagonal[i];
    }
}

static void coarsen(Level *l)
{
#pragma acc parallel loop collapse(2) default(present)
    for (int y = 0; y < l->coarser->shape.ny; y++)
        for (int x = 0; x < l->coarser->shape.nx; x++) {
            const double *fine = l->r.v + 2 * y * l->shape.nx + 2 * x;
            l->coarser->b.v[y * l->coarser->shape.nx + x] =
                0.5 * (fine[0] + fine[1] + fine[l->shape.nx] + fine[l->shape.nx + 1]);
        }
}

static void refine(Level *l)
{
#pragma acc parallel loop default(present)
    for (int y = 0; y < l->shape.ny / 2; y++) {
        const Level *c = l->coarser;
#pragma acc loop
        for (int x = 0; x < l->shape.nx; x++)
            for (int k = 0; k < 2; k++)
                l->x.v[(2 * y + k) * l->shape.nx + x] += c->x.v[y * c->shape.nx + x / 2];
    }
}

static void cycle(Level *l)
{
    combine(0, &l->b, 0, &l->x);
    smooth(l);
    if (l->coarser) {
        residual(l);
        coarsen(l);
        cycle(l->coarser);
        refine(l);
    }
    smooth(l);
}

int main(int argc, char **argv)
{
    int side = argc > 1 ? atoi(argv[1]) : 32, steps = 0;
    Level *l = level_create(side, side);
    Vector x, p, q, *r = &l->b, *z = &l->x;
    vector_init(&x, r->n);
    vector_init(&p, r->n);
    vector_init(&q, r->n);
    for (size_t i = 0; i < r->n; i++)
        r->v[i] = 1;
#pragma acc update device(r->v[0:r->n])
    for (double rho = 1; sqrt(dot(r, r)) > 1e-6 && steps < 100; steps++) {
        cycle(l);
        double before = rho;
        rho = dot(r, z);
        combine(1, z, rho / before, &p);
        multiply(&l->a, &p, &q);
        double alpha = rho / dot(&p, &q);
        combine(alpha, &p, 1, &x);
        combine(-alpha, &q, 1, r);
    }
    printf("%d steps\n", steps);
    return steps == 100;
}
