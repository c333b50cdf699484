/* The dependence test. It builds the model of the loop, and compares each write with every access to the same base
 * (affine/conflict.c). It then checks whether different bases can overlap (aliasing/). Conditions that can be decided
 * only at run time are joined into the guard. */
#include "lowering/oracle/dependence.h"

#include "frontend/tree/build.h"
#include "lowering/oracle/algebra/express.h"
#include "lowering/oracle/aliasing/aliasing.h"
#include "lowering/oracle/analysis.h"

/* What has been found so far. */
struct findings {
    struct dependence dependence;
    const struct formula *sizes;
    access_pair_list *row_pairs; /* pairs for libacc to check at run time; null if the guard cannot call it */
};

struct analysis *analysis_create(struct arena *arena)
{
    return ARENA_NEW(arena, struct analysis, .arena = arena, .solver = solver_create(arena));
}

void analysis_destroy(struct analysis *analysis)
{
    solver_destroy(analysis->solver);
}

bool analysis_points_to(struct analysis *analysis, const struct function *function, const struct variable *pointer,
                        const struct variable *variable)
{
    analysis->origins = origins_of(analysis->arena, function, analysis->origins);
    return origins_point_to(analysis->arena, analysis->origins, pointer, variable);
}

/* Records a finding. The most serious kind is kept, and of equally serious findings the first. */
static void note(struct findings *findings, enum dependence_kind kind, const struct access *a, const struct access *b,
                 bool through_aliasing)
{
    if (kind <= findings->dependence.kind)
        return;
    findings->dependence = (struct dependence){.kind = kind,
                                               .source = (a->is_write ? a : b)->lvalue,
                                               .sink = (a->is_write ? b : a)->lvalue,
                                               .root = (a->is_write ? a : b)->address.base->variable,
                                               .sink_is_written = a->is_write && b->is_write,
                                               .through_aliasing = through_aliasing};
}

static void note_verdict(struct algebra *algebra, struct findings *findings, struct verdict verdict,
                         const struct access *a, const struct access *b)
{
    findings->sizes = formula_and(algebra, findings->sizes, verdict.apart_if);
    if (verdict.apart_if == &formula_false)
        note(findings, verdict.is_proven ? DEPENDENCE_PROVEN : DEPENDENCE_POSSIBLE, a, b, false);
    else if (verdict.apart_if != &formula_true)
        note(findings, DEPENDENCE_GUARDED, a, b, false);
}

static bool is_one_place(const struct base *a, const struct base *b)
{
    return a == b && a->variation == VARIATION_FIXED;
}

static void note_rows(struct findings *findings, const struct access *a, const struct access *b)
{
    if (findings->dependence.kind >= DEPENDENCE_POSSIBLE)
        return;
    note(findings, DEPENDENCE_POSSIBLE, a, b, true);
    findings->dependence.through_rows = aliasing_are_rows(a->address.base, b->address.base);
}

/* Compares accesses through two pointers loaded from one table or struct. Two pointer members of a struct may alias,
 * just as any two pointers may. */
static void compare_rows(const struct conflict_test *test, struct findings *findings, const struct access *a,
                         const struct access *b)
{
    struct verdict verdict = conflict_between(test, a, b, true);
    note_verdict(test->algebra, findings, verdict, a, b);
    if (a->address.base->is_restrict && b->address.base->is_restrict)
        return;
    if (findings->row_pairs && rows_table(a->address.base))
        LIST_PUSH(test->algebra->arena, *findings->row_pairs, (struct access_pair){a, b});
    else
        note_rows(findings, a, b);
}

