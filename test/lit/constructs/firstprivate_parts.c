/* A firstprivate member or element starts from the host's value, and leaves the rest of its variable shared. */
// RUN: %{run-everywhere}
#include <assert.h>

enum { N = 64 };

struct solver {
    double step, weights[4], *work, out[N];
    struct {
        int x, y;
    } origin;
};

static void through_pointer(struct solver *solver, int n)
{
#pragma acc parallel loop firstprivate(solver->step, solver->work[1:n]) copyout(solver->out)
    for (int i = 0; i < N; i++) {
        solver->work[1] = i;
        solver->out[i] = solver->work[1] + solver->work[n] * solver->step;
    }
    assert(solver->out[9] == 9 + 13 * solver->step && solver->work[1] == 11);
}

static void stale_device_copy(struct solver s)
{
#pragma acc data copy(s)
    {
        s.step = 3;
        s.weights[2] = 30;
        s.origin.y = 300;
#pragma acc parallel loop firstprivate(s.step, s.weights, s.origin)
        for (int i = 0; i < N; i++) {
            s.weights[0] = s.origin.x = i;
            s.out[i] = s.step + s.weights[0] + s.weights[2] + s.origin.x + s.origin.y;
        }
    }
    assert(s.out[9] == 351 && s.weights[0] == 1 && s.origin.x == 5);
}

static void elements(int k)
{
    int table[3][4] = {{1, 2, 3, 4}, {5, 6, 7, 8}}, counts[4] = {1, 2, 3, 4}, out[N];
#pragma acc parallel copyout(out) firstprivate(counts[2])
    {
        counts[2] += 10;
#pragma acc loop
        for (int i = 0; i < N; i++)
            out[i] = counts[i % 4];
    }
    assert(out[5] == 2 && out[6] == 13 && counts[2] == 3);
#pragma acc serial copyout(out) firstprivate(table[k][1:2])
    out[0] = ++table[k][1] + table[k][2];
    assert(out[0] == 14 && table[1][1] == 6);
}

int main(int argc, char **argv)
{
    (void)argv;
    double work[] = {10, 11, 12, 13};
    struct solver s = {2, {1, 2, 3, 4}, work, {0}, {5, 6}};
    through_pointer(&s, 3 * argc);
    stale_device_copy(s);
    elements(argc);
    return 0;
}
