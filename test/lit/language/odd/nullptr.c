// REQUIRES: clang-19
// RUN: export ACCC_CC=clang-19
// REDEFINE: %{flags} = -std=c23 -Wno-null-conversion
// RUN: %{run-everywhere}
// RUN: %accc -acc=check -ta=multicore %{flags} %s -o %t.check && %t.check
// C23's nullptr and nullptr_t, in regions and routines.
#include "../../Inputs/check.h"

#include <stddef.h>

struct link {
    int *target;
    nullptr_t nothing;
};

#pragma acc routine seq
static int *pick(int *from, int i, nullptr_t otherwise)
{
    if (from == nullptr)
        return nullptr;
    return i % 2 ? from + i : otherwise;
}

#pragma acc routine seq
static nullptr_t same(nullptr_t value)
{
    return value;
}

/* No pointer converts to nullptr_t, so generated code must keep that type. */
static void stores(void)
{
    struct link links[4];
    nullptr_t result = nullptr;
#pragma acc kernels copyout(links)
    {
        result = same(result);
        for (int i = 0; i < 4; i++) {
            struct link made = {nullptr, result};
            links[i] = made;
            links[i].nothing = same(made.nothing);
        }
    }
    EXPECT_EACH(4, !links[i].target);
}

int main(void)
{
    enum { N = 40 };
    int values[N], found[N], *missing = nullptr;
    nullptr_t none = nullptr;
    for (int i = 0; i < N; i++)
        values[i] = i;
#pragma acc parallel loop copyin(values) copyout(found)
    for (int i = 0; i < N; i++) {
        struct link link = {nullptr, none};
        typeof(nullptr) own = nullptr;
        bool is_set = own;
        link.target = pick(values, i, link.nothing);
        found[i] = link.target != nullptr ? *link.target : -1;
        found[i] += is_set + !!none + (missing != own) + (pick(nullptr, 1, nullptr) != none) +
                    _Generic(nullptr, nullptr_t: 0, default: 1) + (sizeof nullptr != sizeof(void *));
    }
    EXPECT_EACH(N, found[i] == (i % 2 ? i : -1));
    stores();
    return failures;
}
