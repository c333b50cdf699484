/* Generates the code for a product's bulk (see tiling.h), in the manner of Goto and van de Geijn's matrix
 * multiplication. The depth is the loop over which each accumulator is updated, `k` in `c[i][j] += a[i][k] * b[k][j]`.
 *
 *     for each run of rows, and each run of the depth
 *         pack the row operands, which then stay in the L2 cache
 *         for each panel of columns
 *             pack the column operands, strip by strip
 *             for each strip, which is as wide as a block and stays in the L1 cache
 *                 for each block's worth of rows
 *                     load the accumulators into registers, update them at each depth, and store them
 *
 * A block is one parallel loop over its columns, with a variable for each row, which the vectoriser turns into
 * registers. Packed operands are padded with zeros, so every block is computed whole. A block at an edge, or partly
 * outside the bulk's mask, loads and stores only the accumulators that exist. */
#include "lowering/affine/tiling.h"

enum { CACHE_LINE = 64 };

/* Consecutive coordinates of one loop. */
struct run {
    struct variable *first, *count;
    struct variable *number; /* its number among the runs that a longer one is cut into */
};

struct blocker {
    struct tiling *tiling;
    struct arena *arena;
    const struct product *product;
    struct run whole[MOST_NEST_DEPTH]; /* the bounding box of the bulk, for each loop */
    struct run rows, panel, depths;    /* the runs whose operands are packed at present */
    struct run columns;                /* the current strip of the panel */
    struct variable *block_row;        /* the current block's first row, among the packed rows */
    variable_list packed;              /* an array for each operand */
    struct expr *mask;                 /* the test of the bulk's mask, on the next two variables; or null */
    struct variable *masked_row, *masked_column;
};

static struct expr *integer(const struct blocker *blocker, int value)
{
    return build_integer(blocker->arena, &type_int, value);
}

static struct expr *named(const struct blocker *blocker, struct variable *variable)
{
    return build_variable(blocker->arena, variable);
}

static struct expr *plus(const struct blocker *blocker, struct variable *variable, struct expr *offset)
{
    return build_binary(blocker->arena, OPERATOR_ADD, named(blocker, variable), offset);
}

static struct expr *element(const struct blocker *blocker, struct variable *array, struct expr *row,
                            struct expr *column)
{
    return build_index(blocker->arena, build_index(blocker->arena, named(blocker, array), row), column);
}

static void assign(const struct blocker *blocker, struct stmt *block, struct expr *target, struct expr *value)
{
    LIST_PUSH(blocker->arena, block->children,
              build_evaluate(blocker->arena, build_assign(blocker->arena, target, value)));
}

static struct variable *declare_matrix(const struct blocker *blocker, struct stmt *block, const char *name,
                                       const struct type *element_type, int rows, int columns)
{
    struct arena *arena = blocker->arena;
    struct variable *matrix =
        declare_in(arena, block, name, type_array_of(arena, type_array_of(arena, element_type, columns), rows), NULL);
    matrix->alignment = CACHE_LINE;
    return matrix;
}

/* Appends a parallel loop over a block's columns, and returns its body. */
static struct stmt *lanes_in(const struct blocker *blocker, struct stmt *block, struct variable **lane)
{
    struct stmt *loop = loop_in(blocker->arena, block, "column", integer(blocker, blocker->product->columns), lane);
    loop->loop->is_parallel = true;
    return loop->body;
}

/* A copy of an expression from the product's statement, for the instance at these offsets into the packed runs. An
 * offset that the expression does not use may be null. */
static struct expr *instance_of(const struct blocker *blocker, const struct expr *part, struct expr *row,
                                struct expr *column, struct expr *depth)
{
    const struct product *product = blocker->product;
    struct expr *coordinates[MOST_NEST_DEPTH];
    FOR_EACH (loop, product->statement->loops)
        coordinates[loop->depth] = loop == product->row && row         ? plus(blocker, blocker->rows.first, row)
                                   : loop == product->column && column ? plus(blocker, blocker->columns.first, column)
                                   : loop == product->depth && depth
                                       ? plus(blocker, blocker->depths.first, depth)
                                       : named(blocker, blocker->whole[loop->depth].first);
    struct stmt *code = build_evaluate(blocker->arena, clone_expr(blocker->arena, part));
    use_cells(blocker->tiling, product->statement, code);
    place_instance(blocker->arena, product->statement, code, coordinates);
    return code->value;
}

