/* Each launch is serialised as 64-bit words that describe it completely, and a batch is the words of its launches.
 * Those words are the key of a hash table, so a graph is replayed only for exactly the same kernels, shapes and
 * arguments.
 *
 * A loop's launches must fall into the same batches on every iteration, wherever the run began. So a batch does not end
 * after a fixed number of launches, but after a launch whose hash is a multiple of USUAL_BATCH. */
#include "runtime/libacc/drivers/opencl/backends/cuda/graphs.h"

#include "runtime/libacc/base/environment.h"
#include "runtime/libacc/base/hash.h"
#include "runtime/libacc/base/memory.h"
#include "runtime/libacc/drivers/opencl/backends/cuda/loader.h"

#include <stdlib.h>

enum {
    PROMPT_LAUNCHES = 2, /* the first launches of a run are issued at once, to keep the device busy */
    SHORTEST_GRAPH = 4,
    SHORTEST_BATCH = 16, /* unless the run ends */
    USUAL_BATCH = 32,
    LONGEST_BATCH = 96,
    SIGHTINGS = 3, /* a batch becomes a graph when seen this often; that costs as much as 1 or 2 issues */
    MOST_KEPT_BYTES = 16 << 20,
};

/* The start of a serialised launch. Each argument follows, as its length in words and then its value. */
struct held_launch {
    void *function;
    uint64_t serial; /* identifies the kernel, as a later module may reuse the function's address */
    unsigned grid[3], block[3];
    uint64_t argument_count;
};

struct batch {
    UT_hash_handle hh; /* uthash's name */
    uint64_t sightings;
    void *graph; /* the executable one, or null */
    uint64_t words[];
};

struct graphs {
    bool is_on;
    size_t run_length;
    uint64_t *words, hash;
    size_t word_count, word_capacity, launch_count;
    void **arguments; /* of the launch that was unpacked last */
    size_t argument_capacity;
    struct batch *table;
    size_t kept_bytes;
};

struct graphs *graphs_create(void)
{
    struct graphs *graphs = memory_allocate(1, sizeof *graphs);
    long wanted = 1;
    environment_number("ACC_CUDA_GRAPHS", 0, 1, &wanted);
    graphs->is_on = wanted;
    return graphs;
}

/* It is safe to destroy a graph that is still running: CUDA frees it when it ends. */
static void forget_batches(struct graphs *graphs)
{
    struct batch *batch = graphs->table;
    HASH_CLEAR(hh, graphs->table);
    for (struct batch *next; batch; batch = next) {
        next = batch->hh.next;
        if (batch->graph)
            cuda.GraphExecDestroy(batch->graph);
        free(batch);
    }
    graphs->kept_bytes = 0;
}

void graphs_destroy(struct graphs *graphs)
{
    forget_batches(graphs);
    free(graphs->words);
    free(graphs->arguments);
    free(graphs);
}

/* ---- Launches as words ---- */

static void add_bytes(struct graphs *graphs, const void *data, size_t bytes)
{
    size_t count = memory_round_up(bytes, sizeof(uint64_t)) / sizeof(uint64_t);
    while (graphs->word_count + count > graphs->word_capacity)
        graphs->words = memory_grow(graphs->words, graphs->word_capacity, &graphs->word_capacity, sizeof(uint64_t));
    if (count > 0)
        graphs->words[graphs->word_count + count - 1] = 0;
    memcpy(graphs->words + graphs->word_count, data, bytes);
    graphs->word_count += count;
}

static uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * UINT64_C(0x9E3779B97F4A7C15);
    return hash ^ hash >> 32;
}

/* Appends a launch to the batch's words, and returns the launch's hash. */
static uint64_t pack(struct graphs *graphs, const struct kernel_object *kernel, struct work_range range)
{
    size_t start = graphs->word_count;
    struct held_launch launch = {kernel->handle, kernel->serial, {1, 1, 1}, {1, 1, 1}, kernel->argument_count};
    for (unsigned d = 0; d < range.rank; d++) {
        launch.grid[d] = (unsigned)range.groups[d];
        launch.block[d] = (unsigned)range.lanes[d];
    }
    add_bytes(graphs, &launch, sizeof launch);
    for (unsigned i = 0; i < kernel->argument_count; i++) {
        const struct kernel_argument *argument = &kernel->arguments[i];
        /* For a buffer only the address is needed, and that is the first field of its struct. */
        size_t bytes = argument->is_buffer ? sizeof(uintptr_t) : argument->bytes;
        uint64_t count = memory_round_up(bytes, sizeof count) / sizeof count;
        add_bytes(graphs, &count, sizeof count);
        add_bytes(graphs, argument->value, bytes);
    }
    uint64_t hash = 0;
    for (size_t i = start; i < graphs->word_count; i++)
        hash = mix(hash, graphs->words[i]);
    return hash;
}

