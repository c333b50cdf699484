// Device code has the host compiler's layout under each layout option, and under an option that a later one cancels.
// REDEFINE: %{flags} = -w -fpack-struct
// RUN: %{compare}
// REDEFINE: %{flags} = -w -fpack-struct=4
// RUN: %{compare}
// REDEFINE: %{flags} = -w -fpack-struct=4 -fpack-struct
// RUN: %{compare}
// REDEFINE: %{flags} = -w -fpack-struct -fno-pack-struct -mms-bitfields -mno-ms-bitfields \
// REDEFINE: -fshort-wchar -fno-short-wchar
// RUN: %{compare}
// RUN: not %accc -ta=multicore -fpack-struct=2 -c %s -o %t.o 2>&1 | FileCheck %s
#include <stdint.h>
#include <stdio.h>

enum { N = 99, WIDE = 64, FACTS = 8 };

struct aligned {
    char first;
    _Alignas(16) int middle;
    long last __attribute__((aligned(8)));
};
#pragma pack(push, 2)
struct __attribute__((unused)) by_pragma {
    char first;
    long last;
};
#pragma pack()
typedef struct {
    char first;
    long last;
} by_default;
#pragma pack(pop)
struct bits {
    char low : 3;
    int middle : 5;
    // CHECK: layout_agreement.c:[[@LINE+1]]:{{.*}}error: a bit-field of width 0 cannot be laid out
    int : 0;
    short high : 9;
    double last;
};

#define OFFSET_OF_LAST(object) ((char *)&(object).last - (char *)&(object))

int main(void)
{
    static long facts[N][FACTS];
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        _Alignas(WIDE) char buffer[3] = {0};
        volatile uintptr_t address = (uintptr_t)buffer;
        struct aligned aligned = {0};
        struct by_pragma by_pragma = {0};
        by_default reset = {0};
        struct bits bits = {0};
        facts[i][0] = OFFSET_OF_LAST(aligned);
        facts[i][1] = OFFSET_OF_LAST(by_pragma);
        facts[i][2] = OFFSET_OF_LAST(reset);
        facts[i][3] = OFFSET_OF_LAST(bits);
        facts[i][4] = sizeof aligned;
        facts[i][5] = sizeof bits;
        facts[i][6] = sizeof L'a';
        facts[i][7] = (long)(address % WIDE);
    }
    for (int i = 0; i < FACTS; i++)
        printf("%ld\n", facts[N - 1][i]);
}