/* ---- Packing ---- */

/* Whether the operands of one side (rows or columns) are contiguous in memory along the depth, and not along that
 * side's own loop. */
static bool lies_along_depth(const struct blocker *blocker, const struct affine_loop *side)
{
    struct affine_nest *nest = blocker->tiling->nest;
    int votes = 0;
    FOR_EACH (access, blocker->product->statement->accesses) {
        enum stride across = affine_stride(nest, access, side),
                    down = affine_stride(nest, access, blocker->product->depth);
        if (across != STRIDE_NONE && down != STRIDE_NONE)
            votes += (down == STRIDE_UNIT) - (across == STRIDE_UNIT);
    }
    return votes > 0;
}

/* Appends loops over the packed depths and over `count` rows or columns, and returns the inner one. */
static struct stmt *packing_loops(const struct blocker *blocker, struct stmt *block, struct expr *count,
                                  bool is_depth_inner, struct variable **across, struct variable **down)
{
    struct arena *arena = blocker->arena;
    struct expr *depths = named(blocker, blocker->depths.count);
    return is_depth_inner ? loop_in(arena, loop_in(arena, block, "across", count, across)->body, "down", depths, down)
                          : loop_in(arena, loop_in(arena, block, "down", depths, down)->body, "across", count, across);
}

static struct expr *packed_column(const struct blocker *blocker, size_t operand, struct variable *strip,
                                  struct variable *down, struct variable *lane)
{
    return build_index(blocker->arena,
                       element(blocker, blocker->packed.items[operand], named(blocker, strip), named(blocker, down)),
                       named(blocker, lane));
}

static void pack_rows(const struct blocker *blocker, struct stmt *block)
{
    struct arena *arena = blocker->arena;
    const struct product *product = blocker->product;
    struct variable *count = blocker->rows.count, *across = NULL, *down = NULL, *extra = NULL, *extra_down = NULL;
    bool is_depth_inner = lies_along_depth(blocker, product->row);
    struct stmt *copies = packing_loops(blocker, block, named(blocker, count), is_depth_inner, &across, &down);
    /* SIMD lanes pay only if the stores are contiguous too. */
    copies->loop->is_parallel = is_depth_inner;
    struct expr *padded = build_binary(arena, OPERATOR_MULTIPLY,
                                       quotient_up(arena, named(blocker, count), integer(blocker, product->rows)),
                                       integer(blocker, product->rows));
    struct stmt *zeros =
        packing_loops(blocker, block, build_binary(arena, OPERATOR_SUBTRACT, padded, named(blocker, count)), true,
                      &extra, &extra_down);
    FOR_EACH (operand, product->operands) {
        if (operand.is_of_column)
            continue;
        struct variable *array = blocker->packed.items[operand_at];
        assign(blocker, copies->body, element(blocker, array, named(blocker, across), named(blocker, down)),
               instance_of(blocker, operand.value, named(blocker, across), NULL, named(blocker, down)));
        assign(blocker, zeros->body,
               element(blocker, array, plus(blocker, count, named(blocker, extra)), named(blocker, extra_down)),
               integer(blocker, 0));
    }
}

/* Appends code that packs one element of each column operand. If `exists` is not null, the element is 0 where that
 * fails. */
static void pack_column(struct blocker blocker, struct stmt *block, struct variable *strip, struct variable *down,
                        struct variable *lane, const struct expr *exists)
{
    struct arena *arena = blocker.arena;
    blocker.columns = blocker.panel;
    FOR_EACH (operand, blocker.product->operands) {
        if (!operand.is_of_column)
            continue;
        struct expr *column =
            plus(&blocker, lane, variable_with(arena, strip, OPERATOR_MULTIPLY, blocker.product->columns));
        struct expr *value = instance_of(&blocker, operand.value, NULL, column, named(&blocker, down));
        assign(&blocker, block, packed_column(&blocker, operand_at, strip, down, lane),
               exists ? build_conditional(arena, clone_expr(arena, exists), value, integer(&blocker, 0)) : value);
    }
}

/* Packs the column operands. Whole strips are packed in the order in which the operands lie in memory, and a last
 * partial strip is padded. */
