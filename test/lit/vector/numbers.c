// RUN: bash %S/Inputs/machines.sh %accc %s %t -ftrapv
// Integers that wrap, and arithmetic that would be undefined if a lane that does not want it computed it.
#include "Inputs/digest.h"

static void wraps_in_64_bits(int n)
{
#pragma acc parallel loop
    for (unsigned long i = 0; i < (unsigned long)n; i++) {
        unsigned long hash = i * 0x9e3779b97f4a7c15;
        counts[i] = (long)hash < (long)(hash + 0x4000000000000000);
        y[i] = (double)(hash >> keys[i] % 64);
        y[n + i] = (double)((long)hash >> keys[i] % 64);
    }
}

static void shifts_into_the_sign(int n)
{
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
        y[i] = (double)(long)(i << 24);
}

static void overflows_unwanted(int n)
{
    int big = 100000 + n;
#pragma acc parallel loop
    for (int i = 0; i < n; i++) {
        counts[i] = keys[i] > 200 ? big * big : n < 0 ? i + (1 << big) : i;
        if (keys[i] > 200)
            y[i] = big * big + i;
    }
}

static void enters_dead_code(int n)
{
#pragma acc parallel loop
    for (int i = 0; i < n; i++) {
        switch (keys[i] % 3) {
        case 1:
            counts[i] = 10;
            if (0) {
            case 2:
                counts[i] = 20;
            }
            counts[i]++;
        }
    }
}

int main(void)
{
    RUN(wraps_in_64_bits);
    RUN(shifts_into_the_sign);
    RUN(overflows_unwanted);
    RUN(enters_dead_code);
    return 0;
}