static void compare(const struct conflict_test *test, struct findings *findings, const struct access *a,
                    const struct access *b)
{
    const struct base *base = a->address.base;
    if (is_one_place(base, b->address.base)) {
        if (base->is_private || (a->is_scalar && b->is_scalar) || (a->reduced && a->reduced == b->reduced))
            return;
        note_verdict(test->algebra, findings, conflict_between(test, a, b, false), a, b);
        /* The model took a stable load never to change, so even a store in the same iteration is a conflict. */
        if ((a->is_stable || b->is_stable) && findings->dependence.kind < DEPENDENCE_POSSIBLE) {
            struct conflict_test anywhere = {test->algebra, test->solver, test->results, {0}, {0}};
            note_verdict(test->algebra, findings,
                         (struct verdict){conflict_between(&anywhere, a, b, false).apart_if, false}, a, b);
        }
    } else if (aliasing_are_rows(base, b->address.base)) {
        if (!aliasing_types_are_apart(a->lvalue, b->lvalue))
            compare_rows(test, findings, a, b);
    } else if (base == b->address.base) {
        note(findings, DEPENDENCE_POSSIBLE, a, b, false);
    }
}

/* A slot is an access's position in one dimension of an array, where only the loop's index moves it along that
 * dimension. Two accesses with the same slot cannot overlap in different iterations. This cheap test settles most pairs
 * in a long body. */
struct slot {
    struct poly position;
    int64_t bytes, array_bytes; /* 0 if the access has no slot */
};

static struct slot slot_of(struct algebra *algebra, const struct access *access, struct symbol *iterator)
{
    struct container own = {.offset = access->address.offset, .size = access->size, .outer = access->address.container};
    for (const struct container *part = &own; part->outer && !access->is_stable; part = part->outer) {
        struct slot slot = {poly_subtract(algebra, part->offset, part->outer->offset), 0, 0};
        struct poly stride = poly_coefficient(algebra, slot.position, iterator), rest;
        int64_t step = 0;
        if (part->outer->is_first_row || !poly_is_constant(part->size, &slot.bytes) ||
            !poly_is_constant(stride, &step) || !poly_is_constant(part->outer->size, &slot.array_bytes) ||
            step < slot.bytes || step <= 0 ||
            poly_varies(poly_substitute(algebra, slot.position, iterator, (struct poly){0})))
            continue;
        poly_divide(algebra, part->outer->offset, part->outer->size, &rest);
        if (!rest.count)
            return slot;
    }
    return (struct slot){0};
}

static bool is_same_slot(const struct slot *a, const struct slot *b)
{
    return a->bytes && a->bytes == b->bytes && a->array_bytes == b->array_bytes && poly_equal(a->position, b->position);
}

static void compare_all(const struct conflict_test *test, struct findings *findings, const struct model *model,
                        bool ignore_atomics)
{
    access_list accesses = model->accesses;
    struct slot *slots = arena_allocate(test->algebra->arena, (accesses.count + 1) * sizeof *slots);
    FOR_EACH (access, accesses)
        slots[access_at] = slot_of(test->algebra, access, model->focus.iterator);
    /* A read makes a clearer message than a second write, so reads come first. */
    for (int with_writes = 0; with_writes < 2; with_writes++) {
        FOR_EACH (write, accesses) {
            for (size_t i = with_writes ? write_at : 0; i < accesses.count && write->is_write; i++) {
                const struct access *other = accesses.items[i];
                if (findings->dependence.kind == DEPENDENCE_PROVEN || !algebra_spend(test->algebra, 1))
                    return;
                if (is_one_place(write->address.base, other->address.base) && is_same_slot(&slots[write_at], &slots[i]))
                    continue;
                if (other->is_write == with_writes && !(ignore_atomics && write->is_atomic && other->is_atomic))
                    compare(test, findings, write, other);
            }
        }
    }
}

static struct poly separation_of(struct algebra *algebra, struct symbol *first, struct symbol *second)
{
    return poly_subtract(algebra, poly_of_symbol(algebra, first), poly_twin(algebra, poly_of_symbol(algebra, second)));
}

/* The condition under which the memory of each inferred reduction exists. It is needed because a reduction stores its
 * result even if no iteration would have. */