static void pack_panel(const struct blocker *blocker, struct stmt *block)
{
    struct arena *arena = blocker->arena;
    int width = blocker->product->columns;
    struct variable *count = blocker->panel.count, *strip = NULL, *down = NULL, *lane = NULL;
    struct variable *strips =
        declare_in(arena, block, "strips", &type_int, variable_with(arena, count, OPERATOR_DIVIDE, width));
    struct stmt *body = NULL;
    if (lies_along_depth(blocker, blocker->product->column)) {
        body = loop_in(arena, block, "strip", named(blocker, strips), &strip)->body;
        body = packing_loops(blocker, body, integer(blocker, width), true, &lane, &down)->body;
    } else {
        body = packing_loops(blocker, block, named(blocker, strips), false, &strip, &down)->body;
        body = lanes_in(blocker, body, &lane);
    }
    pack_column(*blocker, body, strip, down, lane, NULL);
    struct variable *rest =
        declare_in(arena, block, "rest", &type_int, variable_with(arena, count, OPERATOR_REMAINDER, width));
    struct stmt *last = build_block(arena);
    body = packing_loops(blocker, last, integer(blocker, width), false, &lane, &down)->body;
    pack_column(*blocker, body, strips, down, lane, variables_with(arena, lane, OPERATOR_LESS, rest));
    LIST_PUSH(arena, block->children, build_if(arena, named(blocker, rest), last, NULL));
}

/* ---- One block ---- */

/* `row` and `column` count from the block's corner. */
static struct expr *is_in_mask(const struct blocker *blocker, struct expr *row, struct expr *column)
{
    struct arena *arena = blocker->arena;
    if (!blocker->mask)
        return integer(blocker, 1);
    struct expr *test = clone_expr(arena, blocker->mask);
    substitute_in_expr(arena, test, blocker->masked_row,
                       plus(blocker, blocker->rows.first, plus(blocker, blocker->block_row, row)));
    substitute_in_expr(arena, test, blocker->masked_column, plus(blocker, blocker->columns.first, column));
    return test;
}

/* Whether all of the current block's accumulators exist. The mask is convex, so testing the block's corners is
 * enough. */
static struct expr *is_whole(const struct blocker *blocker)
{
    struct arena *arena = blocker->arena;
    int rows = blocker->product->rows, columns = blocker->product->columns;
    struct expr *test =
        build_binary(arena, OPERATOR_AND, variable_with(arena, blocker->columns.count, OPERATOR_EQUAL, columns),
                     build_binary(arena, OPERATOR_LESS_EQUAL, plus(blocker, blocker->block_row, integer(blocker, rows)),
                                  named(blocker, blocker->rows.count)));
    for (int corner = 0; corner < 4 && blocker->mask; corner++)
        test = build_binary(arena, OPERATOR_AND, test,
                            is_in_mask(blocker, integer(blocker, corner / 2 * (rows - 1)),
                                       integer(blocker, corner % 2 * (columns - 1))));
    return test;
}

static struct expr *exists_in_block(const struct blocker *blocker, int row, struct variable *lane)
{
    struct arena *arena = blocker->arena;
    struct expr *has_row = build_binary(arena, OPERATOR_LESS, plus(blocker, blocker->block_row, integer(blocker, row)),
                                        named(blocker, blocker->rows.count));
    struct expr *test =
        build_binary(arena, OPERATOR_AND, has_row, variables_with(arena, lane, OPERATOR_LESS, blocker->columns.count));
    return blocker->mask ? build_binary(arena, OPERATOR_AND, test,
                                        is_in_mask(blocker, integer(blocker, row), named(blocker, lane)))
                         : test;
}

/* Copies one column of a block between the accumulators and the variables that hold them. */
static struct stmt *copy_column(const struct blocker *blocker, variable_list held, struct variable *lane, bool loads,
                                bool is_edge)
{
    struct arena *arena = blocker->arena;
    struct stmt *block = build_block(arena);
    FOR_EACH (variable, held) {
        int row = (int)variable_at;
        struct expr *home =
            instance_of(blocker, blocker->product->accumulator,
                        plus(blocker, blocker->block_row, integer(blocker, row)), named(blocker, lane), NULL);
        struct stmt *copy = build_evaluate(arena, loads ? build_assign(arena, named(blocker, variable), home)
                                                        : build_assign(arena, home, named(blocker, variable)));
        LIST_PUSH(arena, block->children,
                  is_edge ? build_if(arena, exists_in_block(blocker, row, lane), copy, NULL) : copy);
    }
    return block;
}

