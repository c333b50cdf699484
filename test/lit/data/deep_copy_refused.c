// RUN: %accc -ta=multicore -acc=check -gpu=managed -w -c %s -o %t.o
// RUN: not %accc -ta=multicore:separate -c %s -o %t.o 2>&1 | FileCheck %s --implicit-check-not=error:
// RUN: %accc -ta=opencl -gpu=managed -Werror -c %s -o %t.o
// RUN: not %accc -ta=multicore -DNAMED -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=NAMED
// A shape that cannot be followed is an error where its struct would be copied to separate memory, and only there.

#define SHAPED(name, text) \
    struct name {          \
        int n, *p, tail[]; \
        _Pragma(#text)            \
    } name

SHAPED(typo, acc shape(q [0:n]));
SHAPED(bound, acc shape(p [0:m]));
SHAPED(twice, acc shape(p [0:n], p [0:2]));
SHAPED(deeper, acc shape(p [0:n] [0:n]));
SHAPED(open, acc shape(p [0:]));
SHAPED(bare, acc shape(p));
SHAPED(flexible, acc shape(tail [0:n]));
SHAPED(torn, acc shape(p[0:n));
SHAPED(ruled, acc policy copyin(p));
SHAPED(good, acc shape(p [0:n]));

union {
    struct good first;
    int second;
} either;

void use(void)
{
    // CHECK: :[[@LINE+2]]:{{.*}} error: 'typo' cannot be deep-copied, because of the shape of 'struct typo': 'q' is not a member
    // CHECK: deep_copy_refused.c:13:{{.*}} note: the shape is here
#pragma acc enter data copyin(typo)
    // CHECK: :[[@LINE+4]]:{{.*}} error: {{.*}} 'm' in its bounds is neither a member nor a global name
    // CHECK: :[[@LINE+3]]:{{.*}} error: {{.*}} 'p' already has the bounds 'p[0:n]'
    // CHECK: :[[@LINE+2]]:{{.*}} error: {{.*}} 'p' has more bounds than its type has dimensions
    // CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}} the bounds of 'p' lack a length
#pragma acc update self(bound, twice, deeper, open)
    // CHECK: :[[@LINE+5]]:{{.*}} error: {{.*}} the pointer 'p' has no bounds
    // CHECK: :[[@LINE+4]]:{{.*}} error: {{.*}} 'tail' is an array of no fixed length
    // CHECK: :[[@LINE+3]]:{{.*}} error: {{.*}} has no partner
    // CHECK: :[[@LINE+2]]:{{.*}} error: {{.*}} a 'policy' is not supported
    // CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}} 'first' is in a union
#pragma acc exit data delete(bare, flexible, torn, ruled, either)
    // CHECK: :[[@LINE+1]]:{{.*}} error: 'good' has a shape, but 'firstprivate' makes no deep copy
#pragma acc parallel firstprivate(good) present(typo)
    typo.n = good.n;
#ifdef NAMED
    // NAMED-COUNT-3: error: a clause cannot ask for a shape or policy by name
#pragma acc enter data copyin < part>(good)
#pragma acc enter data copyin(good<part>)
#pragma acc enter data invoke < in>(good)
#endif
}
