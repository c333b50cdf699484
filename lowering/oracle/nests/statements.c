/* The first stage of a nest's model: dividing the nest into loops and statements. The model of its accesses gives each
 * statement's iterations, so an `if` around a loop becomes a constraint on the iterations of the statements inside.
 *
 * A scalar that the nest declares is handled in one of three ways. A cheap constant, such as `row = i * n`, is replaced
 * by its value, so that it creates no dependence between statements. A scalar that only one statement uses becomes
 * local to that statement. The rest are listed in the nest's `scalars`. */
#include "lowering/analysis/contents.h"
#include "lowering/oracle/nests/nest.h"
#include "lowering/rewrite.h"

#include <math.h>

enum { LARGEST_CONSTANT_NODES = 48 };

struct walker {
    struct affine_nest *nest;
    struct arena *arena;
    struct effects effects;     /* of the nest */
    struct map *values, *loads; /* by constant: its value, and the loads that the value makes */
    variable_list declared, constants;
    LIST(struct affine_scalar) scalars;
    const char *obstacle;
};

static const struct visit *visit_of(const struct affine_nest *nest, const struct stmt *stmt)
{
    return map_find_at(nest->model.visits, stmt);
}

bool affine_nest_writes(const struct affine_nest *nest, const struct base *base)
{
    FOR_EACH (access, nest->model.accesses)
        if (access->is_write && access->address.base == base)
            return true;
    return false;
}

const struct affine_scalar *affine_nest_scalar(const struct affine_nest *nest, const struct variable *variable)
{
    for (size_t i = 0; i < nest->scalars.count; i++)
        if (nest->scalars.items[i].variable == variable)
            return &nest->scalars.items[i];
    return NULL;
}

enum stride affine_stride(struct affine_nest *nest, const struct access *access, const struct affine_loop *loop)
{
    struct algebra *algebra = &nest->algebra;
    struct poly step = poly_coefficient(algebra, access->address.offset, loop->iterator);
    if (poly_equal(step, access->size) || poly_equal(poly_scale(algebra, step, -1), access->size))
        return STRIDE_UNIT;
    uint64_t loops = access->address.base->loops | poly_traits(access->address.offset).loops;
    return loops & loop->iterator->traits.loops ? STRIDE_OTHER : STRIDE_NONE;
}

/* Adds the statement's own accesses, and those in the values of the constants that it uses. */
static void add_accesses(struct walker *walker, const struct stmt *stmt, access_list *accesses)
{
    const struct visit *visit = visit_of(walker->nest, stmt);
    for (size_t i = visit->first; i < visit->end; i++) {
        struct access *access = walker->nest->model.every_access.items[i];
        if (!access->address.base->is_local && !access->is_scalar)
            LIST_PUSH(walker->arena, *accesses, access);
    }
    FOR_EACH (constant, walker->constants)
        if (stmt_uses(stmt, constant))
            LIST_ADD_ALL(walker->arena, *accesses, *(access_list *)map_find_at(walker->loads, constant));
}

static bool count_node(struct expr *expr, void *count)
{
    (void)expr;
    return ++*(int *)count <= LARGEST_CONSTANT_NODES;
}

/* Whether the declaration's value is cheap, and is the same wherever it is in scope. If so, it is remembered. */
static bool take_as_constant(struct walker *walker, const struct stmt *declaration)
{
    struct arena *arena = walker->nest->arena;
    struct variable *variable = declaration->variable;
    if (!declaration->value || LIST_HAS(walker->effects.written, variable))
        return false;
    struct stmt *value = build_evaluate(arena, clone_expr(arena, declaration->value));
    replace_variables(arena, value, walker->values);
    struct effects effects = effects_of_stmt(walker->arena, value);
    int nodes = 0;
    walk_stmt(value, &(struct visitor){.expr = count_node, .context = &nodes});
    if (!effects_are_pure(&effects) || effects.called.count || nodes > LARGEST_CONSTANT_NODES)
        return false;
    FOR_EACH (scalar, walker->scalars)
        if (LIST_HAS(effects.used, scalar.variable))
            return false;
    access_list loads = {0};
    add_accesses(walker, declaration, &loads);
    FOR_EACH (load, loads)
        if (affine_nest_writes(walker->nest, load->address.base))
            return false;
    map_put_at(walker->arena, &walker->values, variable, value->value);
    map_put_at(walker->arena, &walker->loads, variable, arena_copy(walker->arena, &loads, sizeof loads));
    LIST_PUSH(walker->arena, walker->constants, variable);
    return true;
}