static void update_column(const struct blocker *blocker, struct stmt *block, variable_list held, struct variable *lane)
{
    struct arena *arena = blocker->arena;
    const struct product *product = blocker->product;
    struct variable *down = NULL;
    struct stmt *loop = loop_in(arena, block, "down", named(blocker, blocker->depths.count), &down);
    loop->span = product->depth->stmt->span;
    FOR_EACH (variable, held) {
        struct stmt *update = clone_code(arena, product->update);
        replace_variable(arena, update, product->placeholder, variable);
        FOR_EACH (operand, product->operands) {
            struct expr *row = plus(blocker, blocker->block_row, integer(blocker, (int)variable_at));
            substitute_in_stmt(arena, update, operand.placeholder,
                               operand.is_of_column
                                   ? packed_column(blocker, operand_at, blocker->columns.number, down, lane)
                                   : element(blocker, blocker->packed.items[operand_at], row, named(blocker, down)));
        }
        LIST_PUSH_ALL(arena, loop->body->children, update->children);
    }
}

static void add_block(const struct blocker *blocker, struct stmt *block)
{
    struct arena *arena = blocker->arena;
    struct variable *whole = declare_in(arena, block, "is_whole", &type_int, is_whole(blocker)), *lane = NULL;
    struct stmt *body = lanes_in(blocker, block, &lane);
    variable_list held = {0};
    for (int row = 0; row < blocker->product->rows; row++)
        LIST_PUSH(arena, held,
                  declare_in(arena, body, "held", blocker->product->placeholder->type, integer(blocker, 0)));
    LIST_PUSH(arena, body->children,
              build_if(arena, named(blocker, whole), copy_column(blocker, held, lane, true, false),
                       copy_column(blocker, held, lane, true, true)));
    update_column(blocker, body, held, lane);
    LIST_PUSH(arena, body->children,
              build_if(arena, named(blocker, whole), copy_column(blocker, held, lane, false, false),
                       copy_column(blocker, held, lane, false, true)));
}

/* ---- The loops around the blocks ---- */

/* Appends a loop that cuts `whole` into runs of that length, and returns its body. */
static struct stmt *runs_in(const struct blocker *blocker, struct stmt *block, const char *name, struct run whole,
                            int length, struct run *run)
{
    struct arena *arena = blocker->arena;
    struct stmt *body = loop_in(arena, block, arena_format(arena, "%s_run", name),
                                quotient_up(arena, named(blocker, whole.count), integer(blocker, length)), &run->number)
                            ->body;
    run->first = declare_in(arena, body, arena_format(arena, "first_%s", name), &type_int,
                            plus(blocker, whole.first, variable_with(arena, run->number, OPERATOR_MULTIPLY, length)));
    struct expr *left = build_binary(arena, OPERATOR_SUBTRACT, named(blocker, whole.count),
                                     variable_with(arena, run->number, OPERATOR_MULTIPLY, length));
    run->count = declare_in(arena, body, arena_format(arena, "%ss", name), &type_int,
                            build_binary(arena, OPERATOR_MIN, left, integer(blocker, length)));
    return body;
}

static void declare_box(struct blocker *blocker, struct stmt *block, isl_set *instances, isl_set *context)
{
    struct arena *arena = blocker->arena;
    FOR_EACH (loop, blocker->product->statement->loops) {
        struct run *run = &blocker->whole[loop->depth];
        run->first = declare_in(arena, block, arena_format(arena, "%s_low", affine_loop_name(loop)), &type_int,
                                code_of_value(blocker->tiling, context, isl_set_dim_min(COPY(instances), loop->depth)));
        struct expr *last = code_of_value(blocker->tiling, context, isl_set_dim_max(COPY(instances), loop->depth));
        run->count = declare_in(
            arena, block, arena_format(arena, "%s_count", affine_loop_name(loop)), &type_int,
            build_binary(arena, OPERATOR_SUBTRACT, last, variable_with(arena, run->first, OPERATOR_SUBTRACT, 1)));
    }
}

static void express_mask(struct blocker *blocker, isl_set *mask, isl_set *context)
{
    const struct product *product = blocker->product;
    const struct affine_statement *statement = product->statement;
    blocker->masked_row = build_temporary(blocker->arena, "row", &type_int);
    blocker->masked_column = build_temporary(blocker->arena, "column", &type_int);
    FOR_EACH (loop, statement->loops) {
        struct variable *variable = loop == product->row      ? blocker->masked_row
                                    : loop == product->column ? blocker->masked_column
                                                              : blocker->whole[loop->depth].first;
        mask = isl_set_intersect(mask, isl_pw_aff_eq_set(affine_coordinate(statement, loop->depth),
                                                         affine_variable(blocker->tiling->nest, statement, variable)));
    }
    blocker->mask = code_of_test(blocker->tiling, context, isl_set_params(mask));
}

