// A use that may be of a private or reduced part, and cannot be led to the copy, is refused.
// RUN: not %accc -ta=multicore -c %s -o %t.o 2>&1 | FileCheck %s --implicit-check-not=error:
struct state {
    double sum, scale;
};

static void add(struct state *state, double x)
{
    state->sum += x;
}

void refused(int n, int k, double *out, struct state state)
{
    double t[4];
#pragma acc parallel loop reduction(+ : state.sum)
    for (int i = 0; i < n; i++)
        // CHECK: [[#@LINE+1]]:13: error: this use of 'state' may reach 'state.sum', and would not find its reduced copy; use a scalar
        add(&state, i);
#pragma acc parallel loop private(state.sum)
    for (int i = 0; i < n; i++) {
        state.sum = i;
        // CHECK: [[#@LINE+1]]:29: error: this use of 'state' may reach 'state.sum', and would not find its private copy
        struct state copy = state;
        out[i] = copy.sum;
    }
#pragma acc parallel loop private(t[2])
    for (int i = 0; i < n; i++) {
        t[2] = i;
        // CHECK: [[#@LINE+1]]:20: error: this use of 't' may reach 't[2]'
        out[i] = *(t + k);
    }
#pragma acc parallel loop private(t[2])
    for (int i = 0; i < n; i++) {
        // CHECK: [[#@LINE+1]]:{{[0-9]+}}: error: this use of 't' may reach 't[2]'
        const double *next = &t[1];
        t[2] = i;
        out[i] = next[1];
    }
#pragma acc parallel loop private(t[2])
    for (int i = 0; i < n; i++) {
        // CHECK: [[#@LINE+1]]:{{[0-9]+}}: error: this use of 't' may reach 't[2]'
        const double *next = &t[1];
        t[2] = i;
    again:
        if (*next++ < 0)
            goto again;
    }
    // This pointer is seen to miss the part.
#pragma acc parallel loop private(t[2])
    for (int i = 0; i < n; i++) {
        const double *next = &t[1];
        t[2] = i;
        out[i] = next[0] + next[2] + t[2];
    }
    // CHECK: [[#@LINE+1]]:{{[0-9]+}}: error: 'k' changes while 't[k]' is private
#pragma acc parallel loop private(t[k])
    for (int i = 0; i < n; i++) {
        t[k] = i;
        k = i % 4;
        out[i] = t[k];
    }
}
