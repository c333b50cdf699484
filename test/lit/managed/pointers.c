// Both sides follow the pointers that either has stored in memory.
// RUN: %{run-managed}
#include <assert.h>
#include <stdint.h>
#include <stdlib.h>

struct node {
    struct node *next;
    int value;
};

struct vector {
    int length;
    double *items;
};

enum { COUNT = 200 };

static double *global_items;

static int sum_list(const struct node *node)
{
    int sum = 0;
    for (; node; node = node->next)
        sum += node->value;
    return sum;
}

static void lists_built_on_the_host(void)
{
    struct node **heads = calloc(COUNT, sizeof *heads);
    for (int i = 0; i < COUNT; i++)
        for (int j = 0; j < i; j++) {
            struct node *node = malloc(sizeof *node);
            *node = (struct node){heads[i], j};
            heads[i] = node;
        }
    int wrong = 0;
#pragma acc parallel loop reduction(+ : wrong)
    for (int i = 0; i < COUNT; i++)
        wrong += sum_list(heads[i]) != i * (i - 1) / 2;
    assert(wrong == 0);
}

static void lists_built_on_the_device(void)
{
    struct node *nodes = malloc(COUNT * sizeof *nodes), **head = calloc(1, sizeof *head);
#pragma acc parallel loop
    for (int i = 0; i < COUNT; i++)
        nodes[i] = (struct node){i + 1 < COUNT ? &nodes[i + 1] : NULL, i};
    assert(nodes[0].next == &nodes[1] && sum_list(nodes) == COUNT * (COUNT - 1) / 2);

#pragma acc parallel loop
    for (int i = 0; i < COUNT; i++) {
        struct node *old;
#pragma acc atomic capture
        {
            old = *head;
            *head = &nodes[i];
        }
        nodes[i].next = old;
        nodes[i].value = !old || (old >= nodes && old < nodes + COUNT);
    }
    assert(sum_list(*head) == COUNT);
}

static void jagged_rows(void)
{
    double **rows = malloc(COUNT * sizeof *rows);
    for (int i = 0; i < COUNT; i++)
        rows[i] = calloc(i + 1, sizeof **rows);
    double *first = rows[0];
#pragma acc parallel loop gang
    for (int i = 0; i < COUNT; i++) {
#pragma acc loop vector
        for (int j = 0; j <= i; j++)
            rows[i][j] = i + j;
    }
#pragma acc parallel loop copy(rows[0 : COUNT][0 : 1])
    for (int i = 0; i < COUNT; i++)
        *rows[i]++ += 1000;
    assert(rows[0] == first + 1 && rows[5][-1] == 1005 && rows[5][4] == 10);
}

static void fetch(double **result, const struct vector *vector)
{
    *result = vector->items;
}

static double global_item(int i)
{
    return global_items[i];
}

static void holders_outside_the_heap(void)
{
    struct vector vector = {0}, *on_heap = malloc(sizeof *on_heap);
#pragma acc enter data create(vector)
    vector = *on_heap = (struct vector){COUNT, global_items = calloc(COUNT, sizeof(double))};
#pragma acc enter data copyin(vector.items[0 : COUNT])
#pragma acc parallel loop
    for (int i = 0; i < COUNT; i++)
        vector.items[i] = i;
#pragma acc exit data delete (vector.items[0 : COUNT], vector)

    uintptr_t *hidden = malloc(sizeof *hidden);
    *hidden = (uintptr_t)global_items;
#pragma acc parallel loop
    for (int i = 0; i < on_heap->length; i++) {
        struct vector copy = vector;
        double *items;
        fetch(&items, &copy);
        items[i] += global_item(i) + ((double *)*hidden)[i];
    }
    assert(global_items[COUNT - 1] == 3 * (COUNT - 1));

    double *found = NULL;
#pragma acc kernels
    {
        found = vector.items + 3;
        *hidden = (uintptr_t)found;
    }
    assert(found == global_items + 3 && *hidden == (uintptr_t)found);
}

/* Each statement names its location twice, and both mentions are converted. */
static void atomics_through_rows(void)
{
    double **rows = malloc(2 * sizeof *rows);
    for (int row = 0; row < 2; row++)
        rows[row] = calloc(3, sizeof **rows);
    global_items = calloc(2, sizeof *global_items);
    double tickets = 0;
#pragma acc parallel loop reduction(+ : tickets)
    for (int i = 0; i < COUNT; i++) {
        double ticket;
#pragma acc atomic
        rows[i % 2][0] = rows[i % 2][0] + 1;
#pragma acc atomic
        global_items["ab"[i % 2] - 'a'] = 2 + global_items["ab"[i % 2] - 'a'];
#pragma acc atomic capture
        {
            ticket = rows[0][2];
            rows[0][2] += 1;
        }
        tickets += ticket;
    }
    assert(2 * rows[1][0] == COUNT && global_items[1] == COUNT && 2 * tickets == COUNT * (COUNT - 1));
}

int main(void)
{
    lists_built_on_the_host();
    lists_built_on_the_device();
    jagged_rows();
    holders_outside_the_heap();
    atomics_through_rows();
    return 0;
}
