/* The cost model of affine tiling. It tiles four kinds of nest, and leaves all others to the later steps:
 *
 * - a nest that holds a matrix product, along the product's rows and columns;
 * - a sequential loop down the columns of a matrix, so that each thread walks along its own part of every row;
 * - a stencil in a time loop, in diamond tiles;
 * - a nest with no parallel loop, in wavefronts. */
#include "lowering/affine/tiling.h"

enum {
    SHORT_PRODUCT = 32, /* a loop that is known to be shorter does not pay for packing */
    SHORT_SWEEP = 64,
    FEW_STEPS = 4,
    MOST_DIMENSIONS = 3,
    PACKED_ROWS = 264,
    PACKED_COLUMNS = 256,
    DEEPEST_PACKING = 256,
    WAVEFRONT_ROWS = 4 /* rows in a block; a wavefront's tiles are small squares, which whole blocks should fill */
};

static const struct cut batch_cut = {1, 1, 1, 1};
/* A part of a row is long enough for the processor to prefetch along it, and short enough to stay in the L1 cache. */
static const struct cut sweep_cut = {.unit = 16, .least = 32, .most = 2048, .share = 1};
static const struct cut wavefront_cut = {.unit = 32, .least = 64, .most = 256, .parts = 32};

/* For tests: a number below `count`, taken from the bits of the request's `trial`. */
static int draw(const struct tiling *tiling, int which, int count)
{
    return (int)((tiling->request->trial >> (8 + 4 * which)) % (unsigned)count);
}

static bool is_shorter_than(const struct affine_loop *loop, int64_t trips)
{
    return loop->trips >= 0 && loop->trips < trips;
}

static int count_strides(struct tiling *tiling, const struct affine_loop *loop, enum stride stride)
{
    int count = 0;
    FOR_EACH (access, tiling->main->accesses)
        count += affine_stride(tiling->nest, access, loop) == stride;
    return count;
}

/* A block takes three quarters of the vector registers. The packed column operands of one block fill most of the L1
 * cache. */
static void size_blocks(const struct tiling *tiling, struct product *product)
{
    enum { FEWEST_LANES = 8 };
    struct hardware hardware = hardware_of(tiling->request->plan->options, DEVICE_CPU);
    int lanes = hardware.vector_bytes / (int)product->accumulator->type->size, bytes = 0;
    bool is_wide = hardware.vector_registers > 16;
    product->columns = lanes * (is_wide ? 4 : 2) < FEWEST_LANES ? FEWEST_LANES : lanes * (is_wide ? 4 : 2);
    product->rows = hardware.vector_registers * 3 / 4 / (product->columns / lanes);
    FOR_EACH (operand, product->operands)
        bytes += operand.is_of_column ? (int)operand.value->type->size * product->columns : 0;
    product->packed_depth = DEEPEST_PACKING;
    while (product->packed_depth * bytes > (is_wide ? 32 << 10 : 16 << 10))
        product->packed_depth /= 2;
    product->packed_rows = PACKED_ROWS;
    product->packed_strips = (PACKED_COLUMNS + product->columns - 1) / product->columns;
    if (!tiling->request->trial)
        return;
    product->rows = 1 + draw(tiling, 0, 3);
    product->columns = 2 << draw(tiling, 1, 3);
    product->packed_depth = 1 + draw(tiling, 2, 7);
    product->packed_rows = product->rows * (1 + draw(tiling, 3, 3));
    product->packed_strips = 1 + draw(tiling, 3, 2);
}

static void find_products(struct tiling *tiling)
{
    const struct compile_options *options = tiling->request->plan->options;
    /* Edge blocks compute unused results, which could raise floating-point exceptions. And a block stays in registers
     * only if the code has explicit vector types. */
    if (options->observes_fenv || !hardware_of(options, DEVICE_CPU).has_vector_types)
        return;
    FOR_EACH (statement, tiling->nest->statements) {
        struct product *product = product_of(tiling, statement);
        bool pays = product && !product->row->slides && !product->column->slides && !product->depth->slides &&
                    !is_shorter_than(product->row, SHORT_PRODUCT) && !is_shorter_than(product->column, SHORT_PRODUCT) &&
                    !is_shorter_than(product->depth, SHORT_PRODUCT);
        if (product && (pays || tiling->request->trial)) {
            size_blocks(tiling, product);
            LIST_PUSH(tiling->arena, tiling->products, product);
        }
    }
}

