// A private or reduced member or element is one object, however the code spells it.
// RUN: %{run-everywhere}
#include <assert.h>

enum { N = 200 };

struct state {
    double sum, scale, parts[3];
};

static double scaled(const struct state *state, int i)
{
    return state->scale * i;
}

static void private_elements(int two)
{
    double t[4] = {1, 2, 3, 4}, out[N];
    struct state states[2] = {{0, 1, {5, 6, 7}}, {0, 2, {8, 9, 10}}};
#pragma acc parallel loop private(t[2], states[1].parts[2]) copyout(out)
    for (int i = 0; i < N; i++) {
        t[two] = i;
        t[two]++;
        states[two - 1].parts[two] = 100;
        out[i] = t[2] + t[i % 4] + states[i % 2].parts[2] + (*states).scale;
    }
    for (int i = 0; i < N; i++)
        assert(out[i] == i + 1 + (i % 4 == 2 ? i + 1 : t[i % 4]) + (i % 2 ? 100 : 7) + 1);
    assert(t[2] == 3 && states[1].parts[2] == 10);
}

static void reduced_parts(int one)
{
    long counts[3] = {0, 5, 0};
    struct state state = {1, 2, {0}};
#pragma acc parallel loop reduction(+ : counts[1], state.sum)
    for (int i = 0; i < N; i++) {
        counts[one] += 2;
        counts[1]++;
        state.sum += scaled(&state, i);
    }
    assert(counts[0] == 0 && counts[1] == 5 + 3 * N && state.sum == 1 + N * (N - 1));
}

static double scaled_by_steps(const struct state *state, int i)
{
    double total = 0;
again:
    total += state->scale;
    if (i-- > 0)
        goto again;
    return total;
}

/* The loop's bounds keep the first pointer from the part, and the member that it names keeps the second. */
static void pointers_that_miss(void)
{
    double t[N + 1] = {0, 1, 2}, out[N];
#pragma acc parallel loop private(t[0]) copyout(out)
    for (int i = 0; i < N; i++) {
        const double *rest = &t[1];
        t[0] = i;
        out[i] = t[0] + rest[i];
    }
    assert(out[0] == 1 && out[1] == 3 && out[2] == 2);
    struct state state = {1, 2, {0}};
#pragma acc parallel loop private(state.sum) copyout(out)
    for (int i = 0; i < N; i++) {
        state.sum = i;
        out[i] = state.sum + scaled_by_steps(&state, i);
    }
    assert(out[0] == 2 && out[N - 1] == N - 1 + 2 * N && state.sum == 1);
}

int main(void)
{
    pointers_that_miss();
    private_elements(2);
    reduced_parts(1);
}
