// A team that device code starts has one thread, and OpenACC's directive wins a loop that has one of each.
// REDEFINE: %{flags} = -mp
// RUN: %{run-everywhere}
#include <assert.h>
#include <omp.h>

enum { N = 1000, M = 50, THREADS = 3 };

static int column;

static double row_sum(const double *row)
{
    double sum = 0, kept = 5, offsets[2] = {1, 2}, scale = 1;
#pragma omp parallel for private(kept) firstprivate(offsets, scale) reduction(+ : sum)
    for (column = 0; column < M; column++) {
        kept = row[column];
        offsets[1] = scale = offsets[0];
        sum += kept * scale;
    }
#pragma omp parallel
    {
#pragma omp single
        sum += kept;
#pragma omp barrier
#pragma omp for reduction(+ : sum)
        for (int j = 0; j < 2; j++)
            sum += offsets[j];
    }
    return sum;
}

static void inside_regions(void)
{
    static double rows[N][M], sums[N];
    int i, j;
    double t;
#pragma omp parallel for private(j, t)
#pragma acc parallel loop collapse(2) copyout(rows)
    for (i = 0; i < N; i++)
#pragma omp simd private(t)
        for (j = 0; j < M; j++) {
            t = i;
            rows[i][j] = t;
        }
#pragma acc parallel loop copyin(rows) copyout(sums)
#pragma omp parallel for
    for (i = 0; i < N; i++) {
        double sum = row_sum(rows[i]), part = 1;
#pragma omp simd private(part) reduction(+ : sum)
        for (j = 0; j < M; j++) {
            part = rows[i][j];
            sum += part;
        }
        sums[i] = sum + part;
    }
    for (i = 0; i < N; i++)
        assert(sums[i] == 2 * M * i + 9);
    assert(row_sum(rows[1]) == M + 8 && column == 0);

    /* These pragmas leave the loops parallel: there is no warning. */
    double weights[2] = {1, 2};
#pragma acc kernels
    {
#pragma omp parallel for private(j) firstprivate(weights)
        for (i = 0; i < N; i++)
            for (j = 0; j < M; j++)
                rows[i][j] = weights[j % 2];
#pragma omp parallel for private(t)
        for (i = 0; i < N; i++) {
            t = rows[i][1];
            sums[i] = t * t;
        }
    }
    assert(sums[N - 1] == 4);
}

/* The loops are run once, not once by each thread. */
static void inside_teams(void)
{
    static int counts[N];
#pragma omp parallel num_threads(THREADS)
    {
#pragma omp for
#pragma acc parallel loop copy(counts)
        for (int i = 0; i < N; i++)
            counts[i]++;
#pragma acc kernels copy(counts)
#pragma omp for schedule(static) nowait
        for (int i = 0; i < N; i++)
            counts[i]++;
    }
    for (int i = 0; i < N; i++)
        assert(counts[i] == 2);
}

static int own;
#pragma omp threadprivate(own)

static void thread_private(void)
{
#pragma omp parallel num_threads(THREADS)
    {
        int values[N];
        own = omp_get_thread_num() + 1;
#pragma acc parallel loop copyout(values)
        for (int i = 0; i < N; i++)
            values[i] = own;
        assert(values[0] == own && values[N - 1] == own);
    }
}

int main(void)
{
    inside_regions();
    inside_teams();
    thread_private();
    return 0;
}