/* The main statement's loop that best walks along rows, meaning with a unit stride; null if none does. */
static const struct affine_loop *row_loop(struct tiling *tiling)
{
    const struct affine_loop *best = NULL;
    int best_score = 0;
    FOR_EACH (loop, tiling->main->loops) {
        int score = count_strides(tiling, loop, STRIDE_UNIT) - 2 * count_strides(tiling, loop, STRIDE_OTHER);
        if (score > 0 && score >= best_score && !loop->slides && !is_shorter_than(loop, SHORT_SWEEP)) {
            best = loop;
            best_score = score;
        }
    }
    return best;
}

/* Whether the innermost loop walks along rows, and also reads one fixed element of an array that the nest changes. */
static bool reads_fixed_element(struct tiling *tiling)
{
    const struct affine_loop *loop = tiling->main->loops.items[tiling->main->loops.count - 1];
    bool is_found = false;
    FOR_EACH (access, tiling->main->accesses) {
        enum stride stride = affine_stride(tiling->nest, access, loop);
        if (stride == STRIDE_OTHER || (stride == STRIDE_NONE && access->is_write))
            return false;
        is_found |= stride == STRIDE_NONE && affine_nest_writes(tiling->nest, access->address.base);
    }
    return is_found && !is_shorter_than(loop, SHORT_SWEEP);
}

bool cutting_is_promising(struct tiling *tiling)
{
    const struct affine_statement *main = tiling->main;
    if (tiling->request->root == ROOT_INNERMOST)
        return reads_fixed_element(tiling);
    FOR_EACH (statement, tiling->nest->statements)
        FOR_EACH (access, statement->accesses)
            if (access->is_write && statement->loops.count == main->loops.count && main->loops.count > 1 &&
                affine_stride(tiling->nest, access, main->loops.items[0]) != STRIDE_NONE)
                return true;
    return false;
}

bool tiling_is_promising(struct tiling *tiling)
{
    find_products(tiling);
    for (size_t i = tiling->products.count; i-- > 0;)
        if (tiling->products.items[i]->statement->loops.count == tiling->main->loops.count)
            tiling->main = tiling->products.items[i]->statement;
    if (tiling->products.count || tiling->request->trial)
        return true;
    return tiling->request->root == ROOT_SEQUENTIAL && tiling->main->loops.count > 1 && row_loop(tiling);
}

static bool add_axis(struct tiling *tiling, const struct affine_loop *loop, bool must_be_parallel, struct cut cut)
{
    struct axis axis;
    if (!axis_along(tiling, loop, must_be_parallel, &axis))
        return false;
    axis.cut = cut;
    LIST_PUSH(tiling->arena, tiling->axes, axis);
    return true;
}

static size_t count_parallel_axes(const struct tiling *tiling)
{
    size_t count = 0;
    FOR_EACH (axis, tiling->axes)
        count += axis.is_parallel;
    return count;
}

/* Whether any tiles can run at the same time. That needs a parallel axis, or at least two ordered axes for
 * wavefronts. */
static bool has_parallel_tiles(const struct tiling *tiling)
{
    return count_parallel_axes(tiling) || (tiling->request->root == ROOT_SEQUENTIAL && tiling->axes.count > 1);
}

/* Small tiles put many tiles in each wavefront, and leave little of a product outside its bulk. */
static void cut_for_wavefronts(struct tiling *tiling)
{
    struct cut cut = wavefront_cut;
    FOR_EACH (product, tiling->products) {
        cut.least = product->columns > cut.unit ? product->columns : cut.unit;
        if (product->rows > WAVEFRONT_ROWS && !tiling->request->trial)
            product->rows = WAVEFRONT_ROWS;
    }
    for (size_t i = 0; i < tiling->axes.count; i++)
        tiling->axes.items[i].cut = cut;
}

/* With larger tiles, each operand is packed fewer times. Several tiles for each thread balance the load in a triangular
 * nest. */
