/* The `interchange`, `fuse` and `free` steps. They move the parallel loops of a nest's body outwards, merge them, or
 * find more of them, so that one parallel loop is left that can join the nest:
 *
 *     for (j...) c[i][j] *= beta;                         for (j...) {
 *     for (k...)                              becomes         c[i][j] *= beta;
 *         for (j...) c[i][j] += a[i][k] * b[k][j];            for (k...) c[i][j] += a[i][k] * b[k][j];
 *                                                         }
 *
 * The statements for each j keep their order, and the oracle must show that no dependence links one j to another. */
#include "lowering/directives/normalize.h"
#include "lowering/regions/sharing.h"
#include "lowering/steps/strips.h"

/* Whether the loop is counted, runs all its iterations, and changes no scalar that is declared outside it. */
static bool is_movable(struct nest *nest, const struct iteration *oracle, const struct stmt *loop, bool is_parallel)
{
    struct arena *arena = nest->plan->arena;
    struct loop_form form;
    if (!oracle_visit(oracle, loop) || !loop_form_match(arena, loop, &form, NULL) || !form.declares_index ||
        loop->loop->reductions.count || find_jump_out(loop->body, JUMP_BREAK | JUMP_CONTINUE) ||
        (is_parallel && !loop_is_parallel_on(loop, nest->schedule->hardware.kind)))
        return false;
    struct effects effects = effects_of_stmt(arena, loop->body);
    FOR_EACH (variable, effects.written)
        if (type_is_scalar(variable->type) && !LIST_HAS(effects.declared, variable))
            return false;
    return true;
}

/* Whether each load in the outer loop that is outside the inner loop's body may move into that body. Under
 * `covers_preceding_loads`, no other inner iteration stores to such a load's address in the same outer iteration. A
 * store that is the same in every outer iteration is then harmless in all of them. */
static bool loads_stay(struct iteration *oracle, const struct stmt *outer, const struct stmt *inner)
{
    const struct visit *body = oracle_visit(oracle, inner->body);
    access_list accesses = oracle_accesses_in(oracle, outer);
    FOR_EACH (load, accesses) {
        bool is_covered = inner->loop->covers_preceding_loads &&
                          load->position >= oracle_visit(oracle, outer->body)->first &&
                          load->position < oracle_visit(oracle, inner)->first;
        for (size_t i = 0; i < accesses.count && (load->position < body->first || load->position >= body->end); i++) {
            const struct access *store = accesses.items[i];
            bool repeats = store->context == body->context && !(oracle_moves_with(store) & oracle_loop(oracle, outer));
            if (store->is_write && !(is_covered && repeats) && oracle_may_meet(oracle, store, load, NULL))
                return false;
        }
    }
    return true;
}

/* Whether the iteration makes each load in the loop's header before it comes to `outer`. */
static bool bounds_are_loaded_anyway(const struct iteration *oracle, const struct stmt *loop, const struct stmt *outer)
{
    const struct stmt *body = oracle->request.body;
    FOR_EACH_OF (load, oracle_accesses_in(oracle, loop)) {
        bool is_made = load->position >= oracle_visit(oracle, loop->body)->first || load->is_scalar;
        FOR_EACH_OF (other, oracle_accesses_in(oracle, body))
            is_made |= other->position < oracle_visit(oracle, outer->body)->first && oracle_same_place(other, load) &&
                       other->context == oracle_visit(oracle, body)->context;
        if (!is_made)
            return false;
    }
    return true;
}

