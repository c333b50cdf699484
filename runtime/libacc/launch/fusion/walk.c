/* Runs a batch in two passes: first the positions between the cuts, then the gaps. Each pass is itself a kernel for the
 * pool, with one gang for each thread. To run a slice, it calls the program's kernel as the only gang of a loop with
 * narrower bounds. */
#include "runtime/libacc/launch/fusion/walk.h"

#include "runtime/libacc/base/memory.h"
#include "runtime/libacc/pool/kernels/cache.h"
#include "runtime/libacc/pool/kernels/kernel.h"
#include "runtime/libacc/pool/kernels/workspace.h"

#include <limits.h>
#include <stdalign.h>
#include <string.h>

/* A "stretch" is what one thread runs in one pass. Stretches are numbered from left to right: the even ones lie between
 * two cuts, and the odd ones are the gaps. */
struct pass {
    struct walk walk;
    unsigned parity;
    long highest_left; /* the largest skew.left of any launch */
    long end;          /* the position by which every launch has ended */
    /* For each launch with a reduction, and each stretch: one slot that counts the partial results, followed by room
     * for `most_slices` of them. */
    char *partials;
    size_t partial_stride, most_slices;
};

/* The position of a cut. The first and last threads border only one gap, and so lose fewer iterations to the second
 * pass. They get fewer positions, to even out the work. */
static long cut_position(const struct walk *walk, unsigned cut)
{
    long margin = walk->widest_gap / 4;
    return (walk->positions + 2 * margin) / walk->threads * cut +
           (walk->positions + 2 * margin) % walk->threads * cut / walk->threads - margin;
}

/* Where a stretch starts: at the left or right side of a cut. The two outermost edges lie beyond all iterations. */
struct edge {
    long position;
    bool is_right;
};

static struct edge edge_of(const struct walk *walk, unsigned stretch)
{
    if (stretch == 0 || stretch == 2 * walk->threads - 1)
        return (struct edge){stretch ? LONG_MAX / 2 : LONG_MIN / 2, false};
    return (struct edge){cut_position(walk, (stretch + 1) / 2), stretch % 2 == 0};
}

static long iteration_at(const struct held_launch *launch, struct edge edge)
{
    return most(0, least(launch->iterations, edge.position + (edge.is_right ? launch->skew.right : launch->skew.left)));
}

/* The positions that a stretch's walk must cover. */
static long first_position(const struct pass *pass, unsigned stretch)
{
    return most(edge_of(&pass->walk, stretch).position, -pass->highest_left);
}

static long end_position(const struct pass *pass, unsigned stretch)
{
    struct edge edge = edge_of(&pass->walk, stretch + 1);
    return least(edge.position + (edge.is_right ? pass->walk.widest_gap : 0), pass->end);
}

static char *partials_of(const struct pass *pass, size_t reduction, unsigned stretch)
{
    size_t stretches = 2 * (size_t)pass->walk.threads - 1;
    return pass->partials + (reduction * stretches + stretch) * (pass->most_slices + 1) * pass->partial_stride;
}

static void set_bound(char *arguments, const struct accc_parameter *parameter, long distance)
{
    if (parameter->bytes == sizeof(int))
        memcpy(arguments + parameter->offset, &(int){(int)distance}, sizeof(int));
    else
        memcpy(arguments + parameter->offset, &distance, sizeof distance);
}

static void run_slice(const struct held_launch *launch, long begin, long end, const struct accc_gang *gang)
{
    const struct accc_kernel *kernel = launch->kernel;
    const struct accc_fusion *fusion = launch->fusion;
    alignas(max_align_t) char arguments[MOST_ARGUMENT_BYTES];
    if (fusion) {
        memcpy(arguments, launch->arguments, kernel->argument_bytes);
        set_bound(arguments, &kernel->parameters[fusion->low], begin * fusion->step);
        set_bound(arguments, &kernel->parameters[fusion->high], (launch->iterations - end) * fusion->step);
    }
    cache_is_bypassed = launch->streams;
    kernel->run(fusion ? arguments : launch->arguments, gang);
    cache_is_bypassed = false;
}