static const struct formula *reduced_places_exist(struct algebra *algebra, const struct model *model,
                                                  const struct dependence_query *query, struct findings *findings)
{
    const struct formula *all = &formula_true;
    FOR_EACH (access, model->accesses) {
        if (!access->is_write || (size_t)access->reduced <= query->first_inferred)
            continue;
        all = formula_and(algebra, all, model_bytes_exist(algebra, model, access));
        if (all == &formula_false)
            note(findings, DEPENDENCE_POSSIBLE, access, access, false);
    }
    return all;
}

/* The condition that the guard's unsigned 64-bit values are within 2^60 of zero when read as signed. The model reads
 * them as signed, which misorders two values on opposite sides of 2^63. */
static const struct formula *sizes_are_moderate(struct algebra *algebra, const struct formula *guard)
{
    const int64_t largest = INT64_C(1) << 60;
    const struct formula *all = &formula_true;
    symbol_list symbols = {0};
    formula_add_symbols(algebra, guard, &symbols);
    FOR_EACH (symbol, symbols) {
        const struct type *type = symbol->kind == SYMBOL_PARAMETER ? symbol->variable->type
                                  : symbol->kind == SYMBOL_LOAD    ? symbol->value->type
                                                                   : &type_int;
        struct poly value = poly_of_symbol(algebra, symbol);
        if (type_is_integer(type) && !type->is_signed && type->size == type_long.size)
            all = formula_and(algebra, all,
                              formula_and(algebra, formula_ordered(algebra, (struct poly){0}, -largest, value),
                                          formula_ordered(algebra, value, -largest, (struct poly){0})));
    }
    return all;
}

static struct expr *express_guard(struct arena *arena, const struct model *model, const struct formula *formula)
{
    struct expr *guard = express_formula(arena, formula);
    for (size_t i = model->preconditions.count; i-- > 0;)
        guard = build_binary(arena, OPERATOR_AND, model->preconditions.items[i], guard);
    return guard;
}

/* Adds the calls of libacc that test rows for overlap. They come last in the guard, because they cost the most. */
static void guard_rows(const struct conflict_test *test, const struct model *model,
                       const struct dependence_query *query, struct findings *findings)
{
    struct dependence *dependence = &findings->dependence;
    if (!findings->row_pairs || !findings->row_pairs->count || dependence->kind > DEPENDENCE_GUARDED)
        return;
    struct expr *guard = dependence->guard;
    const struct access_pair *failed = rows_guard(test, model, query, *findings->row_pairs, &guard);
    if (failed) {
        note_rows(findings, failed->write, failed->other);
        return;
    }
    note(findings, DEPENDENCE_GUARDED, findings->row_pairs->items[0].write, findings->row_pairs->items[0].other, true);
    dependence->guard = guard;
    dependence->guard_tests_aliasing = dependence->guard_tests_rows = true;
}

static struct dependence judge(struct analysis *analysis, struct algebra *algebra, const struct model *model,
                               const struct dependence_query *query, bool may_test_rows)
{
    if (model->obstacles[0])
        return (struct dependence){.kind = DEPENDENCE_CALL, .source = model->obstacles[0]};
    struct conflict_test test = {algebra, analysis->solver, analysis->arena,
                                 separation_of(algebra, model->focus.iterator, model->focus.iterator), query->apart};
    access_pair_list row_pairs = {0};
    struct findings findings = {.sizes = model->assumption, .row_pairs = may_test_rows ? &row_pairs : NULL};
    compare_all(&test, &findings, model, query->ignore_atomics);
    const struct formula *exist = reduced_places_exist(algebra, model, query, &findings);
    struct dependence *dependence = &findings.dependence;
    if (dependence->kind > DEPENDENCE_GUARDED || query->wants_only_proof)
        return *dependence;
    struct aliasing aliasing = aliasing_of(&test, model, query->function ? analysis->origins : NULL,
                                           query->ignore_atomics, findings.row_pairs);
    if (aliasing.apart_if != &formula_true)
        note(&findings, aliasing.apart_if == &formula_false ? DEPENDENCE_POSSIBLE : DEPENDENCE_GUARDED, aliasing.write,
             aliasing.other, true);
    const struct formula *guard = formula_and(algebra, formula_and(algebra, exist, findings.sizes), aliasing.apart_if);
    if (guard->size && !algebra->is_exhausted) {
        dependence->kind = DEPENDENCE_GUARDED;
        dependence->guard =
            express_guard(analysis->arena, model, formula_and(algebra, guard, sizes_are_moderate(algebra, guard)));
        dependence->guard_tests_sizes = findings.sizes != &formula_true;
        dependence->guard_tests_aliasing = aliasing.apart_if != &formula_true;
    }
    guard_rows(&test, model, query, &findings);
    return *dependence;
}

