// RUN: %accc -ta=multicore:separate %s -o %t
// RUN: not %t 2>&1 | FileCheck %s --check-prefix=ABSENT
// RUN: not %t 1 2>&1 | FileCheck %s --check-prefix=LOOSE
// RUN: not %accc -ta=multicore:separate -DINVALID -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=INVALID
// A deep copy stops where it would otherwise use a target that is absent, or an element that may not exist.

struct row {
    int count, *values;
#ifdef INVALID
    // INVALID: deep_copy_errors.c:[[@LINE+1]]:{{.*}} error:
#pragma acc shape(values[0:count +])
#else
#pragma acc shape(values[0:count])
#endif
};

int main(int argc, char **argv)
{
    int first[2] = {0}, second[2] = {0};
    struct row one = {2, first}, *rows = &one;
    if (!argv[1]) {
#pragma acc enter data copyin(one)
        one.values = second;
        // ABSENT: :[[@LINE+1]]: error: 'row.values[0:count]' {{.*}} not present
#pragma acc update device(one)
    }
    // LOOSE: :[[@LINE+2]]: error: 'rows{{.*}}' cannot be deep-copied, because it is not known which of its elements exist
    // LOOSE-NEXT: note: give its bounds in a data clause
#pragma acc parallel loop copyin(second)
    for (int i = 0; i < argc; i++)
        if (second[i]) {
            struct row each = rows[i];
            each.values[0] = 1;
        }
}
