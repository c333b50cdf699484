/* The `refill` step, for a nest in which each iteration has an inner loop of unpredictable length, such as a particle's
 * random walk. A warp's lanes would sit idle until its longest walk ends. Instead a work-item takes several iterations,
 * and the two loops become one, so that it starts its next walk as soon as one has ended:
 *
 *     the code before the walk;
 *     while (there is an iteration) {
 *         if (goes) { a step of the walk; goes = its condition; }
 *         if (!goes) { the code after the walk; take the next iteration; if (there is one) the code before the walk; }
 *     }
 *
 * The outer loop has a real test and no `break`, because compilers would turn the form with a `break` back into two
 * loops. */
#include "lowering/steps/strips.h"

enum { MOST_TURNS = 16 };

static const char *refill_obstacle(const struct nest *nest, const struct stmt *loop)
{
    struct arena *arena = nest->plan->arena;
    if (!nest->schedule->hardware.has_work_items || !nest->body || nest->strips.count || nest->is_grid ||
        !loop_can_be_cut(arena, nest_loop(nest, 0), 0))
        return "the device has no work-items, or the nest cannot be cut";
    if (!LIST_HAS(nest->body->children, loop) || (loop->kind == STMT_FOR && loop->loop->is_parallel))
        return "it is not a sequential loop of the body itself";
    struct effects effects = effects_of_stmt(arena, nest->body);
    if (effects.has_labels || effects.has_opaque || find_jump_out(loop->body, JUMP_CONTINUE) ||
        find_jump_out(nest->body, JUMP_CONTINUE) || stmt_has_expr(nest->body, expr_is_literal_address))
        return "the body has a label, a 'continue' or a compound literal";
    FOR_EACH (variable, effects.declared)
        if (variable->host_extent || variable_is_static(variable))
            return "the body has a variable-length array";
    FOR_EACH (child, nest->body->children)
        if (child->kind == STMT_DECLARE && child->value && child->variable->type->kind != TYPE_RECORD &&
            !type_is_scalar(child->variable->type))
            return "the body initialises an array";
    return NULL;
}

/* Appends the statement to `block`. A variable that it declares must survive from one turn of the joined loop to the
 * next, so the declaration goes to `outside` and only the initialisation stays. */
static void add_lasting(struct arena *arena, struct stmt *outside, struct stmt *block, struct stmt *stmt)
{
    if (stmt->kind != STMT_DECLARE) {
        LIST_PUSH(arena, block->children, stmt);
        return;
    }
    LIST_PUSH(arena, outside->children, build_declare(arena, stmt->variable, NULL));
    if (stmt->value)
        LIST_PUSH(arena, block->children,
                  build_initialization(arena, build_variable(arena, stmt->variable), stmt->value));
}

static struct stmt *assignment_of(struct arena *arena, const struct expr *variable, struct expr *value)
{
    return build_initialization(arena, clone_expr(arena, variable), build_cast(arena, variable->type, value));
}

static struct stmt *test_of(struct arena *arena, const struct expr *goes, const struct stmt *loop)
{
    return assignment_of(arena, goes,
                         loop->value ? clone_expr(arena, loop->value) : build_integer(arena, &type_int, 1));
}

/* One iteration of the inner loop. `goes` is cleared first, so a `break` in the body ends the walk. */
static struct stmt *one_step(struct arena *arena, const struct expr *goes, const struct stmt *loop)
{
    struct stmt *block = build_block(arena), *inner = build_block(arena);
    LIST_PUSH(arena, inner->children, loop->body);
    if (loop->kind == STMT_FOR && loop->step)
        LIST_PUSH(arena, inner->children, build_evaluate(arena, loop->step));
    LIST_PUSH(arena, inner->children, test_of(arena, goes, loop));
    stmt_append(arena, block, assignment_of(arena, goes, build_integer(arena, &type_int, 0)));
    stmt_append(
        arena, block,
        ARENA_NEW(arena, struct stmt, .kind = STMT_DO, .body = inner, .value = build_integer(arena, &type_int, 0)));
    return build_if(arena, clone_expr(arena, goes), block, NULL);
}

const char *step_refill(struct nest *nest, const struct step *step)
{
    struct arena *arena = nest->plan->arena;
    const struct stmt *loop = step->loop;
    const char *obstacle = refill_obstacle(nest, loop);
    if (obstacle)
        return obstacle;

    struct stmt *outer = nest_loop(nest, 0), *block = build_block(arena);
    struct stmt *before = build_block(arena), *after = build_block(arena), *part = before;
    struct strip *strip = strip_of(nest, outer);
    struct expr *turns =
        with_integer(arena, OPERATOR_MIN, with_integer(arena, OPERATOR_DIVIDE, strip->trips, step->size), MOST_TURNS);
    struct expr *items = nest_declare(
        nest, "work_items",
        strip_covering(arena, strip, nest_declare(nest, "turns", with_integer(arena, OPERATOR_MAX, turns, 1))));
    strip_count_to(arena, strip, outer, clone_expr(arena, items));
    struct expr *next =
        block_declare(arena, block, "next", build_cast(arena, &type_long, build_variable(arena, strip->number)));
    struct expr *goes = block_declare(arena, block, "goes", build_integer(arena, &type_bool, 0));

    add_lasting(
        arena, block, before,
        build_declare(arena, strip->form.index, loop_form_index_at(arena, &strip->form, clone_expr(arena, next))));
    FOR_EACH (child, nest->body->children) {
        if (child == loop)
            part = after;
        else if (part == before)
            add_lasting(arena, block, before, child);
        else
            LIST_PUSH(arena, after->children, child);
    }
    FOR_EACH (start, loop->children)
        add_lasting(arena, block, before, start);
    LIST_PUSH(arena, before->children,
              loop->kind == STMT_DO ? assignment_of(arena, goes, build_integer(arena, &type_int, 1))
                                    : test_of(arena, goes, loop));

    struct expr *exists = build_binary(arena, OPERATOR_LESS, clone_expr(arena, next), clone_expr(arena, strip->trips));
    struct stmt *change = build_block(arena), *turn = build_block(arena);
    LIST_PUSH(arena, change->children, after);
    LIST_PUSH(arena, change->children,
              assignment_of(arena, next, build_binary(arena, OPERATOR_ADD, clone_expr(arena, next), items)));
    LIST_PUSH(arena, change->children, build_if(arena, clone_expr(arena, exists), clone_code(arena, before), NULL));
    LIST_PUSH(arena, turn->children, one_step(arena, goes, loop));
    LIST_PUSH(arena, turn->children,
              build_if(arena, build_unary(arena, OPERATOR_NOT, clone_expr(arena, goes)), change, NULL));
    LIST_PUSH(arena, block->children, before);
    LIST_PUSH(arena, block->children, ARENA_NEW(arena, struct stmt, .kind = STMT_WHILE, .body = turn, .value = exists));
    FOR_EACH_OF (declaration, block->children) {
        const struct variable *old = declaration->kind == STMT_DECLARE ? declaration->variable : NULL;
        if (!old || !type_innermost(old->type)->is_const)
            continue;
        declaration->variable = variable_like(arena, old, type_writable(arena, old->type));
        replace_variable(arena, block, (struct variable *)old, declaration->variable);
    }
    outer->body = block;
    nest->body = NULL;
    nest->is_grid = true;
    add_transformation(
        arena, outer,
        "In a long loop a work-item takes several iterations, and starts the next as soon as its inner loop ends");
    return NULL;
}
