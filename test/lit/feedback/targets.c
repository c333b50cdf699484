/* For two targets, each fact is printed once, and a target is named only where the two differ. Splitting is a topic of
 * its own. JSON has all the topics, and a message for each target. */
// DEFINE: %{report} = %accc -acc -O2 -fsyntax-only %s
// RUN: %{report} -Minfo 2>&1 | FileCheck %s --match-full-lines --implicit-check-not=split
// RUN: %{report} -Minfo=split 2>&1 | FileCheck %s --check-prefix=SPLIT --implicit-check-not=Generating
// RUN: %{report} -Minfo=all 2>&1 | FileCheck %s --check-prefix=SPLIT
// RUN: %{report} -Minfo=json | python3 -m json.tool --compact | FileCheck %s --check-prefix=JSON

// CHECK-LABEL: twice:
// CHECK-NEXT: [[#@LINE+4]], Generating acc routine seq
// CHECK-NEXT: Generating Multicore and OpenCL code
#pragma acc routine seq
int twice(int x)
{
    return 2 * x;
}

// CHECK-NEXT: alike:
// CHECK: [[#@LINE+12]], Loop is parallelizable
// CHECK-NEXT: Generating Multicore and OpenCL code
// CHECK-NEXT: [[#@LINE+10]], #pragma acc loop gang, vector
// CHECK-NEXT: Generating reduction(+:sum)
// CHECK-NEXT: Multicore: Large arrays are prefetched
// CHECK-NEXT: different:
// SPLIT: alike:
// SPLIT: Loop can be split between Multicore and OpenCL
double alike(int n, const double *a)
{
    double sum = 0;
#pragma acc parallel loop reduction(+ : sum)
    for (int i = 0; i < n; i++)
        sum += a[i];
    return sum;
}
// JSON: "function":"alike","kind":"kernel","target":"multicore","message":"Generating Multicore code"}
// JSON-SAME: "kind":"schedule","target":"multicore","message":"#pragma acc loop gang, vector"}
// JSON-SAME: "kind":"detail","target":"multicore","message":"Large arrays are prefetched"}
// JSON-SAME: "kind":"kernel","target":"opencl","message":"Generating OpenCL code"}
// JSON-SAME: "kind":"schedule","target":"opencl","message":"#pragma acc loop gang, vector"}
// JSON-SAME: "kind":"kernel","message":"Loop can be split between Multicore and OpenCL"}

#pragma acc routine seq
int elsewhere(int x);

// CHECK: Generating Multicore and OpenCL code
// CHECK-NEXT: [[#@LINE+6]], Multicore: #pragma acc loop gang
// CHECK-NEXT: [[#@LINE+5]], OpenCL: #pragma acc loop gang, vector
// CHECK-NEXT: Multicore: Not vectorized: {{.*}}
void different(int n, int *a)
{
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
        a[i] = elsewhere(i);
}
