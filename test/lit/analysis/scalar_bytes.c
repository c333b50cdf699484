/* A construct may reach a scalar that it names through characters, or through an integer of the other sign. */
// REDEFINE: %{flags} = %S/Inputs/addresses.c
// RUN: %{compare}
#include <stdio.h>

enum { N = 4 };
double level = 1;
int position, count = 2;
int *address_of_count(void);
static double seen[N];

struct bytes {
    unsigned char *b;
};

static void as_bytes(unsigned char *p, int n)
{
#pragma acc kernels copy(p[0:n])
    for (int i = 0; i < n; i++) {
        p[i] = i < 2;
        seen[i] = count;
    }
    printf("%g %g %g\n", seen[0], seen[1], seen[3]);
    count = 2;
}

static void member_bytes(struct bytes v, int n)
{
#pragma acc kernels copy(v, v.b[0:n])
    for (int i = 0; i < n; i++) {
        v.b[i] = i < 2;
        seen[i] = count;
    }
    printf("%g %g %g\n", seen[0], seen[1], seen[3]);
    count = 2;
}

static void as_unsigned(unsigned *p, int n)
{
#pragma acc kernels copy(p[0:n])
    for (int i = 0; i < n; i++) {
        p[i] = 9;
        seen[i] = count;
    }
    printf("%g\n", seen[0]);
}

static void last_byte(unsigned char *p)
{
#pragma acc kernels copy(count)
    {
        *p = 1;
        seen[0] = count;
    }
    printf("%g\n", seen[0]);
}

int main(void)
{
    as_bytes((unsigned char *)address_of_count(), 4);
    member_bytes((struct bytes){(unsigned char *)address_of_count()}, 4);
    as_unsigned((unsigned *)address_of_count(), 1);
    last_byte((unsigned char *)address_of_count() + 1);
    return 0;
}
