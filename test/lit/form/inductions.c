// Induction variables become closed forms, and the loops that they control become counted, with the same results.
// RUN: %{compare}
// RUN: %accc -ta=multicore -dump=locals -c %s -o %t.o | FileCheck %s
// RUN: %accc -ta=multicore -Minfo=accel -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=INFO
#include <limits.h>
#include <stdio.h>

enum { N = 24 };
static long out[N * N], in[N * N];

static void show(long more)
{
    unsigned long sum = 0;
    for (int i = 0; i < N * N; i++)
        sum = sum * 31 + (unsigned long)out[i];
    printf("%lu %ld\n", sum, more);
}

// INFO-LABEL: through_a_nest:
// INFO-NOT: {{carried|not parallelized}}
// CHECK-LABEL: region at line
// CHECK: out[(long)at + {{.*}}i{{.*}} + {{.*}}j{{.*}}] =
static void through_a_nest(int rows, int columns)
{
    int at = 3;
#pragma acc kernels
    for (int i = 0; i < rows; i++) {
        for (int j = 0; j < columns; j++) {
            out[at++] = i;
            out[at] = j;
            at = at + 1;
        }
        at += 2;
    }
    show(at);
}

// INFO-LABEL: counted:
// CHECK-LABEL: region at line
// CHECK-NOT: while
static void counted(void)
{
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        long sum = 0, *last = out + i * N;
        int k = i % 5, n = i % 4;
        while (k < i) {
            sum += in[k];
            k += 3;
        }
        *last++ = k;
        const long *p = in + i;
        while (n--)
            sum += *p++;
        *last++ = n + (p - in);
        for (k = i; k--;)
            sum = sum * 3 % 1009 + k;
        *last++ = k;
        unsigned left = (unsigned)i + 1;
        while (--left)
            sum += left * *p--, p += 2;
        *last++ = left + (p - in);
        for (p = in + 2 * i; p >= in + 5; p -= 2)
            sum += *p;
        *last++ = p - in;
        k = 2;
        while (i > k++)
            sum += k;
        *last++ = k;
        double x = 0;
        for (k = 9, n = 0; n <= i; x += 0.5, n++, k -= i)
            sum += k + (long)x;
        *last++ = k + n;
        k = 4;
        do
            sum += *p++;
        while (++k < i);
        *last++ = k + (p - in);
        *last = sum;
    }
    show(0);
}

// CHECK-LABEL: region at line
/* No closed form may overflow where the steps do not, or fail to wrap where they do. */
static void extremes(int n)
{
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        int wide = INT_MIN + i, through = INT_MAX - i;
        long longest = LONG_MIN + i;
        unsigned wrapping = UINT_MAX - 5;
        signed char narrow = 120;
        long sum = 0;
        for (int k = 0; k < n; k++) {
            sum += wide / 7 + longest % 1000 + wrapping % 13 + narrow + through % 5;
            wide += INT_MAX / 4;
            longest += LONG_MAX / 4;
            wrapping += (unsigned)i;
            narrow += 3;
            through += 2L;
        }
        unsigned char small = 250;
        while (small != 4)
            sum += small++;
        out[i] = sum + wide + longest / 3 + wrapping + narrow + through + small;
    }
    show(0);
}

// CHECK-LABEL: region at line
// CHECK: skipped++
/* None of these steps by a fixed amount in every iteration. */
static void irregular(int *step)
{
#pragma acc parallel loop copy(step[0 : N])
    for (int i = 0; i < N; i++) {
        int some = 0, skipped = 0, growing = 0, loaded = 0, early = 0, bounded = 0, limit = 9, *own = &step[i];
        long sum = 0;
        for (int k = 0; k < i; k++) {
            sum += some + skipped + growing + loaded;
            sum += k % 2 && some++;
            growing += k;
            loaded += step[i];
            ++*own;
            if (k % 3 == 0)
                continue;
            skipped++;
        }
        for (int k = 0; k < N; k++, early += 2)
            if (k + early > i)
                break;
        for (int k = 0; k < limit; k++) {
            sum += bounded++;
            limit -= k % 2;
        }
        for (int k = 0; k < i; k++) {
            sum += bounded++;
            k += k % 3 == 0;
        }
        out[i] = sum * 1000 + some + skipped + growing + loaded + early + bounded;
    }
    show(0);
}

// CHECK-LABEL: region at line
// CHECK: int at = i * n;
// CHECK-NEXT: int [[SECOND:at_[0-9]+]] = at + 1;
// CHECK: for (int k = 0; k < n - 1; k++)
// CHECK-NEXT: long t = in{{\[}}[[SECOND]] + k];
// CHECK: for (int k = 0; k < 3; k++)
static void locals(int n)
{
    int i, k, at;
    long t, sum, chosen, previous;
#pragma acc parallel loop
    for (i = 0; i < n; i++) {
        at = i * n;
        at++;
        sum = 0;
        for (k = 0; k < n - 1; k++) {
            t = in[at + k];
            sum += t;
        }
        chosen = previous = 1;
        for (k = 0; k < 3; k++) {
            sum += previous;
            previous = k * i;
            if (k == i % 3) {
                chosen = 5;
                if (i % 2)
                    chosen = 6;
                continue;
            }
            t = 2;
            t *= sum;
            sum = t % 1001;
        }
        out[i] = sum * 10 + chosen;
    }
    show(0);
}

/* Each gang counts its own iterations, so this is no induction variable. */
// CHECK-LABEL: region at line
// CHECK: out[i] = mine++;
void gangs(void)
{
#pragma acc parallel num_gangs(4)
    {
        int mine = 0;
#pragma acc loop gang(static : 1)
        for (int i = 0; i < N; i++)
            out[i] = mine++;
    }
}

int main(void)
{
    int step[N];
    for (int i = 0; i < N * N; i++)
        in[i] = step[i % N] = i * 7 % 19;
    through_a_nest(9, 7);
    through_a_nest(9, -2);
    through_a_nest(0, 7);
    counted();
    extremes(8);
    irregular(step);
    locals(N);
    return 0;
}
