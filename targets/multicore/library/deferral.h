/* Lets a gang defer its atomic updates. The gang keeps a private table in which each entry holds an address and the
 * total of the updates to it. Neighbouring elements use neighbouring entries. An entry is settled, which applies its
 * total with one atomic operation, when another address needs the entry or the gang ends.
 *
 * An update that misses the table costs more than a plain atomic instruction, so the table is used only while it pays.
 * At first it rests, and updates go straight to memory. Then it gets a trial at a small size. A trial ends when there
 * have been as many misses as the table has entries. If there were at least as many hits, the table grows. Otherwise it
 * rests for much longer than the trial took. */
#ifndef ACCC_LIBRARY_DEFERRAL_H
#define ACCC_LIBRARY_DEFERRAL_H

struct __acc_pending {
    void *at; /* null if the entry is free */
    union {
        double of_double;
        float of_float;
        unsigned long of_integer;
    } total;
};

/* The table's header; the entries follow it. lowering/steps/deferral/tables.c reserves 128 bytes for the header. */
struct __acc_deferred {
    unsigned long mask, most;        /* the number of entries in use, minus one; the number that there is room for */
    unsigned long low, high;         /* all the entries' elements lie between these addresses */
    unsigned long rest;              /* how many more updates go straight to memory */
    unsigned long hits, misses_left; /* in this trial */
    unsigned long tried;             /* the number of entries in the last trial */
    long size, op; /* the elements' size; the operator: '+', '|' or '^' for integers, or 'f' for a floating sum */
    /* The gang may also keep the totals for the addresses from `begin` to `end` in a private array, the mirror, which
     * kernels update directly. A mirror element that has had no update holds the bits of `nothing`. */
    char *mirror;
    unsigned long begin, end, nothing;
};

/* ---- Atomic instructions. The memory orders are numbers: 0 is relaxed, and 4 acquires and releases. ---- */

static __inline__ __attribute__((always_inline, unused)) void __acc_add_double(double *at, double value)
{
    double before, after;
    __atomic_load(at, &before, 0);
    do
        after = before + value;
    while (!__atomic_compare_exchange(at, &before, &after, 1, 4, 0));
}

static __inline__ __attribute__((always_inline, unused)) void __acc_add_float(float *at, float value)
{
    float before, after;
    __atomic_load(at, &before, 0);
    do
        after = before + value;
    while (!__atomic_compare_exchange(at, &before, &after, 1, 4, 0));
}

static __inline__ __attribute__((always_inline, unused)) void __acc_update_integer(void *at, unsigned long value,
                                                                                   long size, long op)
{
    if (size == sizeof(long) && op == '+')
        __atomic_fetch_add((unsigned long *)at, value, 4);
    else if (size == sizeof(long) && op == '|')
        __atomic_fetch_or((unsigned long *)at, value, 4);
    else if (size == sizeof(long))
        __atomic_fetch_xor((unsigned long *)at, value, 4);
    else if (op == '+')
        __atomic_fetch_add((unsigned *)at, (unsigned)value, 4);
    else if (op == '|')
        __atomic_fetch_or((unsigned *)at, (unsigned)value, 4);
    else
        __atomic_fetch_xor((unsigned *)at, (unsigned)value, 4);
}

/* ---- Entries ---- */

static __inline__ __attribute__((always_inline, unused)) struct __acc_pending *
__acc_entries_of(struct __acc_deferred *table)
{
    return (struct __acc_pending *)(table + 1);
}

/* `size` is 4 or 8. */
static __inline__ __attribute__((always_inline, unused)) struct __acc_pending *
__acc_entry_of(struct __acc_deferred *table, unsigned long at, long size)
{
    return __acc_entries_of(table) + (at >> (size / 4 + 1) & table->mask);
}

static __inline__ __attribute__((unused)) void __acc_settle(const struct __acc_deferred *table,
                                                            struct __acc_pending *entry)
{
    if (table->op != 'f')
        __acc_update_integer(entry->at, entry->total.of_integer, table->size, table->op);
    else if (table->size == sizeof(double))
        __acc_add_double(entry->at, entry->total.of_double);
    else
        __acc_add_float(entry->at, entry->total.of_float);
    entry->at = 0;
}

static __inline__ __attribute__((unused)) void __acc_settle_all(struct __acc_deferred *table)
{
    struct __acc_pending *entry = __acc_entries_of(table), *last = entry + table->mask;
    for (; entry <= last; entry++)
        if (entry->at)
            __acc_settle(table, entry);
    table->low = table->begin;
    table->high = table->end;
}

static __inline__ __attribute__((unused)) void __acc_settle_mirrored(const struct __acc_deferred *table,
                                                                     unsigned long place)
{
    char *element = table->mirror + (place - table->begin);
    struct __acc_pending entry;
    entry.at = (void *)place;
    if (table->size == sizeof(long)) {
        __builtin_memcpy(&entry.total, element, sizeof(long));
        __builtin_memcpy(element, &table->nothing, sizeof(long));
    } else {
        unsigned bits, nothing = (unsigned)table->nothing;
        __builtin_memcpy(&bits, element, sizeof bits);
        __builtin_memcpy(element, &nothing, sizeof bits);
        entry.total.of_integer = bits;
    }
    if (entry.total.of_integer != table->nothing)
        __acc_settle(table, &entry);
}

