// On the CPU's cores, the checker reports the data that a GPU would not have: what is on the stack or static and in no
// clause, and what a deep copy leaves out. Under -gpu=managed the heap needs no clause.
// DEFINE: %{checked} = %accc -acc=check -O0 -pthread %s
// DEFINE: %{expect} = FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:
// RUN: export ACC_DEVICE_TYPE=multicore
// RUN: %{checked} -gpu=managed -o %t
// RUN: not %t outside 2>&1 | %{expect} --check-prefixes=OUTSIDE,MANAGED -DKIND=error
// RUN: not %t mapped 2>&1 | FileCheck %s --check-prefix=MAPPED
// RUN: not %t clause 2>&1 | FileCheck %s --check-prefix=CLAUSE
// RUN: %t right && %t managed && %t member
// RUN: env ACC_CHECK=noabsent %t outside 2>&1 | count 0
// What passes does run on OpenCL.
// RUN: env ACC_DEVICE_TYPE=opencl %t right && env ACC_DEVICE_TYPE=opencl %t managed
// The option counts even where the CPU is the only target.
// RUN: %{checked} -ta=multicore -gpu=managed -o %t
// RUN: not %t outside 2>&1 | %{expect} --check-prefixes=OUTSIDE,MANAGED -DKIND=error
// RUN: not %t clause 2>&1 | FileCheck %s --check-prefix=CLAUSE
// RUN: %t right && %t managed && %t member
// RUN: %{checked} -o %t
// RUN: not %t outside 2>&1 | %{expect} --check-prefixes=OUTSIDE,PLAIN -DKIND=error
// RUN: not %t member 2>&1 | %{expect} --check-prefix=MEMBER -DKIND=error
// RUN: %t right
// A program for the CPU alone gets warnings.
// RUN: %{checked} -ta=multicore -o %t
// RUN: %t outside 2>&1 | %{expect} --check-prefixes=OUTSIDE,PLAIN -DKIND=warning
// RUN: %t member 2>&1 | %{expect} --check-prefix=MEMBER -DKIND=warning
// RUN: env ACC_CHECK=strict %t right
#include <assert.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { N = 8 };

struct settings {
    double scale, offset;
};

struct field {
    double *values;
    const struct settings *settings;
};

static struct field *new_field(const struct settings *settings)
{
    struct field *field = malloc(sizeof *field);
    *field = (struct field){calloc(N, sizeof(double)), settings};
    return field;
}

#pragma acc routine seq
static double scaled(const struct settings *settings, int i)
{
    // One report covers both members.
    // OUTSIDE: absent.c:[[@LINE+3]]: [[KIND]]: 'settings->scale' is used in iteration i = 0, but it is on the host's stack and in no data clause, so a GPU would not have it [acc_check_absent]
    // MANAGED-NEXT: note: -gpu=managed covers only the heap; allocate this data with malloc
    // PLAIN-NEXT: note: name it in a data clause, or allocate it with malloc and build with -gpu=managed
    double product = settings->scale * i;
    return product + settings->offset;
}

static void fill(struct field *field)
{
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
        field->values[i] = scaled(field->settings, i);
}

static void *use_in_thread(void *argument)
{
    struct field *field = argument;
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
        // OUTSIDE: absent.c:[[@LINE+1]]: [[KIND]]: 'field->settings->offset' is used {{.*}} on the host's stack
        field->values[i] = field->settings->offset;
    return NULL;
}