static void run_stretch(const void *arguments, const struct accc_gang *own)
{
    const struct pass pass = *(const struct pass *)arguments;
    const struct held_launch *launches = pass.walk.launches;
    /* A gap goes to the thread on its left, which has just been working beside it. */
    unsigned stretch = 2 * (unsigned)own->index + pass.parity;
    struct edge from = edge_of(&pass.walk, stretch), to = edge_of(&pass.walk, stretch + 1);
    struct accc_gang gang = cpu_only_gang;
    gang.scratch = own->scratch;
    gang.sliced_bytes = pass.walk.bytes;
    long end = end_position(&pass, stretch);
    for (long position = first_position(&pass, stretch); position < end; position += pass.walk.step) {
        size_t reduction = 0;
        for (const struct held_launch *launch = launches; launch < launches + pass.walk.count; launch++) {
            long first = most(iteration_at(launch, from), position + launch->skew.left);
            long last = least(iteration_at(launch, to), position + pass.walk.step + launch->skew.left);
            char *partials = launch->partial_bytes ? partials_of(&pass, reduction++, stretch) : NULL;
            if (first >= last)
                continue;
            gang.partial = partials ? partials + ++*(size_t *)partials * pass.partial_stride : NULL;
            run_slice(launch, first, last, &gang);
        }
    }
}

static void run_pass(struct pool *part, struct pass *pass, unsigned parity)
{
    struct accc_kernel kernel = {
        .site = pass->walk.launches->kernel->site, .argument_bytes = sizeof *pass, .run = run_stretch};
    long gangs = pass->walk.threads - parity;
    struct accc_shape shape = {
        .gangs = {gangs}, .trips = {gangs, -1, -1}, .work = -1, .gang_bytes = pass->walk.scratch_bytes};
    pass->parity = parity;
    cpu_run_on_pool(part, &kernel, pass, &shape, NULL);
}

/* ---- Reductions ---- */

static struct workspace prepare_partials(struct pass *pass, size_t reductions)
{
    unsigned stretches = 2 * pass->walk.threads - 1;
    for (unsigned stretch = 0; stretch < stretches; stretch++) {
        long slices = (end_position(pass, stretch) - first_position(pass, stretch)) / pass->walk.step + 1;
        pass->most_slices = (size_t)most((long)pass->most_slices, slices);
    }
    struct workspace workspace = workspace_take(WORKSPACE_SLICES, reductions * stretches * (pass->most_slices + 1),
                                                pass->partial_stride, pass->walk.launches->kernel->site);
    pass->partials = workspace.memory;
    for (size_t reduction = 0; reduction < reductions; reduction++)
        for (unsigned stretch = 0; stretch < stretches; stretch++)
            *(size_t *)partials_of(pass, reduction, stretch) = 0;
    return workspace;
}

/* Packs the slices' partial results together, in the order of their iterations, and has the kernel combine them. */
static void finish_reduction(const struct pass *pass, size_t reduction, const struct held_launch *launch)
{
    char *all = partials_of(pass, reduction, 0);
    size_t total = 0;
    for (unsigned stretch = 0; stretch < 2 * pass->walk.threads - 1; stretch++) {
        const char *own = partials_of(pass, reduction, stretch);
        size_t count = *(const size_t *)own;
        memmove(all + total * pass->partial_stride, own + pass->partial_stride, count * pass->partial_stride);
        total += count;
    }
    launch->kernel->finish(launch->arguments, all, total, pass->partial_stride);
}

void walk_run(struct pool *part, const struct walk *walk)
{
    const struct held_launch *end = walk->launches + walk->count;
    struct pass pass = {*walk, .highest_left = LONG_MIN, .end = LONG_MIN, .partial_stride = CACHE_LINE};
    size_t reductions = 0;
    for (const struct held_launch *launch = walk->launches; launch < end; launch++) {
        pass.highest_left = most(pass.highest_left, launch->skew.left);
        pass.end = most(pass.end, launch->iterations - launch->skew.left);
        pass.partial_stride =
            (size_t)most((long)pass.partial_stride, (long)memory_round_up(launch->partial_bytes, CACHE_LINE));
        reductions += launch->partial_bytes != 0;
    }
    struct workspace partials = reductions ? prepare_partials(&pass, reductions) : (struct workspace){0};
    run_pass(part, &pass, 0);
    if (walk->widest_gap > 0 && walk->threads > 1)
        run_pass(part, &pass, 1);
    size_t reduction = 0;
    for (const struct held_launch *launch = walk->launches; reduction < reductions; launch++)
        if (launch->partial_bytes)
            finish_reduction(&pass, reduction++, launch);
    workspace_give_back(WORKSPACE_SLICES, partials);
}
