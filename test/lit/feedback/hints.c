/* The usual causes of slowness. */
// RUN: %accc -ta=opencl -Minfo=accel -c %s -o %t.o 2>&1 | FileCheck %s --implicit-check-not=Hint
// RUN: %accc -ta=multicore -Minfo=accel -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=SHARED
// SHARED-NOT: may move

void repeated(int n, double *a, const double *b)
{
    for (int step = 0; step < 10; step++) {
        // CHECK: Hint: this data may move in every iteration of the loop at line [[#@LINE-1]];
        // CHECK-SAME: put '#pragma acc data copy(a[:n]) copyin(b[:n])' before that loop
#pragma acc parallel loop
        for (int i = 0; i < n; i++)
            a[i] += b[i];
    }
}

void resident(int n, double *a)
{
#pragma acc data copy(a[0:n])
    for (int step = 0; step < 10; step++) {
#pragma acc parallel loop copy(a[0:n])
        for (int i = 0; i < n; i++)
            a[i] += step;
    }
}

/* A directive before the loop could not name `step`. */
void moving(int n, double *a)
{
    for (int step = 0; step < 10; step++) {
#pragma acc parallel loop copy(a[step * n:n])
        for (int i = 0; i < n; i++)
            a[step * n + i] = 0;
    }
}

void column(int n, double a[][100])
{
#pragma acc parallel loop
    // CHECK: Hint: neighbouring lanes are far apart in 'a[i][3]'; if you can, lay the array out
    for (int i = 0; i < n; i++)
        a[i][3] = 0;
}

struct particle {
    double mass, history[63];
};

void member(int n, struct particle *particles)
{
#pragma acc parallel loop
    // CHECK: Hint: neighbouring lanes are far apart in 'particles[i].mass'; if you can, keep that member in an array
    for (int i = 0; i < n; i++)
        particles[i].mass = 0;
}

void swapped(int n, double *a, double *b)
{
    for (int step = 0; step < 10; step++) {
        // CHECK: Hint: this data may move {{.*}} put '#pragma acc data copy(a[:n]) copy(b[:n])' before that loop
#pragma acc parallel loop
        for (int i = 0; i < n; i++)
            a[i] = b[i] + 1;
        double *other = a;
        a = b;
        b = other;
    }
}

void gathered(int n, double *a, const double *b, const int *place)
{
    // CHECK: unless it is present, add copyin(b[0:length])
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
        a[i] = b[place[i]];
}

void sequential(int n, double *a)
{
    // CHECK: Hint: this construct has no parallel loop, so it runs on one thread
#pragma acc kernels
    for (int i = 1; i < n; i++)
        a[i] += a[i - 1];
#pragma acc serial
    for (int i = 1; i < n; i++)
        a[i] += a[i - 1];
}
