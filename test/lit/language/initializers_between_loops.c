// A variable that is declared between a construct's loops gets its first value, whatever form its initialiser has.
// RUN: %{run-everywhere}
// RUN: %accc -ta=multicore -DHOST_COMPILER %s -o %t.host_compiler 2>&1 | FileCheck %s
// RUN: %t.host_compiler
#include <assert.h>
#include <complex.h>

enum { N = 100 };

struct settings {
    const int count;
    double weights[2];
    unsigned flag : 1;
};

union number {
    int whole;
    float real;
};

int main(void)
{
    double a[N];
#pragma acc parallel copyout(a)
    {
#pragma acc loop
        for (int i = 0; i < N; i++)
            a[i] = i;
        const double table[3] = {1, [2] = 3};
        struct settings settings = {2, {0.5, 4}, 1}, same = settings;
        const struct settings list[] = {{1, {2}, 0}, {3, {4}, 1}};
        union number number = {.real = 2};
        char name[8] = "ab", braced[] = {"cd"};
        double complex z = {2 * I};
        int scalar = {5};
        int extra = 7;
#ifdef HOST_COMPILER
        typedef int four __attribute__((vector_size(16)));
        four vector = {1, 2, 3, 4}, vectors[2] = {{1}, {2, 3}};
        int repeated[4] = {[0 ... 3] = 1, [2] = 5};
        extra += vector[3] + vectors[1][1] + repeated[2] + repeated[3] - 13;
#endif
#pragma acc loop
        for (int i = 0; i < N; i++)
            a[i] += table[2] + same.count + same.weights[1] + same.flag + list[1].count + number.real + name[7] +
                    (braced[1] - name[1]) + cimag(z) + scalar + extra;
    }
    assert(a[0] == 31 && a[N - 1] == 31 + N - 1);
#ifdef HOST_COMPILER
    // CHECK: [[#@LINE+1]]:1: warning: this construct runs as one gang
#pragma acc kernels copy(a)
    {
        const int *literal = (const int[]){6, (int)a[0]};
        for (int i = 0; i < N; i++)
            a[i] = i;
#pragma acc loop independent
        for (int i = 0; i < N; i++)
            a[i] += literal[i % 2];
    }
    assert(a[2] == 8 && a[3] == 34);
#endif
}
