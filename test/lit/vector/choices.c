// RUN: %accc -ta=multicore -O2 -march=x86-64-v4 -dump=schedule -fsyntax-only %s | FileCheck %s
// RUN: %accc -ta=multicore -O2 -Minfo=accel -fsyntax-only %s 2>&1 | FileCheck %s --check-prefix=REPORT
// RUN: %accc -ta=multicore -O2 -dump=lanes -fsyntax-only %s | FileCheck %s --check-prefix=CYCLES
// The lanes go to the loop where they gain most, and -Minfo says why a loop cannot have them.
// CYCLES: line {{[0-9]+}}: {{[0-9]+}} iterations; cycles for each: {{.*}} as it is, {{.*}} with {{[0-9]+}} lanes

// CHECK-LABEL: kernel around_a_short_loop
// CHECK: share i among gangs and lanes
void around_a_short_loop(int n, int k, float *restrict best, const float *points, const float *centres)
{
#pragma acc parallel loop
    for (int i = 0; i < n; i++) {
        for (int centre = 0; centre < k; centre++) {
            float distance = 0;
            for (int d = 0; d < 12; d++)
                distance += (points[12 * i + d] - centres[12 * centre + d]) * points[12 * i + d];
            best[i] = distance < best[i] ? distance : best[i];
        }
    }
}

// CHECK-LABEL: kernel around_a_recurrence
// CHECK: share i among gangs and lanes
void around_a_recurrence(int n, int m, double *restrict x, const double *a)
{
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
        for (int k = 1; k < m; k++)
            x[i * m + k] = a[i * m + k] / (2 - x[i * m + k - 1]);
}

// CHECK-LABEL: kernel along_rows
// CHECK: share i among gangs{{$}}
// CHECK: share j among lanes
void along_rows(int n, double *restrict y, const double *a, const double *x)
{
#pragma acc parallel loop
    for (int i = 0; i < n; i++) {
        double sum = 0;
#pragma acc loop reduction(+:sum)
        for (int j = 0; j < n; j++)
            sum += a[i * n + j] * x[j];
        y[i] = sum;
    }
}

// CHECK-LABEL: kernel around_a_window
// CHECK: share x among gangs and lanes
void around_a_window(int n, int r, float *restrict out, const unsigned char *in)
{
#pragma acc parallel loop
    for (int x = 0; x < n; x++) {
        float sum = 0;
        for (int k = -r; k <= r; k++)
            sum += in[x + k < 0 ? 0 : x + k];
        out[x] = sum;
    }
}

// A short loop over a small array is left for the host compiler to unroll.
// CHECK-LABEL: kernel own_array
// CHECK-NOT: share k among lanes
void own_array(int n, long double *out, const float *in)
{
#pragma acc parallel loop
    for (int i = 0; i < n; i++) {
        float own[16] = {in[i], in[i + n]};
        for (int k = 0; k < 16; k++)
            own[k] = own[k] * in[k] / 3;
        out[i] = own[0] + own[1];
    }
}

// CHECK-LABEL: kernel bytes
// CHECK: share i among gangs and lanes, by the host compiler
void bytes(int n, unsigned char *restrict out, const unsigned char *in)
{
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
        out[i] = in[i] / 2 + 3;
}

#pragma acc routine seq
double elsewhere(double);

struct flags {
    unsigned low : 3;
};

void refusals(int n, double *a, long double *wide, struct flags *flags)
{
    // REPORT: Not vectorized: it calls a function that is recursive, has side effects or is not defined in this file
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
        a[i] = elsewhere(a[i]);
    // REPORT: Not vectorized: it uses a type that vectors cannot hold
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
        wide[i] *= 2;
    // REPORT: Not vectorized: it uses a bit-field or a packed struct
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
        a[i] = flags[i].low;
}

#define FOUR_CALLS(outer, inner)                                      \
    static double outer(double x)                                     \
    {                                                                 \
        return inner(x) + inner(x + 1) * inner(x + 2) - inner(x + 3); \
    }
static double f0(double x)
{
    return x * 1.5 + 1;
}
FOUR_CALLS(f1, f0)
FOUR_CALLS(f2, f1)
FOUR_CALLS(f3, f2)
FOUR_CALLS(f4, f3)
FOUR_CALLS(f5, f4)
FOUR_CALLS(f6, f5)
FOUR_CALLS(f7, f6)
FOUR_CALLS(f8, f7)

void many_calls(int n, double *a, double u)
{
    // REPORT: Not vectorized: its vector code would be too long
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
        a[i] *= f8(u);
}