/* An answer, with the assumptions behind it. They show what another attempt could do differently. */
struct attempt {
    struct dependence dependence;
    bool assumes_no_wrapping, has_stable_load, has_doubtful_quotient;
};

enum assumptions { ASSUME_NOTHING, ASSUME_NO_WRAPPING, ASSUME_PLAIN_QUOTIENTS };

static struct attempt attempt(struct analysis *analysis, const struct dependence_query *query,
                              enum assumptions assumptions, bool names_loads)
{
    struct algebra algebra = {.arena = arena_create()};
    struct model_request request = {.results = analysis->arena,
                                    .scope = query->scope,
                                    .focus = query->loop,
                                    .privates = query->privates,
                                    .private_targets = query->private_targets,
                                    .reduced = query->reduced,
                                    .assumes_no_wrapping = assumptions >= ASSUME_NO_WRAPPING,
                                    .assumes_plain_quotients = assumptions == ASSUME_PLAIN_QUOTIENTS,
                                    .names_loads = names_loads};
    struct model model = model_build(&algebra, &request);
    struct attempt result = {{.kind = DEPENDENCE_BUDGET},
                             .assumes_no_wrapping = model.assumption != &formula_true,
                             .has_doubtful_quotient = model.has_doubtful_quotient};
    if (!algebra.is_exhausted && model.focus.iterator)
        result.dependence = judge(analysis, &algebra, &model, query, query->region && !names_loads);
    if (algebra.is_exhausted)
        result.dependence = (struct dependence){.kind = DEPENDENCE_BUDGET};
    result.dependence.guard_loads = names_loads && result.dependence.guard;
    FOR_EACH (access, model.accesses)
        result.has_stable_load |= access->is_stable && !access->reduced;
    arena_destroy(algebra.arena);
    return result;
}

/* Tries with no wrapping assumed, and then with plain quotients assumed too. If iterations conflict only when a
 * negative number is divided, or when a size is odd, the answer should be a guard and not a dependence. */
static struct attempt attempt_assuming(struct analysis *analysis, const struct dependence_query *query,
                                       bool names_loads)
{
    struct attempt first = attempt(analysis, query, ASSUME_NO_WRAPPING, names_loads);
    if (!first.has_doubtful_quotient || first.dependence.kind <= DEPENDENCE_GUARDED ||
        first.dependence.kind == DEPENDENCE_CALL)
        return first;
    struct dependence plain = attempt(analysis, query, ASSUME_PLAIN_QUOTIENTS, names_loads).dependence;
    if (plain.kind < first.dependence.kind) {
        first.dependence = plain;
        first.assumes_no_wrapping = false;
    }
    return first;
}

