/* The same facts as JSON, on standard output. */
// RUN: %accc -ta=multicore:separate -Minfo=json -c %s -o %t.o > %t.json 2> %t.errors
// RUN: count 0 < %t.errors
// RUN: python3 -m json.tool --compact %t.json | FileCheck %s

// CHECK: {"version":1,"messages":[
void scale(int n, double *a)
{
    // CHECK-SAME: {"file":"{{[^"]*}}json.c","line":[[#@LINE+2]],"function":"scale","kind":"data",
    // CHECK-SAME: "message":"Generating implicit copy(a[:n]) [if not already present]"}
#pragma acc kernels
    // CHECK-SAME: "line":[[#@LINE+7]],"function":"scale","kind":"loop","message":"Loop is parallelizable",
    // CHECK-SAME: "parallel":"yes"}
    // CHECK-SAME: "kind":"kernel","target":"multicore","message":"Generating Multicore code"}
    // CHECK-SAME: "kind":"schedule","target":"multicore","message":"#pragma acc loop gang, vector"}
    // CHECK-SAME: "kind":"intensity",
    // CHECK-SAME: "floating_operations":1,"other_operations":0,"library_calls":0,"bytes_loaded":8,"bytes_stored":8}
    // CHECK-SAME: "parallel":"no"}
    for (int i = 0; i < n; i++)
        a[i] *= 2;
#pragma acc kernels
    for (int i = 1; i < n; i++)
        a[i] *= a[i - 1];
}
