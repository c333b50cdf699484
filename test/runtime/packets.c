/* Two-way queues under many producers. The counters are plain, so ThreadSanitizer checks the queues' ordering. */
#include "runtime/libacc/drivers/opencl/work/packets.h"
#include "accc.h"
#include "support/checks.h"

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { PRODUCERS = 32, PACKETS = 1000, SPAWNED = 4 };

/* Its first two fields alone fit in a packet. */
struct note {
    int producer, sequence;
    char filling[100];
};

static int received[PRODUCERS];

static void receive(const void *payload, size_t bytes)
{
    const struct note *note = payload;
    REQUIRE((uintptr_t)payload % _Alignof(max_align_t) == 0 && note->sequence == received[note->producer]++);
    REQUIRE(note->sequence % 2 ? bytes == sizeof *note && note->filling[99] == 'z' : bytes == 2 * sizeof(int));
}

static size_t fill(struct note *note, int producer, int sequence)
{
    *note = (struct note){producer, sequence, {[99] = 'z'}};
    return sequence % 2 ? sizeof *note : 2 * sizeof(int);
}

static void run_producers(void *(*produce)(void *number), void (*meanwhile)(void))
{
    pthread_t threads[PRODUCERS];
    memset(received, 0, sizeof received);
    for (intptr_t i = 0; i < PRODUCERS; i++)
        REQUIRE(pthread_create(&threads[i], NULL, produce, (void *)i) == 0);
    if (meanwhile)
        meanwhile();
    for (int i = 0; i < PRODUCERS; i++)
        pthread_join(threads[i], NULL);
}

static void *queue_notes(void *number)
{
    int producer = (int)(intptr_t)number;
    struct note note;
    for (int i = 0; i < PACKETS; i++)
        accc_queue_host_function(receive, &note, fill(&note, producer, i), 1);
    acc_wait(1);
    REQUIRE(received[producer] == PACKETS);
    return NULL;
}

static void move_the_queue(void)
{
    for (int round = 0; round < 5; round++) {
        int part;
        accc_partition(0, acc_device_multicore, "counts:1", &part, 1);
        accc_bind_queue(1, part);
        accc_release_part(part, acc_device_multicore);
    }
}

TEST(each_producers_functions_run_in_order_while_the_queue_moves)
{
    run_producers(queue_notes, move_the_queue);
}

static void post_notes(void *number)
{
    int function = accc_register_host_function(receive);
    struct note note;
    for (int i = 0; i < PACKETS; i++)
        accc_post(function, &note, fill(&note, (int)(intptr_t)number, i));
}

static void *launch_poster(void *number)
{
    int producer = (int)(intptr_t)number, async = producer % 2 ? producer : SYNC;
    run_function(post_notes, number, async);
    acc_wait(async);
    REQUIRE(received[producer] == PACKETS);
    return NULL;
}

TEST(a_kernel_ends_after_all_that_it_posted)
{
    run_producers(launch_poster, NULL);
}

static int marks[PRODUCERS][SPAWNED];

static void mark(const void *payload, long index)
{
    marks[*(const long *)payload][index]++;
}

static void spawn_marks(const void *payload, long index)
{
    (void)payload;
    accc_spawn(mark, SPAWNED, &index, sizeof index);
}

static void spawn_spawners(void *unused)
{
    accc_spawn(spawn_marks, PRODUCERS, unused, 0);
}

TEST(spawned_calls_run_once_each)
{
    for (int round = 0; round < 50; round++)
        run_function(spawn_spawners, NULL, 1);
    acc_wait(1);
    for (int i = 0; i < PRODUCERS * SPAWNED; i++)
        assert_int_equal(marks[i / SPAWNED][i % SPAWNED], 50);
}

static void post_in_child(void)
{
    received[0] = 0;
    launch_poster(NULL);
}

TEST(a_child_serves_its_own_packets)
{
    assert_child_passes(post_in_child);
}

/* ---- System calls ---- */

static atomic_int is_consuming;

static void stay_awake(const void *payload, size_t bytes)
{
    (void)payload, (void)bytes;
    for (atomic_store(&is_consuming, 1);;)
        pause();
}

/* Any call but the one that ends the child kills it. */
static void submit_without_system_calls(void)
{
    struct sock_filter code[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_exit_group, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS),
    };
    accc_queue_host_function(stay_awake, NULL, 0, 1);
    await_count(&is_consuming, 1);
    REQUIRE(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
    REQUIRE(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){COUNT(code), code}) == 0);
    for (long i = 0; i < PACKETS; i++)
        accc_queue_host_function(stay_awake, &i, sizeof i, 1);
    syscall(SYS_exit_group, 0);
}

TEST(submitting_to_a_consumer_that_is_awake_makes_no_system_call)
{
#if defined __SANITIZE_ADDRESS__ || defined __SANITIZE_THREAD__
    skip(); /* the sanitizers make calls of their own */
#endif
    assert_child_passes(submit_without_system_calls);
}

/* ---- Packets from an OpenCL kernel ---- */

static const uint64_t *words;

static void serve_words(void)
{
    packets_serve((struct packet_reader){&first_site, words, words + 3});
}

TEST(damaged_packets_are_not_believed)
{
    enum { TWO_WORDS = 16 << 8 };
    static const uint64_t packets[][3] = {
        {77},
        {PACKET_STDERR | 2 * TWO_WORDS, 1, 'a'},
        {PACKET_STDERR | TWO_WORDS, UINT64_MAX},
        {PACKET_STDERR | TWO_WORDS, 7, UINT64_MAX},
        {PACKET_STDERR | TWO_WORDS, 2, '%' | 'n' << 8},
        {PACKET_STDOUT | TWO_WORDS, 2, '%' | 's' << 8},
        {PACKET_CALL | TWO_WORDS, 1, 8},
    };
    for (size_t i = 0; i < COUNT(packets); i++) {
        words = packets[i];
        assert_child_fails(serve_words, "user.c:10: error: this construct's queue to the host has been written over");
    }
}

int main(void)
{
    setenv("ACC_NUM_CORES", "4", 1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_producers_functions_run_in_order_while_the_queue_moves),
        cmocka_unit_test(a_kernel_ends_after_all_that_it_posted),
        cmocka_unit_test(spawned_calls_run_once_each),
        cmocka_unit_test(a_child_serves_its_own_packets),
        cmocka_unit_test(submitting_to_a_consumer_that_is_awake_makes_no_system_call),
        cmocka_unit_test(damaged_packets_are_not_believed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