/* Adds `code`, which does what `stmt` does, to the model. It joins the previous statement if the two have the same
 * instances. */
static void add_code(struct walker *walker, affine_loop_list loops, const struct stmt *stmt, struct stmt *code)
{
    struct affine_nest *nest = walker->nest;
    const struct context *context = visit_of(nest, stmt)->context;
    struct affine_statement *last = nest->statements.count ? nest->statements.items[nest->statements.count - 1] : NULL;
    if (!last || last->context != context || nest->keeps_statements_apart) {
        last = ARENA_NEW(walker->arena, struct affine_statement, nest->statements.count, loops,
                         build_block(nest->arena), .context = context, .source = stmt);
        LIST_PUSH(walker->arena, nest->statements, last);
    }
    if (!context->is_exact)
        walker->obstacle = "its bounds or conditions are not affine";
    replace_variables(nest->arena, code, walker->values);
    LIST_PUSH(nest->arena, last->code->children, code);
    add_accesses(walker, stmt, &last->accesses);
}

static void add_declaration(struct walker *walker, affine_loop_list loops, const struct stmt *stmt)
{
    struct arena *arena = walker->nest->arena;
    if (stmt->value && stmt->value->kind == EXPR_INITIALIZER)
        walker->obstacle = "a scalar is initialised with braces";
    if (LIST_HAS(walker->declared, stmt->variable))
        walker->obstacle = "a scalar is declared in two places";
    LIST_ADD(walker->arena, walker->declared, stmt->variable);
    if (walker->obstacle || take_as_constant(walker, stmt))
        return;
    LIST_PUSH(walker->arena, walker->scalars, (struct affine_scalar){stmt->variable, (int)loops.count});
    if (!stmt->value)
        return;
    struct stmt *code = build_evaluate(
        arena, build_assign(arena, build_variable(arena, stmt->variable), clone_expr(arena, stmt->value)));
    code->span = stmt->span;
    add_code(walker, loops, stmt, code);
}

double affine_largest_value(struct poly poly, affine_loop_list loops)
{
    double sum = 0;
    FOR_EACH (term, poly) {
        double factor = term.degree ? LARGEST_PARAMETER : 1;
        FOR_EACH (loop, loops)
            factor = term.degree == 1 && term.factors[0] == loop->iterator ? loop->largest : factor;
        sum += fabs((double)term.coefficient) * factor;
    }
    return sum;
}

static void walk(struct walker *walker, affine_loop_list loops, const struct stmt *stmt);

static void add_loop(struct walker *walker, affine_loop_list loops, const struct stmt *stmt)
{
    struct counted_loop counted = visit_of(walker->nest, stmt)->counted;
    int64_t step = 0;
    if (counted.comparison == OPERATOR_NONE || counted.skips || counted.counts_steps ||
        !poly_is_constant(counted.step, &step) || (step != 1 && step != -1)) {
        walker->obstacle = "a loop does not count by one";
        return;
    }
    struct affine_loop *loop = ARENA_NEW(
        walker->arena, struct affine_loop, stmt, form_of(walker->arena, stmt).index, counted.iterator, (int)step,
        (int)loops.count, constant_trips(walker->arena, stmt),
        .slides = poly_varies(counted.first) && poly_varies(counted.limit),
        .largest = fmax(affine_largest_value(counted.first, loops), affine_largest_value(counted.limit, loops)));
    struct effects header = effects_of_expr(walker->arena, form_of(walker->arena, stmt).first);
    if (loops.count == MOST_NEST_DEPTH || loop->largest > LARGEST_COORDINATE || !effects_are_pure(&header))
        walker->obstacle = "it is too deep, or a bound is too large or has a side effect";
    affine_loop_list deeper = {0};
    LIST_PUSH_ALL(walker->arena, deeper, loops);
    LIST_PUSH(walker->arena, deeper, loop);
    walk(walker, deeper, stmt->body);
}

