// RUN: %{run-everywhere}
// RUN: %accc -acc=check -ta=multicore %s -o %t.check && %t.check
// RUN: %accc -ta=multicore:separate -Minfo=accel -c %s -o %t.o 2>&1 | FileCheck %s
// A struct with a shape is copied together with what its pointers lead to.
#include "../Inputs/check.h"

#include <openacc.h>
#include <stdlib.h>

enum { N = 8, WIDTH = 3 };

typedef struct {
    int count;
    double *values;
#pragma acc shape(values[0 : count]) init_needed(count)
} vector;

struct mesh {
    vector fixed[2], *more; /* by value, and behind a pointer */
    struct {
        int *starts, *columns;
        int rows;
#pragma acc shape include(starts[ : rows + 1], columns[starts[0] : starts[rows] - starts[0]])
    };
    int **table, *ends[2];
    const int *factors;
    int kept, *private_to_host;
#pragma acc shape(more[0 : rows], table[0 : rows][0 : WIDTH], ends[ : ][0 : 1], factors[0 : 2]) \
    exclude(kept, private_to_host)
#pragma acc shape < unused> exclude(table)
};

struct node {
    int value;
    struct node *next, *first;
#pragma acc shape(next[0 : 1], first[0 : 1])
};

static int is_separate;

static vector make_vector(int count)
{
    vector made = {count, malloc(count * sizeof(double))};
    for (int i = 0; i < count; i++)
        made.values[i] = i;
    return made;
}

static void clauses(void)
{
    vector in = make_vector(N), out = make_vector(N), scratch = make_vector(N);
    double *before = out.values;
    // CHECK: Generating copyin(in (deep copy))
#pragma acc parallel loop copyin(in) copyout(out) create(zero : scratch)
    for (int i = 0; i < N; i++) {
        scratch.values[i] = (is_separate ? scratch.values[i] : 0) + scratch.count;
        out.values[i] = in.values[i] + scratch.values[i] + out.count;
    }
    EXPECT(out.values == before && out.count == N);
    EXPECT_EACH(N, out.values[i] == i + 2 * N);
    EXPECT(!is_separate || !acc_is_present(in.values, sizeof(double)));
}

static void updates(void)
{
    vector some[4] = {{-1, (double *)8}, make_vector(N), {0}, make_vector(2)};
#pragma acc enter data create(some[1:3])
#pragma acc update device(some[1:3])
#pragma acc parallel loop present(some[1:3])
    for (int i = 1; i < 4; i++)
        for (int j = 0; j < some[i].count; j++)
            some[i].values[j] += some[2].values ? -1 : 10;
#pragma acc update self(some[1:2])
    EXPECT_EACH(N, some[1].values[i] == i + 10);
    EXPECT(some[3].values[1] == (is_separate ? 1 : 11) && !some[2].values);
#pragma acc exit data copyout(some[1:3])
    EXPECT(some[3].values[1] == 11);
    EXPECT(!is_separate || !acc_is_present(some[3].values, sizeof(double)));
}

static void nesting(void)
{
    static const int factors[] = {2, 3};
    int starts[] = {1, 2, 4}, columns[] = {0, 5, 6, 7}, top[WIDTH] = {0}, bottom[WIDTH] = {0}, ends[2] = {0};
    vector more[] = {make_vector(2), make_vector(3)};
    struct mesh *mesh = &(struct mesh){{make_vector(1), make_vector(4)},
                                       more,
                                       {starts, columns, 2},
                                       (int *[]){top, bottom},
                                       {ends, ends + 1},
                                       factors,
                                       0,
                                       NULL};
#pragma acc data copy(mesh[0:1])
    {
#pragma acc parallel loop
        for (int i = 0; i < 2; i++) {
            mesh->table[i][WIDTH - 1] = mesh->columns[mesh->starts[i + 1] - 1] * mesh->factors[i];
            mesh->more[i].values[1] = mesh->fixed[1].values[3];
            *mesh->ends[i] = i + 1;
        }
        mesh->kept = 5;
        mesh->private_to_host = starts;
    }
    EXPECT(top[2] == 10 && bottom[2] == 21 && more[1].values[1] == 3 && ends[0] == 1 && ends[1] == 2);
    EXPECT(mesh->kept == 5 && mesh->private_to_host == starts && mesh->more == more);
}

/* No clause names the ring, whose nodes also share one target. */
static void cycles(void)
{
    enum { LENGTH = 50 };
    struct node head = {.value = 1, .first = &head}, *last = &head;
    for (int i = 1; i < LENGTH; i++) {
        last = last->next = malloc(sizeof *last);
        *last = (struct node){1, &head, &head};
    }
#pragma acc serial
    for (struct node *at = head.next; at != at->first; at = at->next)
        at->value = ++at->first->value;
    EXPECT(head.value == LENGTH && last->value == LENGTH && last->next == &head);
}

/* The bounds of the list are inferred. */
static void scale(int n, vector *list)
{
#pragma acc parallel loop
    for (int i = 0; i < n; i++) {
        vector each = list[i];
        each.values[1] *= 3;
    }
}

static void local_type(void)
{
    struct {
        unsigned length : 4;
        int *at;
#pragma acc shape(at[0 : length])
    } row = {2, (int[]){1, 2}};
#pragma acc serial
    row.at[1] += row.at[0];
    EXPECT(row.at[1] == 3);
}

/* Only the elements in use have valid pointers. */
static void part_of_an_array(void)
{
    struct {
        struct {
            int *at;
#pragma acc shape(at[0 : 1]) init_needed(at)
        } cells[2];
        int used, other;
#pragma acc shape(cells[0 : used]) init_needed(used) default(exclude)
    } stack = {{{&(int){7}}, {(int *)8}}, 1, 2};
#pragma acc serial copyout(stack)
    *stack.cells[0].at += stack.used;
    EXPECT(*stack.cells[0].at == 8 && stack.other == 2);
}

static double initial[] = {1, 2}, weights[] = {4};
static vector declared = {2, initial}, undeclared = {1, weights};
static const vector constant = {1, weights};
#pragma acc declare copyin(declared)

#pragma acc routine seq
static double weigh(int i)
{
    return declared.values[i] * undeclared.values[0] + constant.values[0];
}

static double weighted_sum(void)
{
    double sum = 0;
#pragma acc parallel loop reduction(+ : sum)
    for (int i = 0; i < 2; i++)
        sum += weigh(i);
    return sum;
}

int main(void)
{
    int probe = 0;
    is_separate = !acc_is_present(&probe, sizeof probe);
    clauses();
    updates();
    nesting();
    cycles();
    local_type();
    part_of_an_array();
    vector list[] = {make_vector(2), make_vector(3)};
    scale(2, list);
    EXPECT_EACH(2, list[i].values[1] == 3);

    EXPECT(weighted_sum() == 20);
    initial[1] = weights[0] = 5;
#pragma acc update device(declared)
    EXPECT(weighted_sum() == 40);
    return failures;
}