struct dependence dependence_of_loop(struct analysis *analysis, const struct dependence_query *query)
{
    if (query->function)
        analysis->origins = origins_of(analysis->arena, query->function, analysis->origins);
    struct attempt first = attempt_assuming(analysis, query, false);
    enum dependence_kind kind = first.dependence.kind;
    if (kind == DEPENDENCE_POSSIBLE && query->may_load && (first.has_stable_load || query->scope != query->loop)) {
        struct dependence loading = attempt_assuming(analysis, query, true).dependence;
        return loading.kind == DEPENDENCE_BUDGET ? first.dependence : loading;
    }
    if (query->wants_only_proof || !first.assumes_no_wrapping || kind != DEPENDENCE_GUARDED ||
        first.dependence.guard_tests_aliasing)
        return first.dependence;
    /* Try without assumptions: the arithmetic that might wrap may not affect any subscript, and then no guard is
     * needed. */
    struct dependence exact = attempt(analysis, query, ASSUME_NOTHING, false).dependence;
    return exact.kind == DEPENDENCE_NONE ? exact : first.dependence;
}

/* ---- Between two statements ---- */

static bool have_same_iterations(const struct counted_loop *a, const struct counted_loop *b)
{
    return a->comparison != OPERATOR_NONE && a->comparison == b->comparison && poly_equal(a->first, b->first) &&
           poly_equal(a->limit, b->limit) && poly_equal(a->step, b->step) && !poly_varies(a->first) &&
           !poly_varies(a->limit) && !poly_varies(a->step);
}

static void compare_parts(const struct conflict_test *test, struct findings *findings, const struct access *a,
                          const struct access *b)
{
    const struct base *base_a = a->address.base, *base_b = b->address.base;
    bool in_rows = !is_one_place(base_a, base_b);
    if (in_rows && !aliasing_are_rows(base_a, base_b)) {
        /* A pointer that the model lost track of may alias any other pointer, or any object whose address was
         * copied. */
        if (base_a == base_b || (base_a->kind == BASE_UNKNOWN && (base_b->is_copied || base_b->kind != BASE_OBJECT)) ||
            (base_b->kind == BASE_UNKNOWN && (base_a->is_copied || base_a->kind != BASE_OBJECT)))
            note(findings, DEPENDENCE_POSSIBLE, a, b, base_a != base_b);
        return;
    }
    struct verdict verdict = conflict_between(test, a, b, in_rows);
    if (verdict.apart_if != &formula_true)
        note(findings, verdict.is_proven ? DEPENDENCE_PROVEN : DEPENDENCE_POSSIBLE, a, b, false);
}

static struct dependence judge_parts(struct analysis *analysis, struct algebra *algebra, const struct model *model)
{
    if (model->obstacles[1] || model->obstacles[2])
        return (struct dependence){.kind = DEPENDENCE_CALL, .source = model->obstacles[model->obstacles[1] ? 1 : 2]};
    struct conflict_test test = {algebra, analysis->solver, analysis->arena, {0}, {0}};
    if (have_same_iterations(&model->parts[0], &model->parts[1]))
        test.separation = separation_of(algebra, model->parts[0].iterator, model->parts[1].iterator);
    struct findings findings = {0};
    FOR_EACH (a, model->accesses)
        FOR_EACH (b, model->accesses)
            if (a->part == 1 && b->part == 2 && (a->is_write || b->is_write) &&
                findings.dependence.kind != DEPENDENCE_PROVEN && algebra_spend(algebra, 1))
                compare_parts(&test, &findings, a, b);
    return findings.dependence;
}

struct dependence dependence_between(struct analysis *analysis, const struct stmt *scope, const struct stmt *earlier,
                                     const struct stmt *later)
{
    struct algebra algebra = {.arena = arena_create()};
    struct model model = model_build(
        &algebra, &(struct model_request){.results = analysis->arena, .scope = scope, .parts = {earlier, later}});
    struct dependence dependence = judge_parts(analysis, &algebra, &model);
    if (algebra.is_exhausted)
        dependence = (struct dependence){.kind = DEPENDENCE_BUDGET};
    arena_destroy(algebra.arena);
    return dependence;
}