static void outside_the_heap(void)
{
    struct settings local = {2, 1};
    struct field *field = new_field(&local);
    fill(field);
    pthread_t thread;
    assert(pthread_create(&thread, NULL, use_in_thread, field) == 0 && pthread_join(thread, NULL) == 0);

    static double fixed[N];
    double **rows = malloc(sizeof *rows);
    rows[0] = fixed;
    int *order = calloc(N, sizeof *order);
    // OUTSIDE: absent.c:[[@LINE+3]]: [[KIND]]: 'rows[0][0]' is used in iteration i = 0, but it is in the host's static data
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
        rows[order[i]][i] = i;

    double table[N] = {0}, *unbounded = table, *values = field->values;
    // OUTSIDE: absent.c:[[@LINE+4]]: [[KIND]]: 'unbounded[0]' is used {{.*}} on the host's stack
    // MANAGED-NEXT: name this data in a clause, or allocate it with malloc
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
        values[i] = unbounded[order[i]];

    // A GPU refuses the pointer even though no iteration follows it.
    // OUTSIDE: absent.c:[[@LINE+1]]: [[KIND]]: 'unbounded' points to data that is on the host's stack
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
        values[i] = order[i] ? unbounded[order[i]] : 0;
}

static void from_mmap(void)
{
    struct settings *page = mmap(NULL, sizeof *page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    // MAPPED: error: 'settings->scale' is used {{.*}} outside the managed heap
    fill(new_field(page));
}

/* A clause does not help, since the pointer in managed memory cannot be attached. */
static void in_a_clause(void)
{
    struct settings local = {2, 1};
    // CLAUSE: error: {{.*}} [acc_error_not_present]
    // CLAUSE: allocate {{it|this data}} with malloc
#pragma acc data copyin(local)
    fill(new_field(&local));
}

static void forgets_a_member(void)
{
    struct field *field = new_field(calloc(1, sizeof(struct settings)));
    // MEMBER: [[KIND]]: 'settings->scale' is used in iteration i = 0, but it is on the heap and in no data clause
    // MEMBER-NEXT: absent.c:[[@LINE+2]]: note: the pointer to it is in 'field[0:1]', which is mapped here
    // MEMBER-NEXT: note: add a data clause for it after that one, or build with -gpu=managed
#pragma acc data copyin(field[0 : 1]) copy(field->values[0 : N])
    fill(field);
}

/* ---- Right in every build ---- */

static const double weights[N] = {1, 2, 3, 4, 5, 6, 7, 8};

#pragma acc routine seq
static double weight(int i)
{
    static const int signs[] = {1, -1};
    return weights[i] * signs[i % 2] + strlen(i ? "ab" : "abc");
}

static void right(void)
{
    struct settings local = {2, 1};
    double values[N], *end = values + N, *none = NULL;
    struct field field = {values, &local};
#pragma acc data copyin(field, field.settings[0 : 1]) copyout(field.values[0 : N])
    fill(&field);
    assert(values[3] == 7);

    const struct settings *by_pointer = &local;
#pragma acc parallel loop copy(values)
    for (int i = 0; i < N; i++) {
        struct settings own = {1, 0};
        end[i - N] = by_pointer->scale + scaled(&own, i) + weight(i) + (none ? *none : 0);
    }
    assert(values[1] == 3);
}

/* Clauses and updates move nothing that is on the heap, so the host's change is seen. */
static void right_if_managed(void)
{
    struct settings *settings = calloc(1, sizeof *settings);
    struct field *field = new_field(settings);
#pragma acc data copyin(field[0 : 1], field->settings[0 : 1]) create(field->values[0 : N])
    {
        settings->offset = 5;
        fill(field);
    }
    assert(field->values[2] == 5);

    struct field on_stack = {field->values, settings};
    settings->offset = 6;
#pragma acc data copyin(on_stack)
    fill(&on_stack);
    assert(field->values[2] == 6);

    /* `present` attaches a member anew, after the host has pointed it at another block. */
    double *other = calloc(N, sizeof *other);
#pragma acc data copyin(on_stack)
    {
        on_stack.values = other;
#pragma acc parallel loop present(on_stack, on_stack.values)
        for (int i = 0; i < N; i++)
            on_stack.values[i] = i;
    }
    assert(other[2] == 2);
}

int main(int count, char **words)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } cases[] = {{"outside", outside_the_heap}, {"mapped", from_mmap}, {"clause", in_a_clause},
                 {"member", forgets_a_member},  {"right", right},      {"managed", right_if_managed}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        if (!strcmp(words[count - 1], cases[i].name))
            cases[i].run();
    return 0;
}
