// RUN: %{compare}
// RUN: %accc -ta=opencl -O2 -D_FORTIFY_SOURCE=2 %s -o %t.fortified && %t.fortified | diff %t.expected -
// Strings, memory functions, the heap and printf.
#include <assert.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *name_of(int i)
{
    return i % 2 ? "odd" : "even";
}

int main(void)
{
    enum { N = 300 };
    static char lines[N][16];
    static int marks[N];
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        char own[16] = "x";
        memset(own + 1, '0' + i % 10, 3);
        memcpy(own + 4, name_of(i), strlen(name_of(i)) + 1);
        memmove(own + 1, own, 9);
        memcpy(lines[i], own, sizeof own);
        int *list = calloc(i + 1, sizeof *list);
        assert(list);
        list[0] += "0123456789"[i % 10];
        int *longer = realloc(list, (i + 100) * sizeof *list);
        marks[i] =
            longer[0] + (strcmp(name_of(i), "odd") < 0) + 2 * !memcmp(own, "xx3", 3) + 4 * !strncmp(own, "xy", 1);
        free(longer);
    }
    for (int i = 0; i < N; i += 23)
        printf("%s %d\n", lines[i], marks[i]);

    int64_t large = -5000000000;
    float single = 0.25F;
#pragma acc serial
    {
        printf("%5d|%-4u|%lld|%zu|%" PRId64 "|%hhx|%c|100%%\n", marks[0], 7U, (long long)large, sizeof lines, large,
               (unsigned char)marks[1], lines[2][3]);
        printf("%f %.13lf %8.2e %g %*d\n", single, 1.0 / 3, 1.2345e-200, 0.5, 4, 9);
        printf("%s, %s and [%-9s] [%6.3s]\n", "literal", marks[0] > 0 ? "chosen" : "other", lines[1], lines[2]);
        puts("\x41"
             "B\t\"quoted\" \\");
        puts(name_of(marks[0]));
        putchar('\n');
    }
    return 0;
}
