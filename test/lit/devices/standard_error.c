// What a region writes to stderr is what the host would have written.
// RUN: %accc -noacc -w %s -o %t.reference && %t.reference 2> %t.expected
// RUN: %accc -ta=multicore:separate %{warnings} %s -o %t.separate && %t.separate 2> %t.actual
// RUN: diff %t.expected %t.actual
// RUN: %accc -ta=opencl -O2 -D_FORTIFY_SOURCE=2 %{warnings} %s -o %t && %t 2> %t.actual | FileCheck %s
// RUN: diff %t.expected %t.actual
// CHECK: to stdout 7

// RUN: not env ACC_OPENCL_QUEUE=200 %t 2>&1 | FileCheck %s --check-prefix=FULL
// FULL: integers
// FULL: standard_error.c:[[#]]: error: the queue to the host overflowed, and 0 host function calls and 9 messages
// FULL-NEXT: note: it has 200 bytes, and needed [[#]]; set ACC_OPENCL_QUEUE=1M, or send less at a time
#include <stdio.h>

static int announce(const char *name, int value)
{
    fprintf(stderr, "%s is %s\n", name, value % 2 ? "odd" : "even");
    return value;
}

int main(void)
{
    char word[4] = {'w', 'o', 'r', 'd'};
    int seven = 7;
    fprintf(stderr, "before\n");
#pragma acc serial copyin(word)
    {
        fprintf(stderr, "integers %d %5u %-4x| %lld %hhd %zu\n", -seven, 3U, 255, -5000000000LL, seven + 250,
                sizeof word);
        fprintf(stderr, "reals %f %.3e %10.4g %a 100%%\n", 1.0 / seven, 1e300 * seven, 2.5F, 0.1);
        fprintf(stderr, "stars [%*d] [%*d] [%.*f]\n", seven, 1, -seven, 2, seven - 5, 3.14159);
        fprintf(stderr, "text [%.4s] [%8.*s] [%-9s] [%.2s] %c %p\n", word, 3, word, "12345678", "literal", *word, NULL);
        fprintf(stderr, "nested %d\n", announce("seven", seven++));
        fprintf(stderr,
                seven > 7 ? "\x41"
                            "B \"%s\" \\ ?\?/\n"
                          : "never %s\n",
                __func__);
        fputs("%d is no format\n", stderr);
        fputc('!', stderr);
        putc('\n', stderr);
        fflush(stderr);
        fprintf(stdout, "to stdout %d\n", seven - 1);
    }
    fprintf(stderr, "after\n");
    return 0;
}