static bool tile_product(struct tiling *tiling, const struct product *product)
{
    enum { ROW_PARTS = 8, SHARE = 4, LONE_SHARE = 2 };
    FOR_EACH (loop, tiling->main->loops)
        if (!is_of_product(product, loop) && !add_axis(tiling, loop, true, batch_cut))
            return false;
    size_t batches = tiling->axes.count;
    struct cut rows = {product->rows, 4 * product->rows, PACKED_ROWS, ROW_PARTS, 1};
    struct cut columns = {product->columns, 2 * product->columns, PACKED_COLUMNS, .share = SHARE};
    add_axis(tiling, product->row, false, rows);
    add_axis(tiling, product->column, false, columns);
    for (size_t i = batches; i < tiling->axes.count; i++) {
        struct axis *axis = &tiling->axes.items[i];
        if (!axis->is_parallel)
            axis->cut.most = axis->cut.least; /* a tile's work on its own results is slow, and grows with its length */
        else if (count_parallel_axes(tiling) == batches + 1)
            axis->cut = (struct cut){axis->cut.unit, axis->cut.least, axis->cut.most, .share = LONE_SHARE};
    }
    if (!count_parallel_axes(tiling))
        cut_for_wavefronts(tiling);
    if (!has_parallel_tiles(tiling))
        return false;
    FOR_EACH (loop, tiling->main->loops)
        if (is_of_product(product, loop) && !tiling->request->trial)
            LIST_PUSH(tiling->arena, tiling->measured, loop);
    tiling->fewest_trips = SHORT_PRODUCT;
    return true;
}

/* Each thread keeps its own part of the rows through all the sweeps, so one launch replaces a launch for each row. */
static bool tile_sweeps(struct tiling *tiling)
{
    const struct affine_loop *along = row_loop(tiling);
    struct axis axis;
    if (!along || !axis_along(tiling, along, true, &axis))
        return false;
    FOR_EACH (loop, tiling->main->loops) {
        if (!loop->depth || loop->depth >= along->depth || loop->slides || add_axis(tiling, loop, true, batch_cut))
            continue;
        /* In the nest as written, threads can share this loop too. The rows alone may be too short to keep them
         * busy. */
        if (!loop_carries(tiling->nest, loop, tiling->nest->dependences)) {
            tiling->axes.count = 0;
            return false;
        }
    }
    axis.cut = sweep_cut;
    LIST_PUSH(tiling->arena, tiling->axes, axis);
    return true;
}

/* The number of points in one row of a stencil's tile. It is sized by the arrays that have as many dimensions as the
 * main statement's. */
static int row_length(struct tiling *tiling)
{
    enum { ROW_BYTES = 12 << 10, LONGEST_ROW = 1024 };
    LIST(const struct base *) arrays = {0};
    int64_t bytes = 0, size = 0;
    FOR_EACH (access, tiling->nest->model.accesses) {
        size_t loops = (size_t)__builtin_popcountll(poly_traits(access->address.offset).loops);
        if (loops < tiling->main->stored.count || LIST_HAS(arrays, access->address.base) ||
            !poly_is_constant(access->size, &size))
            continue;
        LIST_PUSH(tiling->nest->algebra.arena, arrays, access->address.base);
        bytes += size;
    }
    int length = LONGEST_ROW;
    while (length > SHORT_SWEEP && length * bytes > ROW_BYTES)
        length /= 2;
    return length;
}

/* A diamond over one dimension of space is sized to stay in the L1 cache. Diamonds over more dimensions stay in the L2
 * cache, with a few of their rows in L1. A wavefront should cover at least two time steps. */
static void cut_for_diamonds(struct tiling *tiling)
{
    enum { MOST_ROWS = 64, MOST_PLANES = 24, ROWS_OF_PLANE = 16 };
    struct axis *axes = tiling->axes.items;
    size_t last = tiling->axes.count - 1;
    int row = row_length(tiling), slopes = axis_slope(&axes[0]) + axis_slope(&axes[1]);
    axes[0].cut = last == 1 ? (struct cut){1, row / 2, 4 * row}
                            : (struct cut){1, 2 * slopes, last == 2 ? MOST_ROWS : MOST_PLANES};
    for (size_t i = 2; i <= last; i++)
        axes[i].cut = i == last ? (struct cut){1, row, row, 1} : (struct cut){1, ROWS_OF_PLANE, ROWS_OF_PLANE, 1};
}

static bool add_axis_in_time(struct tiling *tiling, size_t from_last, int way)
{
    struct axis axis;
    if (!axis_in_time(tiling, from_last, way, &axis))
        return false;
    LIST_PUSH(tiling->arena, tiling->axes, axis);
    return true;
}

