// Every line that a kernel prints arrives, once and whole.
// RUN: %accc -ta=opencl %{warnings} %s -o %t
// RUN: %t 2000000 1 | %t 2000000
// RUN: %if oclgrind %{ oclgrind --data-races %t 200 2 2>&1 | %t 200 %}

// Kernels that print are served one by one, so the queue need only hold what one of them sends.
// RUN: env ACC_OPENCL_QUEUE=128K %t 100000 100 | %t 100000

// RUN: not env ACC_OPENCL_QUEUE=128K %t 100000 1 2>&1 > /dev/null | FileCheck %s
// CHECK: output_volume.c:[[#]]: error: the queue to the host overflowed, and 0 host function calls and [[#]] messages
// CHECK-NEXT: set ACC_OPENCL_QUEUE=[[#]]M

// The host keeps stdout locked while it waits, as its printf does if it meets managed memory that the device holds.
// RUN: %t 1000 1 locked | %t 1000
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char names[3][12] = {"neutron", "", "eight ch"};

static void print_lines(int count, int launches)
{
    int each = count / launches;
    for (int launch = 0; launch < launches; launch++) {
#pragma acc parallel loop copyin(names) async
        for (int i = launch * each; i < (launch + 1) * each; i++)
            printf("%d [%s] %.1f\n", i, names[i % 3], i * 0.5);
    }
#pragma acc wait
}

static int check_lines(int count)
{
    char *is_seen = calloc(count, 1), line[80], expected[80];
    int lines = 0;
    for (; fgets(line, sizeof line, stdin); lines++) {
        int i = atoi(line);
        if (i < 0 || i >= count || is_seen[i]++)
            return 1;
        snprintf(expected, sizeof expected, "%d [%s] %.1f\n", i, names[i % 3], i * 0.5);
        if (strcmp(line, expected) != 0)
            return 1;
    }
    free(is_seen);
    return lines != count;
}

int main(int argc, char **argv)
{
    if (argc == 2)
        return check_lines(atoi(argv[1]));
    if (argc > 3)
        flockfile(stdout);
    print_lines(atoi(argv[1]), atoi(argv[2]));
    if (argc > 3)
        funlockfile(stdout);
    return 0;
}
