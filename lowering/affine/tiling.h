/* The private header of affine/: the decisions about one nest's tiling, and the functions that turn them into a tree of
 * C. */
#ifndef LOWERING_AFFINE_TILING_H
#define LOWERING_AFFINE_TILING_H

#include "lowering/affine/affine.h"
#include "lowering/oracle/nests/nest.h"
#include "lowering/rewrite.h"

/* An affine function of one statement's coordinates. */
struct placement {
    int coefficients[MOST_NEST_DEPTH];
    struct poly offset; /* a polynomial in the parameters */
};

/* A bit for each statement's number. */
typedef unsigned statement_set;

/* How to choose a tile's length along one axis, which happens at run time. The length lies between `least` and `most`,
 * and is a multiple of `unit`. If those limits allow, the axis is cut into equal parts: enough for each thread to get
 * `share` parallel tiles, but at most `parts`. Either of the two may be 0, which leaves it out. */
struct cut {
    int unit, least, most, parts, share;
};

/* A direction along which the nest is cut into tiles. An axis gives each instance a position, such that no dependence
 * leads to a lower position. Tiles may therefore run in the order of their positions, with the axes nested in any
 * order. */
struct axis {
    const char *name;
    struct placement positions[MOST_NEST_STATEMENTS];
    bool is_parallel; /* no dependence leads to a higher position either */
    struct cut cut;
    struct variable *first, *last; /* the range of positions in the current tile */
};

/* A value that a product needs for a whole row, or a whole column, of its results. */
struct operand {
    struct expr *value;
    struct variable *placeholder;
    bool is_of_column;
};

/* A generalised matrix product: a statement that has an accumulator for each row and column, and updates it at each
 * depth (`k` in `c[i][j] += a[i][k] * b[k][j]`) from operands alone. */
struct product {
    const struct affine_statement *statement;
    const struct affine_loop *row, *column, *depth;
    struct expr *accumulator;
    struct variable *placeholder; /* for the accumulator */
    LIST(struct operand) operands;
    struct stmt *update; /* the statement's code, with placeholders for the accumulator and operands */
    int rows, columns;   /* the size of a block, whose accumulators stay in registers */
    int packed_rows, packed_strips, packed_depth; /* how much is packed at once; a strip is as wide as a block */
};

struct tiling {
    const struct tiling_request *request;
    struct arena *arena;
    struct affine_nest *nest;
    const struct affine_statement *main; /* the statement that is likely to take most of the time */
    LIST(struct axis) axes;
    /* The first two axes run in opposite directions through space, and both rise with time, so their tiles are
     * diamonds. */
    bool has_diamonds;
    bool may_skew; /* a tile's two innermost loops may run along diagonals; see order.c */
    /* If this list is not empty, tiles are used only when one of these loops of the main statement has at least
     * `fewest_trips` iterations. */
    affine_loop_list measured;
    int fewest_trips;
    LIST(struct product *) products;

    struct variable *fits;      /* holds if the parameters are small enough for the model */
    isl_set *context;           /* what is known of the parameters in a tile */
    isl_union_map *dependences; /* inside one tile */
    isl_union_map *cell_writes;
    struct map *cells; /* maps each of the nest's scalars to its array, with a cell for each position in a tile */
    bool has_failed;

    /* What was done, for -Minfo. */
    const struct product *packed;
    const struct affine_loop *sunk, *skewed;
};

/* ---- prepare.c ---- */

/* Why the nest cannot be tiled, or null. It looks only at the kinds and numbers of the loop's statements. */
const char *nest_shape_obstacle(const struct tiling_request *request);
/* A copy of the nest in which each scalar is declared in the innermost possible loop. Null if the nest still changes a
 * scalar that is declared outside it. */
struct stmt *nest_with_own_scalars(struct arena *arena, const struct stmt *loop);

/* ---- choose.c ---- */

/* Sets `products`, and may make one of them `main`. Returns whether the nest is worth the cost of analysing it with
 * isl. */
bool tiling_is_promising(struct tiling *tiling);
/* Whether it is worth using isl to try loop distribution, or index-set splitting, on the outermost loop. */
bool cutting_is_promising(struct tiling *tiling);
/* Sets `axes` and returns null, or returns why the nest cannot be tiled. */
const char *tiling_choose_axes(struct tiling *tiling);

/* ---- axes.c ---- */

/* Looks for a legal axis along one of the main statement's loops. It is parallel if it can be. */
bool axis_along(struct tiling *tiling, const struct affine_loop *loop, bool must_be_parallel, struct axis *axis);
/* Adds the legal axes that isl's scheduler finds, which may be skewed. */
void add_skewed_axes(struct tiling *tiling);
/* Checks that an axis whose positions are set is legal, and gives it a name. */
bool axis_accept(struct tiling *tiling, struct axis *axis);
isl_pw_aff *axis_value(struct affine_nest *nest, const struct axis *axis, const struct affine_statement *statement);
/* Whether the statement's position is that loop's coordinate, plus a constant. */
bool axis_follows(const struct axis *axis, const struct affine_statement *statement, const struct affine_loop *loop);
/* Whether the loop carries one of these dependences: its two instances differ in this loop, and in no loop around
 * it. */
bool loop_carries(struct affine_nest *nest, const struct affine_loop *loop, isl_union_map *dependences);
/* The dependences that the loop carries. */
isl_union_map *carried_by(struct affine_nest *nest, const struct affine_loop *loop, isl_union_map *dependences);
/* Whether every one of the pairs has a higher value at its second instance. */
bool all_rise(struct affine_nest *nest, isl_union_map *pairs, isl_multi_union_pw_aff *values);
/* The positions of some statements on an axis; and a loop's coordinate, for the statements in that loop. The caller
 * owns the results. */
