// RUN: %accc -ta=multicore -O2 %{warnings} %s -o %t && %t
// RUN: %accc -ta=opencl -O2 %{warnings} %s -o %t.opencl && %t.opencl
// `#pragma pack` caps the alignment of members, and leaves that of variables as it was asked for.
#include "../Inputs/check.h"

#include <stdint.h>

enum { N = 99, WIDE = 64 };
typedef struct {
    _Alignas(WIDE) char bytes[WIDE];
} wide;

#pragma pack(2)

struct capped {
    char first;
    _Alignas(wide) char by_type;
    _Alignas(WIDE) char by_name;
    int last;
};

static long misalignment(volatile uintptr_t address)
{
    return (long)(address % WIDE);
}

int main(void)
{
    static long offsets[N], sizes[N];
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        _Alignas(wide) char by_type[3] = {0};
        _Alignas(WIDE) char by_name[3] = {0};
        _Alignas(WIDE / 2 * 2) char by_value[3] = {0};
        offsets[i] =
            misalignment((uintptr_t)by_type) + misalignment((uintptr_t)by_name) + misalignment((uintptr_t)by_value);
        sizes[i] = sizeof(struct capped);
    }
    EXPECT_EACH(N, offsets[i] == 0);
    EXPECT_EACH(N, sizes[i] == sizeof(struct capped));
    return failures;
}