/* Reads the launch at *position, and advances *position past it. The result is valid until the next call. */
static struct cuda_kernel_node unpack(struct graphs *graphs, size_t *position)
{
    struct held_launch launch;
    memcpy(&launch, graphs->words + *position, sizeof launch);
    *position += sizeof launch / sizeof(uint64_t);
    for (size_t i = 0; i < launch.argument_count; i++) {
        graphs->arguments = memory_grow(graphs->arguments, i, &graphs->argument_capacity, sizeof(void *));
        graphs->arguments[i] = graphs->words + *position + 1;
        *position += 1 + graphs->words[*position];
    }
    struct cuda_kernel_node node = {.function = launch.function, .arguments = graphs->arguments};
    memcpy(node.grid, launch.grid, sizeof node.grid);
    memcpy(node.block, launch.block, sizeof node.block);
    return node;
}

/* ---- Issuing a batch ---- */

static int issue_singly(struct graphs *graphs, void *queue)
{
    int status = CUDA_SUCCESS;
    for (size_t position = 0; position < graphs->word_count && status == CUDA_SUCCESS;) {
        struct cuda_kernel_node node = unpack(graphs, &position);
        status = cuda.LaunchKernel(node.function, node.grid[0], node.grid[1], node.grid[2], node.block[0],
                                   node.block[1], node.block[2], 0, queue, node.arguments, NULL);
    }
    return status;
}

/* Returns null if CUDA cannot make the graph. The launches are then issued one by one, which reports any error in
 * them. */
static void *make_graph(struct graphs *graphs)
{
    void *graph = NULL, *last = NULL, *executable = NULL;
    int status = cuda.GraphCreate(&graph, 0);
    for (size_t position = 0; position < graphs->word_count && status == CUDA_SUCCESS;) {
        struct cuda_kernel_node node = unpack(graphs, &position);
        void *before = last;
        status = cuda.GraphAddKernelNode(&last, graph, before ? &before : NULL, before ? 1 : 0, &node);
    }
    if (status == CUDA_SUCCESS)
        status = cuda.GraphInstantiateWithFlags(&executable, graph, 0);
    if (graph)
        cuda.GraphDestroy(graph);
    return status == CUDA_SUCCESS ? executable : NULL;
}

static void *find_graph(struct graphs *graphs)
{
    unsigned bytes = (unsigned)(graphs->word_count * sizeof(uint64_t)), hash = (unsigned)graphs->hash;
    struct batch *batch;
    HASH_FIND_BYHASHVALUE(hh, graphs->table, graphs->words, bytes, hash, batch);
    if (!batch) {
        if (graphs->kept_bytes > MOST_KEPT_BYTES)
            forget_batches(graphs);
        batch = memory_allocate(1, sizeof *batch + bytes);
        memcpy(batch->words, graphs->words, bytes);
        HASH_ADD_KEYPTR_BYHASHVALUE(hh, graphs->table, batch->words, bytes, hash, batch);
        graphs->kept_bytes += bytes;
    }
    if (++batch->sightings == SIGHTINGS)
        batch->graph = make_graph(graphs);
    return batch->graph;
}

static int issue_batch(struct graphs *graphs, void *queue)
{
    void *graph = graphs->launch_count >= SHORTEST_GRAPH ? find_graph(graphs) : NULL;
    int status = graph ? cuda.GraphLaunch(graph, queue) : issue_singly(graphs, queue);
    graphs->word_count = graphs->launch_count = graphs->hash = 0;
    return status;
}

int graphs_launch(struct graphs *graphs, void *queue, const struct kernel_object *kernel, struct work_range range)
{
    uint64_t hash = pack(graphs, kernel, range);
    graphs->hash = mix(graphs->hash, hash);
    size_t count = ++graphs->launch_count;
    graphs->run_length++;
    bool is_held = graphs->is_on && graphs->run_length > PROMPT_LAUNCHES && count < LONGEST_BATCH &&
                   (count < SHORTEST_BATCH || hash % USUAL_BATCH != 0);
    return is_held ? CUDA_SUCCESS : issue_batch(graphs, queue);
}

int graphs_issue(struct graphs *graphs, void *queue)
{
    graphs->run_length = 0;
    return issue_batch(graphs, queue);
}
