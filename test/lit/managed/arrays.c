// Heap arrays need no clause, and each side sees what the other wrote.
// RUN: %{run-managed}
// RUN: %accc -ta=tesla:managed -static-libacc %s -o %t && %t
// RUN: %accc -ta=tesla:managed -flto %s -o %t && %t
#include <assert.h>
#include <openacc.h>
#include <stdlib.h>
#include <string.h>

/* The subscripts tell the compiler nothing of the bounds. */
static void add(double *values, const int *places, int count, double amount)
{
#pragma acc parallel loop
    for (int i = 0; i < count; i++)
        values[places[i]] += amount;
}

static int *reversed(int count)
{
    int *places = malloc(count * sizeof *places);
    for (int i = 0; i < count; i++)
        places[i] = count - 1 - i;
    return places;
}

static void take_turns(int count)
{
    double *values = calloc(count, sizeof *values);
    int *places = reversed(count);
    for (int round = 1; round <= 3; round++) {
        add(values, places, count, 1);
        add(values, places, count, 1);
        assert(values[count / 2] == 2 * round + (round - 1) * 10);
        values[count / 2] += 10;
    }
    for (int i = 0; i < count; i++)
        assert(values[i] == (i == count / 2 ? 36 : 6));
    free(places);
    free(values);
}

static void growing_keeps_the_devices_values(void)
{
    double *values = calloc(1000, sizeof *values);
    int *places = reversed(1000);
    add(values, places, 1000, 3);
    double *later = calloc(4 << 20, sizeof *later);
    add(later + (3 << 20), places, 1000, 1);
    add(values, places, 1000, 1);
    double *moved = realloc(values, 100000 * sizeof *values);
    assert(moved[0] == 4 && moved[999] == 4 && later[(3 << 20) + 999] == 1);
    free(later);
    free(places);
    free(moved);
}

static void arrays_may_count_from_one(void)
{
    double *block = calloc(50000, sizeof *block);
    int *places = malloc(sizeof *places);
    *places = 1;
    add(block - 1, places, 1, 5);
    assert(block[0] == 5);
    free(places);
    free(block);
}

static void clauses_have_no_effect(void)
{
    int *values = calloc(100, sizeof *values), on_stack[100] = {0};
    assert(acc_is_present(values, 400) && acc_deviceptr(values) == values);
#pragma acc data create(values[0 : 100]) copy(on_stack)
    {
        values[7] = 1;
#pragma acc parallel loop present(values[0 : 100])
        for (int i = 0; i < 100; i++)
            on_stack[i] = ++values[i];
#pragma acc update device(values[0 : 100])
#pragma acc host_data use_device(values)
        {
#pragma acc serial deviceptr(values)
            values[8] = 9;
        }
    }
    assert(values[7] == 2 && values[8] == 9 && on_stack[7] == 2);
    free(values);
}

static void copies_keep_their_place_in_a_queue(void)
{
    int *from = calloc(100, sizeof *from), *to = calloc(100, sizeof *to), *device = acc_malloc(400), sum = 0;
#pragma acc parallel loop async(1)
    for (int i = 0; i < 100; i++)
        from[i] = i;
    acc_memcpy_to_device_async(device, from, 400, 1);
    acc_memcpy_from_device_async(to, device, 400, 1);
    acc_wait(1);
#pragma acc parallel loop firstprivate(to[0 : 100]) reduction(+ : sum)
    for (int i = 0; i < 100; i++)
        sum += to[i];
    assert(sum == 4950 && memcmp(from, to, 400) == 0);
    acc_free(device);
    free(from);
    free(to);
}

static void values_outlive_the_device(void)
{
    double *values = calloc(10, sizeof *values);
    int *places = reversed(10);
    add(values, places, 10, 1);
    acc_shutdown(acc_get_device_type());
    add(values, places, 10, 1);
    acc_set_device_type(acc_device_multicore);
    add(values, places, 10, 1);
    assert(values[9] == 3);
    free(places);
    free(values);
}

int main(void)
{
    take_turns(7);
    take_turns(300001);
    growing_keeps_the_devices_values();
    arrays_may_count_from_one();
    clauses_have_no_effect();
    copies_keep_their_place_in_a_queue();
    values_outlive_the_device();
    return 0;
}