/* Tiles a stencil in time. Every time step stores the same elements again, so a tile can take its part of the arrays
 * through several steps. The diamonds lie along the outermost dimension, and the other dimensions are only skewed. */
static bool tile_time(struct tiling *tiling)
{
    const struct affine_statement *main = tiling->main;
    size_t dimensions = main->stored.count;
    if (tiling->nest->scalars.count || main->loops.count < 2 || !dimensions || dimensions > MOST_DIMENSIONS ||
        is_shorter_than(main->loops.items[0], FEW_STEPS))
        return false;
    bool is_legal = add_axis_in_time(tiling, dimensions - 1, 1) && add_axis_in_time(tiling, dimensions - 1, -1);
    for (size_t from_last = dimensions - 1; is_legal && from_last-- > 0;)
        is_legal = add_axis_in_time(tiling, from_last, 1) || tiling->request->trial;
    if (!is_legal) {
        tiling->axes.count = 0;
        return false;
    }
    cut_for_diamonds(tiling);
    tiling->products.count = 0;
    tiling->has_diamonds = true;
    return true;
}

static bool tile_recurrence(struct tiling *tiling)
{
    struct affine_nest *nest = tiling->nest;
    struct affine_loop *inner = tiling->main->loops.items[tiling->main->loops.count - 1];
    /* As written, a loop that accumulates in one element is likely to be a reduction with SIMD lanes. */
    FOR_EACH (access, tiling->main->accesses)
        if (access->is_write && affine_stride(nest, access, inner) == STRIDE_NONE)
            return false;
    FOR_EACH (loop, tiling->main->loops)
        if (loop->slides || (loop->depth && is_shorter_than(loop, 4 * (int64_t)wavefront_cut.least)) ||
            !loop_carries(nest, loop, nest->dependences))
            return false;
    add_skewed_axes(tiling);
    cut_for_wavefronts(tiling);
    LIST_PUSH(tiling->arena, tiling->measured, inner);
    tiling->fewest_trips = wavefront_cut.least;
    /* Running along diagonals loses unit stride. That pays for a floating-point recurrence, but not for the short
     * latency of an integer one. */
    FOR_EACH (access, tiling->main->accesses)
        tiling->may_skew |= access->is_write && !type_is_integer(access->lvalue->type);
    return has_parallel_tiles(tiling);
}

static bool tile_for_trial(struct tiling *tiling)
{
    tiling->may_skew = draw(tiling, 13, 4);
    if (tiling->request->root == ROOT_SEQUENTIAL && draw(tiling, 12, 4) && tile_time(tiling))
        return true;
    FOR_EACH (loop, tiling->main->loops)
        if (tiling->axes.count < 2 && draw(tiling, 4 + loop->depth, 4))
            add_axis(tiling, loop, false, sweep_cut);
    if (has_parallel_tiles(tiling))
        return true;
    tiling->axes.count = 0;
    if (tiling->request->root == ROOT_PARALLEL)
        return add_axis(tiling, tiling->main->loops.items[0], true, sweep_cut);
    add_skewed_axes(tiling);
    cut_for_wavefronts(tiling);
    return has_parallel_tiles(tiling);
}

static bool choose_axes(struct tiling *tiling)
{
    FOR_EACH (product, tiling->products)
        if (product->statement == tiling->main && tile_product(tiling, product))
            return true;
    tiling->axes.count = 0;
    if (tiling->request->trial)
        return tile_for_trial(tiling);
    tiling->products.count = 0;
    return tiling->request->root == ROOT_SEQUENTIAL &&
           (tile_sweeps(tiling) || tile_time(tiling) || tile_recurrence(tiling));
}

const char *tiling_choose_axes(struct tiling *tiling)
{
    if (!choose_axes(tiling))
        return "its dependences allow no tiles that run together";
    if (tiling->nest->scalars.count && tiling->axes.count > 2 && !count_parallel_axes(tiling))
        return "its scalars would need too much memory";
    for (size_t i = 0; i < tiling->axes.count && tiling->request->trial; i++) {
        int size = 2 + draw(tiling, 9 + (int)i, 9);
        if (tiling->has_diamonds && !i)
            tiling->axes.items[i].cut = (struct cut){1, 1, size};
        else if (tiling->axes.items[i].cut.most > 1)
            tiling->axes.items[i].cut = (struct cut){1, 1 + size / 2, size, 3, size % 2};
    }
    return NULL;
}
