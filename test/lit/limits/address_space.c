// Batch systems limit the address space. A small file compiles in 500 MB, and so does the deepest nesting allowed.
// RUN: sh -c 'ulimit -v 500000; exec "$@"' - %accc -acc -ta=multicore,opencl %s -o %t
// RUN: env ACC_DEVICE_TYPE=multicore %t
// RUN: sh -c 'ulimit -d 200000; exec "$@"' - %accc -acc -c %s -o %t.o
// DEFINE: %{limited} = sh -c 'ulimit -v 500000; exec "$@"' - %accc -acc -w -fsyntax-only -x c -
// RUN: %{repeat} sum 4000 | %{limited}
// RUN: %{repeat} else-if 1000 | %{limited}
// RUN: %{repeat} parentheses 256 | %{limited}
// RUN: %{repeat} unary 500 | %{limited}

// With too little for libclang, there is a message.
// RUN: not sh -c 'ulimit -v 100000; exec "$@"' - %accc -acc -c %s -o %t.o 2>&1 | FileCheck %s
// CHECK: accc: error: cannot load the compiler:
int main(void)
{
    int sum = 0;
#pragma acc parallel loop reduction(+ : sum)
    for (int i = 0; i < 100; i++)
        sum += i;
    return sum != 4950;
}
