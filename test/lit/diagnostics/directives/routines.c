// RUN: not %accc -ta=multicore -c %s -o %t.o 2>&1 | FileCheck %s --implicit-check-not=error:

// CHECK: :[[@LINE+1]]:21: error: 'missing' is not declared as a function
#pragma acc routine(missing) seq

// CHECK: :[[@LINE+1]]:13: error: 'routine' must come just before a function; or name one
#pragma acc routine seq
int variable;

#pragma acc routine vector
void twice(void);
// CHECK: :[[@LINE+2]]:13: error: 'twice' is already a 'vector' routine; give both directives the same level
// CHECK: :[[@LINE-3]]:1: note: the earlier directive is here
#pragma acc routine(twice) seq