const char *step_interchange(struct nest *nest, const struct step *step)
{
    struct arena *arena = nest->plan->arena;
    struct iteration *oracle = nest_oracle(nest, false);
    struct stmt *outer = step->loop, between, *inner = loop_after_declarations(outer, &between);
    if (!oracle)
        return nest_blindness;
    if (!inner || !is_movable(nest, oracle, outer, false) || !is_movable(nest, oracle, inner, true))
        return "it does not end in a parallel loop, or one of them has a jump or changes an outer scalar";
    struct effects moved = effects_of_stmt(arena, &between), all = effects_of_stmt(arena, outer);
    struct stmt *header = stmt_header(arena, inner);
    variable_list used = effects_of_stmt(arena, header).used;
    if (variables_meet(used, moved.declared) || LIST_HAS(used, form_of(arena, outer).index))
        return "the inner loop's bounds depend on the outer loop";
    if (!effects_are_pure(&moved) || all.has_side_effects || !loads_stay(oracle, outer, inner))
        return "the inner loop may change what is computed before it";
    if (!oracle_loops_align(oracle, inner, inner, outer))
        return "an iteration of the inner loop may need what another did in an earlier sweep";

    if (code_may_trap(header) || !bounds_are_loaded_anyway(oracle, inner, outer) ||
        !expr_constant(form_of(arena, inner).step, &(int64_t){0}))
        guard_bounds(arena, inner, outer);
    nest->detail = arena_format(arena, " with %s", loop_name(arena, inner));
    struct stmt *moved_in = arena_copy(arena, outer, sizeof *outer);
    moved_in->body = loop_block(arena, inner);
    FOR_EACH (declaration, between.children)
        block_insert(arena, moved_in->body, declaration_at, declaration);
    *outer = *inner;
    outer->body = moved_in;
    outer->loop->covers_preceding_loads = false;
    moved_in->loop->transformation = "Interchanged with the parallel loop inside it";
    return NULL;
}

/* The block in which `second` comes right after `first`; or null. */
static struct stmt *block_of_neighbours(struct nest *nest, const struct stmt *first, const struct stmt *second,
                                        size_t *position)
{
    FOR_EACH_OF (block, find_statements(nest->plan->arena, nest->body, STMT_BLOCK))
        for (*position = 1; *position < block->children.count; ++*position)
            if (stmt_unwrapped(block->children.items[*position - 1]) == first &&
                stmt_unwrapped(block->children.items[*position]) == second)
                return block;
    return NULL;
}

const char *step_fuse(struct nest *nest, const struct step *step)
{
    struct arena *arena = nest->plan->arena;
    struct iteration *oracle = nest_oracle(nest, false);
    struct stmt *first = step->loop, *second = step->other;
    if (!oracle)
        return nest_blindness;
    size_t position = 0;
    struct stmt *block = block_of_neighbours(nest, first, second, &position);
    if (!block || !is_movable(nest, oracle, first, true) || !is_movable(nest, oracle, second, true))
        return "they are not neighbouring parallel loops, or one has a jump or changes an outer scalar";
    struct variable *index = form_of(arena, first).index, *other = form_of(arena, second).index;
    /* Compared as an unsigned number, a negative index is past the limit. */
    if (!type_is_integer(index->type) || !type_same(index->type, other->type) ||
        form_of(arena, first).limit->type->is_signed != form_of(arena, second).limit->type->is_signed ||
        !oracle_same_iterations(oracle, first, second))
        return "their iterations differ";
    if (!oracle_loops_align(oracle, first, second, NULL))
        return "an iteration of one may touch what another iteration of the other does";

    nest->detail = arena_format(arena, " with the next loop, over %s", loop_name(arena, second));
    replace_variable(arena, second->body, other, index);
    struct stmt *both = build_block(arena);
    stmt_append(arena, both, first->body);
    stmt_append(arena, both, second->body);
    first->body = both;
    first->loop->covers_preceding_loads = false;
    for (block->children.count--; position < block->children.count; position++)
        block->children.items[position] = block->children.items[position + 1];
    return NULL;
}

const char *step_free(struct nest *nest, const struct step *step)
{
    struct arena *arena = nest->plan->arena;
    struct iteration *oracle = nest_oracle(nest, false);
    struct stmt *loop = step->loop;
    if (!oracle)
        return nest_blindness;
    if (loop->loop->is_parallel || !loop->span.end || !region_finds_parallelism(nest->plan, nest->kernel->region) ||
        loop_claim(loop->loop, nest->kernel->region->construct) != CLAIM_UNKNOWN ||
        directive_clause_for(loop->loop->directive, CLAUSE_SEQ, nest->schedule->hardware.kind))
        return "it is parallel already, or is to be left as it is";
    if (!is_movable(nest, oracle, loop, false) || !loop_can_be_cut(arena, loop, 0) ||
        LIST_HAS(effects_of_stmt(arena, loop->body).written, form_of(arena, loop).index) ||
        oracle_visit(oracle, loop)->counted.comparison == OPERATOR_NONE)
        return "it is not counted, or has a jump or changes an outer scalar";
    if (!oracle_loop_is_free(oracle, loop))
        return "an iteration may touch what another does";
    loop->loop->is_parallel = true;
    add_transformation(arena, loop, "Loop is parallel where its arrays lie in different allocations");
    return NULL;
}