/* Settles every pending update that overlaps these bytes, including an element that starts before them. */
static __inline__ __attribute__((unused)) void __acc_settle_bytes(struct __acc_deferred *table, unsigned long begin,
                                                                  unsigned long end)
{
    unsigned long size = table->size, place;
    for (place = (begin - size + 1) & ~(size - 1); place < end; place += size) {
        struct __acc_pending *entry = __acc_entry_of(table, place, size);
        if (entry->at && (unsigned long)entry->at < end && (unsigned long)entry->at + size > begin)
            __acc_settle(table, entry);
    }
    place = begin > table->begin ? begin - ((begin - table->begin) & (size - 1)) : table->begin;
    for (; place < end && place < table->end; place += size)
        __acc_settle_mirrored(table, place);
}

/* Ends a trial or a rest, and decides what comes next. A mask of 0 means that the table has been resting. */
static __inline__ __attribute__((cold, unused)) void __acc_end_trial(struct __acc_deferred *table)
{
    unsigned long count = table->tried;
    if (table->mask && table->hits < count) {
        __acc_settle_all(table);
        table->mask = 0;
        table->rest = 64 * count;
        return;
    }
    if (table->mask + 1 < table->most) {
        __acc_settle_all(table);
        count = 4 * count < table->most ? 4 * count : table->most;
        __builtin_memset(__acc_entries_of(table), 0, count * sizeof(struct __acc_pending));
        table->mask = count - 1;
    }
    table->hits = 0;
    table->tried = table->misses_left = count;
}

/* Gives the address an entry, whose total is still to be set. */
static __inline__ __attribute__((unused)) struct __acc_pending *__acc_admit(struct __acc_deferred *table, void *at,
                                                                            long size)
{
    unsigned long end = (unsigned long)at + size;
    struct __acc_pending *entry;
    if (table->misses_left)
        table->misses_left--;
    else
        __acc_end_trial(table);
    /* Prefetch the element now. The atomic instruction that settles it later would stall on a cache miss. */
    __builtin_prefetch(at, 0, 2);
    entry = __acc_entry_of(table, (unsigned long)at, size);
    if (entry->at)
        __acc_settle(table, entry);
    table->low = (unsigned long)at < table->low ? (unsigned long)at : table->low;
    table->high = end > table->high ? end : table->high;
    entry->at = at;
    return entry;
}

/* ---- What kernels call ---- */

/* `most` is a power of two. */
static __inline__ __attribute__((unused)) void __acc_defer_start(void *memory, int most, int size, int op)
{
    struct __acc_deferred *table = memory;
    table->mask = table->high = table->end = table->hits = table->misses_left = 0;
    table->most = most;
    table->low = table->begin = ~0UL;
    table->rest = most / 16;
    table->tried = most < 512 ? 1 : most / 512;
    table->size = size;
    table->op = op;
    __acc_entries_of(table)->at = 0;
}

/* Registers a mirror of the array's first elements, so that __acc_defer_expose settles the updates held there too. */
static __inline__ __attribute__((unused)) void __acc_defer_watch(void *memory, void *mirror, void *array,
                                                                 unsigned long count)
{
    struct __acc_deferred *table = memory;
    table->mirror = mirror;
    table->low = table->begin = (unsigned long)array;
    table->high = table->end = table->begin + count * table->size;
    table->nothing = table->op == 'f' ? 1UL << (8 * table->size - 1) : 0;
}

static __inline__ __attribute__((always_inline, unused)) void __acc_defer_double(void *memory, void *at, double value)
{
    struct __acc_deferred *table = memory;
    struct __acc_pending *entry = __acc_entry_of(table, (unsigned long)at, sizeof value);
    if (table->rest) {
        table->rest--;
        __acc_add_double(at, value);
    } else if (__builtin_expect(entry->at == at, 1)) {
        table->hits++;
        entry->total.of_double += value;
    } else {
        __acc_admit(table, at, sizeof value)->total.of_double = value;
    }
}

static __inline__ __attribute__((always_inline, unused)) void __acc_defer_float(void *memory, void *at, float value)
{
    struct __acc_deferred *table = memory;
    struct __acc_pending *entry = __acc_entry_of(table, (unsigned long)at, sizeof value);
    if (table->rest) {
        table->rest--;
        __acc_add_float(at, value);
    } else if (__builtin_expect(entry->at == at, 1)) {
        table->hits++;
        entry->total.of_float += value;
    } else {
        __acc_admit(table, at, sizeof value)->total.of_float = value;
    }
}

static __inline__ __attribute__((always_inline, unused)) void __acc_defer_integer(void *memory, void *at,
                                                                                  unsigned long value, int size, int op)
{
    struct __acc_deferred *table = memory;
    struct __acc_pending *entry = __acc_entry_of(table, (unsigned long)at, size);
    if (table->rest) {
        table->rest--;
        __acc_update_integer(at, value, size, op);
    } else if (__builtin_expect(entry->at == at, 1)) {
        unsigned long total = entry->total.of_integer;
        table->hits++;
        entry->total.of_integer = op == '+' ? total + value : op == '|' ? total | value : total ^ value;
    } else {
        __acc_admit(table, at, size)->total.of_integer = value;
    }
}

/* Called before a non-atomic access that may touch elements with pending updates. Settles those, and returns `at`. */
static __inline__ __attribute__((always_inline, unused)) void *__acc_defer_expose(void *memory, void *at, int bytes)
{
    struct __acc_deferred *table = memory;
    unsigned long begin = (unsigned long)at;
    if (__builtin_expect(begin + bytes > table->low && begin < table->high, 0))
        __acc_settle_bytes(table, begin, begin + bytes);
    return at;
}

static __inline__ __attribute__((unused)) void __acc_defer_finish(void *memory)
{
    __acc_settle_all(memory);
}

#endif