static void walk(struct walker *walker, affine_loop_list loops, const struct stmt *stmt)
{
    if (!stmt || walker->obstacle)
        return;
    if (stmt->kind == STMT_BLOCK) {
        FOR_EACH (child, stmt->children)
            walk(walker, loops, child);
    } else if (stmt->kind == STMT_FOR) {
        add_loop(walker, loops, stmt);
    } else if (stmt->kind == STMT_DECLARE) {
        add_declaration(walker, loops, stmt);
    } else if (!stmt_has_loop(walker->arena, stmt)) {
        add_code(walker, loops, stmt, clone_code(walker->nest->arena, stmt));
    } else if (stmt->kind == STMT_IF && expr_is_pure(walker->arena, stmt->value)) {
        walk(walker, loops, stmt->body);
        walk(walker, loops, stmt->otherwise);
    } else {
        walker->obstacle = "a loop lies inside an expression, or under a condition with a side effect";
    }
}

static void place_scalar(struct walker *walker, struct affine_scalar scalar)
{
    struct affine_nest *nest = walker->nest;
    LIST_PUSH(walker->arena, nest->changing, scalar.variable);
    affine_statement_list users = {0};
    FOR_EACH (statement, nest->statements)
        if (stmt_uses(statement->code, scalar.variable))
            LIST_PUSH(walker->arena, users, statement);
    if (users.count == 1 && (int)users.items[0]->loops.count == scalar.depth) {
        struct variable *own =
            variable_like(nest->arena, scalar.variable, type_writable(nest->arena, scalar.variable->type));
        replace_variable(nest->arena, users.items[0]->code, scalar.variable, own);
        block_insert(nest->arena, users.items[0]->code, 0, build_declare(nest->arena, own, NULL));
    } else if (users.count) {
        LIST_PUSH(walker->arena, nest->scalars, scalar);
    }
}

/* The model guesses that an integer at a fixed address never changes. If the nest stores to the same array, the model
 * is made again without that guess. */
static void build_model(struct affine_nest *nest)
{
    struct model_request request = {.results = nest->arena,
                                    .scope = nest->root,
                                    .focus = nest->root,
                                    .assumes_no_wrapping = true,
                                    .names_loads = true,
                                    .notes_visits = true};
    nest->model = model_build(&nest->algebra, &request);
    struct map *unstable = NULL;
    FOR_EACH (load, nest->model.every_access)
        if (load->is_stable && affine_nest_writes(nest, load->address.base))
            map_put(nest->algebra.arena, &unstable, (const void *)&load->lvalue, sizeof(void *), load);
    if (!unstable)
        return;
    request.unstable = unstable;
    nest->algebra = (struct algebra){.arena = nest->algebra.arena};
    nest->model = model_build(&nest->algebra, &request);
}

const char *affine_nest_find_statements(struct affine_nest *nest)
{
    nest->algebra.arena = arena_create();
    build_model(nest);
    if (nest->algebra.is_exhausted || nest->model.obstacles[0] || nest->model.has_labels)
        return "it has a label, output or a call that cannot be followed";
    struct walker walker = {nest, nest->algebra.arena, effects_of_stmt(nest->algebra.arena, nest->root)};
    walk(&walker, (affine_loop_list){0}, nest->root);
    if (walker.obstacle)
        return walker.obstacle;
    if (!nest->statements.count || nest->statements.count > MOST_NEST_STATEMENTS)
        return "it has no statements, or too many";
    FOR_EACH (scalar, walker.scalars)
        place_scalar(&walker, scalar);
    return NULL;
}
