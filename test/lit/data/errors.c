// RUN: %accc -ta=multicore:separate %s -o %t.separate && %accc -ta=opencl %s -o %t.opencl
// RUN: not %t.separate 2>&1 | FileCheck %s --check-prefix=ABSENT
// RUN: not %t.opencl 2>&1 | FileCheck %s --check-prefix=ABSENT
// RUN: not %t.separate 1 2>&1 | FileCheck %s --check-prefix=PARTIAL
// RUN: not %t.opencl 1 2>&1 | FileCheck %s --check-prefix=PARTIAL
// RUN: not %t.opencl 1 2 2>&1 | FileCheck %s --check-prefix=UPDATE
// A run-time error names the variable, its addresses and the directive.

int main(int argc, char **argv)
{
    static double field[100];
    (void)argv;
    if (argc == 1) {
        // ABSENT: errors.c:[[@LINE+1]]: error: {{.*}}field[0:100]{{.*}}0x{{[0-9a-f]+}}{{.*}}not present
#pragma acc serial present(field[0:100])
        field[0] = 1;
    } else if (argc == 2) {
        // PARTIAL: errors.c:[[@LINE+3]]: error: {{.*}}field[40:20]{{.*}}partially present
        // PARTIAL: errors.c:[[@LINE+1]]: note: it overlaps 'field[0:50]'
#pragma acc enter data copyin(field[0:50])
#pragma acc enter data copyin(field[40:20])
    } else {
        // UPDATE: errors.c:[[@LINE+1]]: error: {{.*}}field{{.*}}not present
#pragma acc update self(field)
    }
    return 0;
}