/* The test that some of the current block lies inside the mask. */
static struct expr *meets_mask(const struct blocker *blocker, struct stmt *block, isl_set *mask, isl_set *context)
{
    struct affine_nest *nest = blocker->tiling->nest;
    const struct product *product = blocker->product;
    const struct affine_statement *statement = product->statement;
    struct variable *top =
        declare_in(blocker->arena, block, "top", &type_int,
                   variables_with(blocker->arena, blocker->rows.first, OPERATOR_ADD, blocker->block_row));
    FOR_EACH (loop, statement->loops) {
        struct variable *first = loop == product->row      ? top
                                 : loop == product->column ? blocker->columns.first
                                                           : blocker->whole[loop->depth].first;
        int length = loop == product->row ? product->rows : loop == product->column ? product->columns : 1;
        isl_pw_aff *offset = HOLD(
            nest, isl_pw_aff_sub(affine_coordinate(statement, loop->depth), affine_variable(nest, statement, first)));
        isl_pw_aff *excess =
            isl_pw_aff_add_constant_val(COPY(offset), isl_val_int_from_si(nest->objects.context, -length));
        mask = isl_set_intersect(mask, isl_pw_aff_nonneg_set(COPY(offset)));
        mask = isl_set_intersect(mask, isl_pw_aff_pos_set(isl_pw_aff_neg(excess)));
    }
    return code_of_test(blocker->tiling, context, isl_set_params(mask));
}

static void declare_packed(struct blocker *blocker, struct stmt *block)
{
    const struct product *product = blocker->product;
    FOR_EACH (operand, product->operands) {
        const struct type *type = operand.placeholder->type;
        /* Padding each row by one cache line puts the packed rows in different cache sets. */
        LIST_PUSH(blocker->arena, blocker->packed,
                  operand.is_of_column ? declare_matrix(blocker, block, "packed_columns",
                                                        type_array_of(blocker->arena, type, product->columns),
                                                        product->packed_strips, product->packed_depth)
                                       : declare_matrix(blocker, block, "packed_rows", type, product->packed_rows,
                                                        product->packed_depth + CACHE_LINE / (int)type->size));
    }
}

struct stmt *bulk_code(struct tiling *tiling, const struct product *product, struct bulk bulk)
{
    struct arena *arena = tiling->arena;
    struct blocker blocker = {tiling, arena, product};
    struct stmt *code = build_block(arena);
    isl_set *exists = HOLD(tiling->nest, isl_set_coalesce(isl_set_params(COPY(bulk.instances))));
    declare_box(&blocker, code, bulk.instances, exists);
    if (bulk.mask)
        express_mask(&blocker, COPY(bulk.mask), exists);
    declare_packed(&blocker, code);
    struct stmt *block =
        runs_in(&blocker, code, "row", blocker.whole[product->row->depth], product->packed_rows, &blocker.rows);
    block =
        runs_in(&blocker, block, "depth", blocker.whole[product->depth->depth], product->packed_depth, &blocker.depths);
    pack_rows(&blocker, block);
    block = runs_in(&blocker, block, "panel_column", blocker.whole[product->column->depth],
                    product->packed_strips * product->columns, &blocker.panel);
    pack_panel(&blocker, block);
    block = runs_in(&blocker, block, "column", blocker.panel, product->columns, &blocker.columns);
    struct variable *number = NULL;
    block = loop_in(arena, block, "block_number",
                    quotient_up(arena, named(&blocker, blocker.rows.count), integer(&blocker, product->rows)), &number)
                ->body;
    blocker.block_row = declare_in(arena, block, "block_row", &type_int,
                                   variable_with(arena, number, OPERATOR_MULTIPLY, product->rows));
    struct stmt *one = build_block(arena);
    add_block(&blocker, one);
    if (bulk.mask)
        one = build_if(arena, meets_mask(&blocker, block, COPY(bulk.mask), exists), one, NULL);
    LIST_PUSH(arena, block->children, one);
    return build_if(arena, code_of_test(tiling, tiling->context, COPY(exists)), code, NULL);
}
