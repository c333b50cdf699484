// Loops that are declared independent and are not. One thread is enough to find each.
// RUN: %accc -acc=check -ta=opencl,multicore -O0 -w %s -o %t
// RUN: env ACC_DEVICE_TYPE=multicore ACC_NUM_CORES=1 not %t 2>&1 | FileCheck %s --implicit-check-not=error
// RUN: env ACC_DEVICE_TYPE=host not %t 2>&1 | FileCheck %s --implicit-check-not=error
// RUN: env ACC_DEVICE_TYPE=opencl not %t 2>&1 | FileCheck %s --implicit-check-not=error
// RUN: env ACC_CHECK=stop not %t 2>&1 | FileCheck %s --check-prefix=STOP
// RUN: env ACC_CHECK=nodependence %t 2>&1 | count 0
// STOP: error:
// STOP-NOT: error:
// STOP: found 1 mistake{{$}}
enum { N = 100 };
static double a[N], b[N], grid[N][N], scratch[N];
static int place[N], bins[N];

static void reads_an_earlier_result(void)
{
    // The values do not matter: here all are zero.
    // CHECK: dependences.c:[[@LINE+4]]: error: this loop's iterations are not independent, because of 'a' [acc_check_dependence]
    // CHECK-NEXT: dependences.c:[[@LINE+4]]: note: 'a[1]' is written in iteration i = 1
    // CHECK-NEXT: dependences.c:[[@LINE+3]]: note: 'a[1]' is read in iteration i = 2
#pragma acc kernels loop independent
    for (int i = 1; i < N; i++)
        a[i] = a[i - 1];
}

static void overwrites_an_input(double *to, const double *from)
{
    // CHECK: dependences.c:[[@LINE+4]]: error: {{.*}} because of 'to'
    // CHECK-NEXT: note: 'from[0]' is read in iteration i = 0
    // CHECK-NEXT: note: 'to[3]' is written in iteration i = 3
#pragma acc parallel loop copy(to[0 : N])
    for (int i = 0; i < N - 3; i++)
        to[i] = from[i] + 1;
}

static void collides_once(void)
{
    for (int i = 0; i < N; i++)
        place[i] = i == 97 ? 5 : i;
    // CHECK: dependences.c:[[@LINE+4]]: error: {{.*}} because of 'bins'
    // CHECK-NEXT: note: 'bins[5]' is written in iteration i = 5
    // CHECK-NEXT: note: 'bins[5]' is read in iteration i = 97
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
        bins[place[i]]++;
}

static void lacks_private(void)
{
    // CHECK: dependences.c:[[@LINE+4]]: error: {{.*}} because of 'scratch'
    // CHECK-NEXT: note: 'scratch[5]' is written in iteration i = 5
    // CHECK-NEXT: note: 'scratch[5]' is written in iteration i = 97
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        scratch[place[i]] = i;
        b[i] = scratch[place[i]];
    }
}

#pragma acc routine seq
static void add(double *total, double term)
{
    *total += term;
}

static double lacks_reduction(void)
{
    double sum = 0;
    // CHECK: dependences.c:[[@LINE+3]]: error: {{.*}} because of 'total'
    // CHECK-NEXT: dependences.c:[[@LINE-7]]: note: 'total[0]' is written in iteration i = 0
#pragma acc parallel loop copy(sum)
    for (int i = 0; i < N; i++)
        add(&sum, i);
    return sum;
}

static void carries_a_scalar(void)
{
    int j, count = 0;
    double term;
    // accc runs this loop sequentially. Its other scalars are not to blame.
    // CHECK: dependences.c:[[@LINE+2]]: error: {{.*}} because of 'count'
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        term = i;
        for (j = 0; j < 2; j++)
            term += j;
        b[count++] = term;
    }
}

static void sweeps_rows(void)
{
    // CHECK: dependences.c:[[@LINE+4]]: error: {{.*}} because of 'grid'
    // CHECK-NEXT: note: 'grid[1][0]' is written in iteration i = 1, j = 0
    // CHECK-NEXT: note: 'grid[1][0]' is read in iteration i = 2, j = 0
#pragma acc parallel loop gang
    for (int i = 1; i < N; i++) {
#pragma acc loop vector
        for (int j = 0; j < N; j++)
            grid[i][j] = grid[i - 1][j] + 1;
    }
}

static void sweeps_in_a_row(void)
{
#pragma acc parallel loop gang
    for (int i = 0; i < N; i++) {
        // CHECK: dependences.c:[[@LINE+4]]: error: {{.*}} because of 'grid'
        // CHECK-NEXT: note: 'grid[0][5]' is written in iteration i = 0, j = 5
        // CHECK-NEXT: note: 'grid[0][5]' is read in iteration i = 0, j = 97
#pragma acc loop vector
        for (int j = 0; j < N; j++)
            grid[i][j] += grid[i][place[j]];
    }
}

static void clears_what_others_count(void)
{
    // CHECK: dependences.c:[[@LINE+2]]: error: {{.*}} because of 'bins'
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        bins[i] = 0;
#pragma acc atomic
        bins[place[i]] += 2;
    }
}

static int keeps_the_last(void)
{
    int last = -1;
    // CHECK: dependences.c:[[@LINE+2]]: error: {{.*}} because of 'last'
#pragma acc parallel loop copy(last)
    for (int i = 0; i < N; i++)
        if (place[i] == 5)
            last = i;
    return last;
}

static void uses_partial_sums(void)
{
    double sum = 0;
    // CHECK: dependences.c:[[@LINE+2]]: error: {{.*}} because of 'sum'
#pragma acc parallel loop reduction(+:sum)
    for (int i = 0; i < N; i++) {
        sum += i;
        b[i] = sum;
    }
}

int main(void)
{
    reads_an_earlier_result();
    reads_an_earlier_result();
    overwrites_an_input(a, a + 3);
    collides_once();
    lacks_private();
    lacks_reduction();
    carries_a_scalar();
    sweeps_rows();
    sweeps_in_a_row();
    clears_what_others_count();
    keeps_the_last();
    uses_partial_sums();
    // CHECK: libacc: -acc=check found 11 mistakes
    return 0;
}
