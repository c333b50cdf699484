// Layout options change the program's structs, and leave alone those that generated code shares with libacc.
// REDEFINE: %{flags} = -fpack-struct
// RUN: %{compare}
// RUN: %accc -acc=check %{flags} -O2 %s -o %t.check && %t.check > %t.actual && diff %t.expected %t.actual
// REDEFINE: %{flags} = -fpack-struct=4 -O2
// RUN: %{compare}
// RUN: %accc -ta=multicore -fsso-struct=big-endian -O2 %s -o %t.big && %t.big > %t.big.actual
// RUN: %accc -noacc -w -fsso-struct=big-endian %s -o %t.cc && %t.cc | diff - %t.big.actual
#include <stdio.h>

enum { N = 5000, BINS = 7 };

struct item {
    char tag;
    double weight;
    short count;
    long serial;
};

static struct item items[N];

int main(void)
{
    char first = 'a';
    double scale = 0.5, total = 0, bins[BINS] = {0};
#pragma acc parallel loop reduction(+ : total)
    for (int i = 0; i < N; i++) {
        struct item one = {(char)(first + i % 26), scale * i, (short)sizeof one, 3L * i};
        items[i] = one;
        total += one.weight;
    }
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        items[i].serial += items[i].tag;
#pragma acc atomic update
        bins[items[i].serial % BINS] += items[i].weight;
    }
    const struct item *last = &items[N - 1];
    printf("%g | %c %g %d %ld\n", total, last->tag, last->weight, last->count, last->serial);
    for (int i = 0; i < BINS; i++)
        printf("%.1f\n", bins[i]);
}
