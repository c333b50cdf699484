// RUN: %{compare}
// Structs, unions, enums and bit-fields keep the host's layout and meaning.
#include <stdbool.h>
#include <stdio.h>

enum colour { RED = -1, GREEN = 5, BLUE };
struct flags {
    unsigned ready : 1, level : 5;
    int delta : 7;
    bool seen : 1;
    unsigned long long wide : 41;
    struct {
        unsigned char low : 3, high : 4;
    };
};
struct __attribute__((packed)) packed {
    char tag;
    double value;
};
struct mixed {
    char name[3];
    union {
        float real;
        unsigned bits;
    };
    _Alignas(32) short aligned;
    int (*callback)(int);
    __int128 unused;
    enum colour colour;
    struct flags flags;
    struct packed packed;
};
struct tail {
    int count;
    double items[];
};

static struct flags make_flags(int i)
{
    return (struct flags){.ready = i & 1, .level = i, .delta = -i, .high = 9};
}

int main(void)
{
    enum { N = 40 };
    static struct mixed all[N];
    static union {
        struct tail tail;
        double room[N + 1];
    } holder;
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        struct mixed one = {"ab", .real = 1.5F, .colour = i % 2 ? RED : BLUE, .flags = {.level = 3, .seen = true}};
        int at = i;
        one.bits += (unsigned)i;
        one.aligned = (short)sizeof one;
        one.packed.value = i / 4.0;
        one.flags.delta = make_flags(i).delta + make_flags(i).high;
        one.flags.level += i;
        one.flags.wide = ~0ULL << i;
        one.flags.low = one.flags.level++;
        all[i] = one;
        all[at++].flags.delta *= 3;
        all[i].flags.seen = at & 2;
        holder.tail.items[i] = at;
    }
    for (int i = 0; i < N; i++) {
        const struct mixed *one = &all[i];
        printf("%s %a %d %d %g | %d %d %d %llx %d %d | %g\n", one->name, one->real, one->aligned, one->colour,
               one->packed.value, one->flags.level, one->flags.delta, one->flags.seen,
               (unsigned long long)one->flags.wide, one->flags.low, one->flags.high, holder.tail.items[i]);
    }
    return 0;
}
