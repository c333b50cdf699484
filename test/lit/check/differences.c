// What a kernel writes is compared with what its code gives sequentially.
// RUN: %accc -gpu=autocompare -ta=opencl,multicore %s -o %t
// RUN: env ACC_DEVICE_TYPE=multicore not %t wrong 2>&1 | FileCheck %s --check-prefix=WRONG
// RUN: env ACC_DEVICE_TYPE=opencl ACC_OPENCL_LANES=64 not %t wrong 2>&1 | FileCheck %s --check-prefix=WRONG
// RUN: env ACC_CHECK=nodifference %t wrong 2>&1 | count 0
//
// A sum in another order is no mistake, unless it is outside a tolerance that the user has set.
// RUN: env ACC_DEVICE_TYPE=multicore %t 2>&1 | count 0
// RUN: env ACC_DEVICE_TYPE=opencl %t 2>&1 | count 0
// RUN: env ACC_CHECK=rel=0 not %t 2>&1 | FileCheck %s --check-prefix=SUM
// RUN: env ACC_DEVICE_TYPE=opencl ACC_CHECK='abs=1e-3, rel=1e-7' not %t 2>&1 | FileCheck %s --check-prefix=SUM
// RUN: env ACC_CHECK=rel=0.01 %t 2>&1 | count 0
// RUN: env ACC_CHECK=abs=100 %t 2>&1 | count 0
// RUN: env PCAST_COMPARE=rel=7 not %t 2>&1 | FileCheck %s --check-prefix=SUM
// RUN: env PCAST_COMPARE=rel=2 %t 2>&1 | count 0
//
// RUN: env ACC_CHECK=rel=small not %t 2>&1 | FileCheck %s --check-prefix=NUMBER
// NUMBER: error: ACC_CHECK has 'rel=small', but a tolerance there is a number from 0 up
// RUN: env PCAST_COMPARE=abs=1e-6 not %t 2>&1 | FileCheck %s --check-prefix=DIGITS
// DIGITS: error: PCAST_COMPARE has 'abs=1e-6', but a tolerance there is a whole number of digits
// RUN: env ACC_CHECK=nostall not %t 2>&1 | FileCheck %s --check-prefix=WORD
// WORD: error: ACC_CHECK has 'nostall', but takes
// RUN: env PCAST_COMPARE=summary %t 2>&1 | FileCheck %s --check-prefix=IGNORED
// IGNORED: warning: PCAST_COMPARE has 'summary', which is ignored
enum { N = 100000, ROWS = 8, COLUMNS = 64 };
static float terms[N];

static float add_up(void)
{
    float sum = 0;
    // SUM: differences.c:[[@LINE+2]]: error: 'sum' is {{[0-9.]+}} on the device, but 9998.55664 when this construct runs sequentially
    // SUM: the tolerance here is
#pragma acc parallel loop reduction(+ : sum)
    for (int i = 0; i < N; i++)
        sum += terms[i];
    return sum;
}

static struct cell {
    char tag;
    int low;
} cells[ROWS][2];

static void names_the_wrong_operator(void)
{
    // WRONG: differences.c:[[@LINE+3]]: error: 'cells[3][1].low' is -1 on the device, but -4 when this construct runs sequentially [acc_check_difference]
    // WRONG-NEXT: differences.c:[[@LINE+8]]: note: 'cells' gets that value here in iteration i = 3
    // WRONG-NEXT: note: 5 values differ on
#pragma acc parallel loop gang
    for (int i = 0; i < ROWS; i++) {
        int low = -1;
#pragma acc loop vector reduction(max : low)
        for (int j = 0; j < COLUMNS; j++)
            low = i >= 3 && -1 - i < low ? -1 - i : low;
        cells[i][1] = (struct cell){'x', low};
    }
}

int main(int count, char **words)
{
    (void)words;
    for (int i = 0; i < N; i++)
        terms[i] = 0.1F;
    if (count > 1)
        names_the_wrong_operator();
    return add_up() < 9000;
}
