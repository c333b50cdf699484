// What a region writes to stdout is what the host would have written, in the same order, with the same results.
// REDEFINE: %{warnings} = -Wall -Wextra -Werror -Wno-format -Wno-unused-value
// REDEFINE: %{flags} = -O2
// RUN: %{compare}
#include <limits.h>
#include <stdio.h>

static void conversions(void)
{
    char word[4] = {'w', 'o', 'r', 'd'}, name[] = "a run-time string";
    int seven = 7;
#pragma acc serial copyin(word, name)
    {
        printf("%d %5u %-4x| %lld %hhd %zu %+05d\n", -seven, 3U, 255, LLONG_MIN, seven + 250, sizeof word, seven);
        printf("%f %.3e %10.4g %a %.17g %G 100%%\n", 1.0 / seven, 1e300 * seven, 2.5F, 0.1, 0.1, 1.0 / (seven - 7));
        printf("[%*d] [%*d] [%.*f] [%.*f]\n", seven, 1, -seven, 2, seven - 5, 3.14159, -seven, 3.14159);
        printf("[%.4s] [%8.*s] [%-20s] [%.2s] [%s] %c\n", word, 3, word, name, "literal", "cut\0short", *word);
        printf("%s\n", seven > 3 ? name : "a literal");
        printf("the format ends here\n\0%d", seven);
        printf("unused arguments are evaluated\n", seven++, "literal", name);
        printf("%d\n", seven);
        puts(name);
        puts("%d");
        putchar('\n');
        fputs(name + 2, stdout);
        fflush(stdout);
        fputc('\n', stdout);
    }
}

static int label(const char *name, long value)
{
    return printf("%-6s\x41%ld\142%c%% ", name, value, '=');
}

static void results(void)
{
    const long values[] = {0, 1, -1, 7, 8, 255, -128, 65536, INT_MIN, LONG_MAX, LONG_MIN};
#pragma acc serial copyin(values)
    {
        for (int i = 0; i < (int)(sizeof values / sizeof *values); i++) {
            long v = values[i];
            int n = (int)v;
            printf("%d\n", printf("%ld %+d % d %.0d %.5d %hhd %hu %*d ", v, n, n, n, n, n, n, i - 5, n));
            printf("%d\n", printf("%lu %#x %#lX %#o %#.0o %#.3o %.0x %#.*x ", v, n, v, n, n, n, n, i - 2, n));
            printf("%d\n", label(i % 2 ? "odd" : "an even one", v));
        }
        printf("%d\n", putchar(256 + 'x'));
        printf("%d\n", fputc(-23, stdout));
        printf("%d\n", puts("text") >= 0 && fputs("text", stdout) >= 0 && fflush(stdout) == 0);

        // None of these uses the result.
        double half = 0.5;
        half > 0 && printf("%g\n", half);
        half > 0 ? printf("%g\n", half) : printf("%f\n", half);
        (void)printf("%g\n", half);
        ({ printf("%g\n", half); });
        for (int i = (printf("%g\n", half), 0); i < 2; printf("%g\n", half))
            i++;
    }
}

// The host does not wait between these constructs.
static void run_chain(void)
{
    for (int step = 0; step < 150; step++) {
#pragma acc serial
        if (step % 70 == 69 || step == 149)
            printf("step %d ", step);
    }
}

// libacc looks at the queue less often while kernels are silent, so some print after many that have not.
static void order(void)
{
    for (int round = 0; round < 2; round++) {
        printf("host, round %d: ", round);
        run_chain();
        for (int step = 0; step < 150; step++) {
#pragma acc serial async(1)
            if (step % 70 == 69)
                printf("first queue %d ", step);
        }
#pragma acc serial async(2) wait(1)
        printf("second queue ");
#pragma acc wait
        puts("host");
    }
}

// PoCL's own printf breaks a routine that has many of them and is called twice, even if none runs.
#define STEP        \
    *x += 1;        \
    if (is_verbose) \
        printf("%g %g %g\n", *x, *x * 2, *x * 3);
#define FOUR_STEPS STEP STEP STEP STEP
#pragma acc routine seq
void walk(double *x, int is_verbose)
{
    FOUR_STEPS FOUR_STEPS FOUR_STEPS FOUR_STEPS
}

static void silent_routine(int is_verbose)
{
    double ends[64] = {0};
#pragma acc parallel loop copy(ends)
    for (int i = 0; i < 64; i++) {
        double x = i;
        walk(&x, is_verbose);
        x += i + 1;
        walk(&x, is_verbose);
        ends[i] = x;
    }
    for (int i = 0; i < 64; i++)
        printf("%g%c", ends[i], i < 63 ? ' ' : '\n');
}

int main(int argc, char **argv)
{
    conversions();
    results();
    order();
    silent_routine(argc > 1 && *argv[1]);
    return 0;
}