isl_multi_union_pw_aff *axis_values(struct affine_nest *nest, const struct axis *axis, statement_set statements);
isl_multi_union_pw_aff *loop_coordinate(struct affine_nest *nest, const struct affine_loop *loop);

/* For reports. An index that replaced a walking pointer has no name that the user knows. */
static inline const char *affine_loop_name(const struct affine_loop *loop)
{
    return loop->index->is_generated ? "trip" : loop->index->name;
}

static inline bool statement_is_in(const struct affine_statement *statement, const struct affine_loop *loop)
{
    return (int)statement->loops.count > loop->depth && statement->loops.items[loop->depth] == loop;
}

/* ---- time.c ---- */

/* Looks for a legal axis that rises with the outermost (time) loop, and runs along the stores' subscript `from_last`,
 * counted from the last one. It runs forwards if `way` is 1, and backwards if it is -1. */
bool axis_in_time(struct tiling *tiling, size_t from_last, int way, struct axis *axis);

static inline int axis_slope(const struct axis *axis)
{
    return axis->positions[0].coefficients[0];
}

/* ---- distribute.c ---- */

/* A block with a copy of the nest for each group of its statements. Null unless that makes a statement as deep as the
 * main one parallel. */
struct stmt *distributed_loops(struct tiling *tiling);

/* ---- divide.c ---- */

/* The outermost loop, split around its pivot, as a block that is valid in the tiling's `context`. Null if the loop has
 * no pivot. */
struct stmt *divided_loops(struct tiling *tiling);

/* ---- parameters.c ---- */

/* Appends the declarations of the nest's parameters, and sets the tiling's `context`. Returns a variable that says
 * whether the parameters are small, and the main statement has enough instances. */
struct variable *declare_parameters(struct tiling *tiling, struct stmt *block);
/* Appends a declaration of the number of values that the main statement's coordinate in `loop` spans. Its value is 0
 * unless `exists` holds. */
struct variable *declare_trips(struct tiling *tiling, struct stmt *block, const struct affine_loop *loop,
                               struct variable *exists);
/* The complete run-time test: `runs`, and everything that the nest's model assumes. */
struct expr *tiling_condition(struct tiling *tiling, struct variable *runs);

/* ---- tiles.c ---- */

void tiling_generate(struct tiling *tiling, struct tiled_nest *result);

/* ---- inside.c ---- */

/* The code of one tile, whose axes' `first` and `last` are in scope. */
struct stmt *tile_code(struct tiling *tiling);
/* Replaces the nest's scalars by their cells, in code of that statement. */
void use_cells(const struct tiling *tiling, const struct affine_statement *statement, struct stmt *code);

/* ---- order.c ---- */

/* What a mark in a schedule tree says of the band below it. */
struct band {
    const struct affine_loop *loop;
    bool is_parallel;
};

/* An order for those instances of a tile. Null if there are none. */
isl_schedule *order_instances(struct tiling *tiling, isl_union_set *instances);

/* ---- products.c ---- */

/* Null unless the statement is a product. */
struct product *product_of(struct tiling *tiling, const struct affine_statement *statement);

/* Whether the loop is the product's row, column or depth. Any other loop around it counts the products of a batch. */
static inline bool is_of_product(const struct product *product, const struct affine_loop *loop)
{
    return loop == product->row || loop == product->column || loop == product->depth;
}

/* The bulk of a product: the instances that may run in register blocks. They are the points of a box that also lie in a
 * convex mask, such as a triangle. */
struct bulk {
    isl_set *instances;
    isl_set *mask; /* it does not involve the depth; null if it covers the whole box */
};

/* Looks for the product's bulk among the instances of a tile that have not run yet. */
bool find_bulk(struct tiling *tiling, const struct product *product, isl_union_set *remaining, struct bulk *bulk);

/* ---- blocks.c ---- */

struct stmt *bulk_code(struct tiling *tiling, const struct product *product, struct bulk bulk);

/* ---- code.c. These consume their isl arguments, except `context` ---- */

struct stmt *code_of_schedule(struct tiling *tiling, isl_schedule *schedule);
/* C expressions for a set, and for a function, of the parameters alone. They are valid where `context` holds. */
struct expr *code_of_test(struct tiling *tiling, isl_set *context, isl_set *test);
struct expr *code_of_value(struct tiling *tiling, isl_set *context, isl_pw_aff *value);
/* Replaces the statement's loop indices in `code` by the values that these coordinates give. */
void place_instance(struct arena *arena, const struct affine_statement *statement, struct stmt *code,
                    struct expr *const *coordinates);

/* Appends the declaration of a temporary to the block. */
struct variable *declare_in(struct arena *arena, struct stmt *block, const char *name, const struct type *type,
                            struct expr *value);
/* Appends a loop from 0 to before `count`, and returns it. */
struct stmt *loop_in(struct arena *arena, struct stmt *block, const char *name, struct expr *count,
                     struct variable **index);
/* `variable op number` */
struct expr *variable_with(struct arena *arena, struct variable *variable, enum operator_kind op, int64_t number);
/* `left op right` */
struct expr *variables_with(struct arena *arena, struct variable *left, enum operator_kind op, struct variable *right);
/* `test ? value : otherwise` */
struct expr *value_or(struct arena *arena, struct variable *test, struct expr *value, int64_t otherwise);
/* For a positive divisor, rounded down. */
struct expr *quotient_down(struct arena *arena, struct expr *dividend, struct expr *divisor);
/* For positive numbers, rounded up. */
struct expr *quotient_up(struct arena *arena, struct expr *dividend, struct expr *divisor);

#endif
