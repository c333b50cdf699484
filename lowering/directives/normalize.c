/* The `normalize` pass removes the directives from device code, so that later passes see nearly plain C. Every `for`
 * gets a loop plan, which records its directive and its reductions. Private clauses become declarations, atomic
 * constructs are checked and become STMT_ATOMIC, and static variables move to file scope. */
#include "lowering/directives/normalize.h"

#include "lowering/directives/atomic.h"
#include "lowering/directives/host_services.h"
#include "lowering/directives/parts.h"
#include "lowering/directives/privatize.h"
#include "lowering/passes.h"
#include "lowering/rewrite.h"

struct normalizer {
    struct plan *plan;
    const struct construct *construct;
};

enum loop_claim loop_claim(const struct loop_plan *loop, const struct construct *construct)
{
    enum directive_kind around = construct ? construct->directive->kind : DIRECTIVE_ROUTINE;
    if (around == DIRECTIVE_SERIAL)
        return CLAIM_SEQUENTIAL;
    if (!loop->directive)
        return CLAIM_UNKNOWN;
    around = loop->is_inlined ? DIRECTIVE_ROUTINE : around;
    enum loop_claim claim = CLAIM_SEQUENTIAL;
    for (enum device_kind device = 0; device < DEVICE_KIND_COUNT; device++) {
        if (directive_clause_for(loop->directive, CLAUSE_SEQ, device))
            continue;
        if (directive_clause_for(loop->directive, CLAUSE_AUTO, device) ||
            (around == DIRECTIVE_KERNELS && !directive_clause_for(loop->directive, CLAUSE_INDEPENDENT, device)))
            return CLAIM_UNKNOWN;
        claim = CLAIM_INDEPENDENT;
    }
    return claim;
}

/* The number of nested loops that the directive applies to. Where device types differ, this is the smallest number. */
static int associated_loops(const struct directive *directive)
{
    int fewest = 0;
    for (enum device_kind device = 0; device < DEVICE_KIND_COUNT; device++) {
        const struct clause *collapse = directive_clause_for(directive, CLAUSE_COLLAPSE, device);
        const struct clause *tile = directive_clause_for(directive, CLAUSE_TILE, device);
        int count = collapse ? collapse->number : 1;
        if (tile && (int)tile->values.count > count)
            count = (int)tile->values.count;
        if (!fewest || count < fewest)
            fewest = count;
    }
    return fewest;
}

/* The `for` loop among the statements of the loop's body, or null unless there is exactly one. */
static struct stmt *only_inner_loop(const struct stmt *loop)
{
    struct stmt *body = stmt_unwrapped(loop->body);
    if (body->kind != STMT_BLOCK)
        return body->kind == STMT_FOR ? body : NULL;
    struct stmt *found = NULL;
    FOR_EACH (child, body->children) {
        if (stmt_unwrapped(child)->kind != STMT_FOR)
            continue;
        if (found)
            return NULL;
        found = stmt_unwrapped(child);
    }
    return found;
}

static bool is_reducible(const struct type *type, enum operator_kind op)
{
    type = type_innermost(type);
    if (type->kind == TYPE_RECORD) {
        FOR_EACH (member, type->record->members)
            if (member->is_bit_field || !is_reducible(member->type, op))
                return false;
        return !type->record->is_union;
    }
    if (op >= OPERATOR_BIT_AND && op <= OPERATOR_BIT_XOR)
        return type_is_integer(type);
    return type_is_arithmetic(type) && (type->kind != TYPE_COMPLEX || op < OPERATOR_MAX);
}

static void add_reductions(struct plan *plan, const struct directive *directive, reduction_list *reductions)
{
    FOR_EACH (clause, directive->clauses) {
        if (clause->kind != CLAUSE_REDUCTION)
            continue;
        FOR_EACH (item, clause->items) {
            struct reduction reduction = {.op = clause->op, .text = item->text};
            if (!section_of_item(plan, item, &reduction.section))
                continue;
            const struct type *type = reduction.section.base->type;
            if (is_reducible(reduction.section.length ? type->target : type, clause->op))
                LIST_PUSH(plan->arena, *reductions, reduction);
            else
                diagnose_error(plan->diagnostics, item->offset,
                               "'%s' cannot be reduced with '%s'; name numbers for which that operator is defined, "
                               "and give a pointer its bounds",
                               item->text, operator_spelling(clause->op));
        }
    }
}

static void unify_reduced_parts(struct plan *plan, const struct directive *directive, struct stmt *code,
                                const struct stmt *loop)
{
    FOR_EACH (clause, directive->clauses)
        if (clause->kind == CLAUSE_REDUCTION)
            FOR_EACH (item, clause->items)
                unify_spellings(plan, code, loop, item, true);
}

static void check_independent_loop(struct plan *plan, const struct stmt *loop)
{
    const struct stmt *jump = find_jump_out(loop->body, JUMP_BREAK | JUMP_RETURN | JUMP_GOTO);
    if (jump)
        diagnose_error(plan->diagnostics, jump->span.begin,
                       "this jump leaves a parallel loop; test a flag in each iteration, or mark the loop 'seq'");
}

/* Declares a private copy of each item. For speed, consecutive items that are whole variables are replaced together, in
 * one walk of the code. */
static void apply_private_clauses(struct plan *plan, const struct directive *directive, struct stmt *code,
                                  stmt_list loops)
{
    struct arena *arena = plan->arena;
    variable_list indices = indices_of(arena, loops), used = effects_of_stmt(arena, code).used, waiting = {0};
    FOR_EACH (clause, directive->clauses) {
        FOR_EACH (item, clause->items) {
            struct section section;
            if (clause->kind != CLAUSE_PRIVATE || LIST_HAS(indices, item->variable) ||
                !LIST_HAS(used, item->variable) || !section_of_item(plan, item, &section))
                continue;
            if (item->base->kind == EXPR_VARIABLE && !section.length) {
                LIST_ADD(arena, waiting, item->variable);
                continue;
            }
            privatize_variables(arena, code, waiting);
            waiting = (variable_list){0};
            unify_spellings(plan, code, loops.count ? loops.items[0] : NULL, item, false);
            struct private_copy copy = privatize(arena, code, &section);
            declare_copy_in(arena, code, &copy);
            used = effects_of_stmt(arena, code).used;
        }
    }
    privatize_variables(arena, code, waiting);
}

static stmt_list collect_nest(struct plan *plan, const struct directive *directive, struct stmt *outer)
{
    stmt_list loops = {0};
    int wanted = associated_loops(directive);
    const struct clause *collapse = directive_clause(directive, CLAUSE_COLLAPSE);
    for (struct stmt *loop = outer; (int)loops.count < wanted; loop = only_inner_loop(loop)) {
        if (!loop || (loop != outer && loop->loop->directive)) {
            diagnose_error(plan->diagnostics, collapse ? collapse->offset : directive->span.begin,
                           "this directive needs %d nested loops with no directives of their own, but has %d; lower "
                           "the count",
                           wanted, (int)loops.count);
            break;
        }
        bool is_forced = collapse && collapse->modifiers & MODIFIER_FORCE;
        if (loop != outer && !is_forced && plan->options->frontend.strict &&
            tight_inner_loop(loops.items[loops.count - 1]) != loop)
            diagnose_error(plan->diagnostics, loop->span.begin,
                           "there is code between the collapsed loops; write 'collapse(force:%d)'", wanted);
        LIST_PUSH(plan->arena, loops, loop);
    }
    return loops;
}

/* `stmt` is the directive's statement, already normalised. */
static void attach_loop_directive(const struct normalizer *normalizer, const struct directive *directive,
                                  struct stmt *stmt)
{
    struct plan *plan = normalizer->plan;
    struct stmt *outer = stmt_unwrapped(stmt);
    if (outer->kind != STMT_FOR || outer->loop->directive) {
        diagnose_error(plan->diagnostics, stmt->span.begin,
                       "a '%s' directive must be followed by a 'for' loop; rewrite the loop or remove 'loop'",
                       directive_name(directive));
        return;
    }
    stmt_list loops = collect_nest(plan, directive, outer);
    struct stmt *private_scope = NULL;
    FOR_EACH (loop, loops) {
        loop->loop->directive = directive;
        loop->loop->is_collapsed = loop != outer;
        add_reductions(plan, directive, &loop->loop->reductions);
        if (loop_claim(loop->loop, normalizer->construct) == CLAIM_INDEPENDENT)
            check_independent_loop(plan, loop);
        if (!private_scope || stmt_unwrapped(private_scope) == loop)
            private_scope = loop->body;
    }
    if (loop_claim(outer->loop, normalizer->construct) != CLAIM_SEQUENTIAL)
        unify_reduced_parts(plan, directive, outer->body, outer);
    /* Sequential iterations share one private copy, so a value may pass from one to the next. */
    if (loop_claim(outer->loop, normalizer->construct) == CLAIM_SEQUENTIAL)
        private_scope = stmt;
    apply_private_clauses(plan, directive, private_scope, loops);
}

static void normalize_loop_directive(const struct normalizer *normalizer, const struct directive *directive,
                                     struct stmt *stmt)
{
    struct arena *arena = normalizer->plan->arena;
    const struct stmt *loop = stmt_unwrapped(stmt);
    stmt_list bounds = fix_section_bounds(normalizer->plan, directive, loop->kind == STMT_FOR ? loop->body : NULL);
    attach_loop_directive(normalizer, directive, stmt);
    for (size_t i = bounds.count; i-- > 0;)
        stmt_prepend(arena, stmt, bounds.items[i]);
}

static bool normalize_stmt(struct stmt *stmt, void *context);

static void normalize_directive(struct normalizer *normalizer, struct stmt *stmt)
{
    struct plan *plan = normalizer->plan;
    const struct directive *directive = stmt->directive;
    walk_stmt(stmt->body, &(struct visitor){.stmt = normalize_stmt, .context = normalizer});
    if (directive->kind == DIRECTIVE_ATOMIC && atomic_normalize(plan, stmt))
        return;
    *stmt = stmt->body ? *stmt->body : *build_block(plan->arena);
    if (directive->kind == DIRECTIVE_LOOP)
        normalize_loop_directive(normalizer, directive, stmt);
    else if (directive->kind != DIRECTIVE_CACHE && directive->kind != DIRECTIVE_ATOMIC)
        diagnose_error(plan->diagnostics, directive->span.begin,
                       "a '%s' directive cannot run on the device; move it out of the %s", directive_name(directive),
                       normalizer->construct ? "compute construct" : "routine");
}

static bool normalize_stmt(struct stmt *stmt, void *context)
{
    struct normalizer *normalizer = context;
    struct plan *plan = normalizer->plan;
    if (stmt->kind == STMT_DIRECTIVE) {
        normalize_directive(normalizer, stmt);
        return false;
    }
    if (stmt->kind == STMT_FOR)
        stmt->loop = ARENA_NEW(plan->arena, struct loop_plan, 0);
    if (stmt->kind == STMT_DECLARE && stmt->variable->storage == STORAGE_STATIC_LOCAL) {
        if (!plan_static(plan, stmt->variable))
            LIST_PUSH(plan->arena, plan->statics, (struct hoisted_static){stmt->variable, stmt->value});
        *stmt = *build_block(plan->arena);
    }
    return true;
}

struct function *bound_function(const struct plan *plan, const struct function *function)
{
    const struct clause *bind = directive_clause_for(function->routine, CLAUSE_BIND, plan_main_device(plan));
    return bind ? bind->bound : NULL;
}

static void bind_calls(struct plan *plan, struct stmt *code)
{
    FOR_EACH_OF (call, find_expressions(plan->arena, code, EXPR_CALL)) {
        struct function *callee = expr_callee(call);
        if (callee && bound_function(plan, callee)) {
            call->function = callee;
            call->operands.items[0]->function = bound_function(plan, callee);
        }
    }
}

void normalize_routine(struct plan *plan, struct stmt *body)
{
    walk_stmt(body, &(struct visitor){.stmt = normalize_stmt, .context = &(struct normalizer){plan, NULL}});
    bind_calls(plan, body);
    use_host_services(plan, body);
}

/* Handles a firstprivate member or element. The host copies it to a new variable, or copies its address if it is an
 * aggregate. The clause and the region's code are rewritten to use that variable. */
static void name_part(struct plan *plan, struct region *region, struct clause_item *item)
{
    struct arena *arena = plan->arena;
    unify_spellings(plan, region->body, NULL, item, false);
    const struct type *type = item->base->type;
    struct expr *value = clone_expr(arena, item->base);
    if (!type_is_scalar(type))
        value = item->ranges.count ? build_decay(arena, value) : build_address(arena, value);
    if (!type_is_scalar(type) && !item->ranges.count)
        LIST_PUSH(arena, item->ranges,
                  (struct range){build_integer(arena, &type_long, 0), build_integer(arena, &type_long, 1)});
    item->variable =
        build_temporary(arena, arena_format(arena, "part_%zu", item->offset), type_unqualified(arena, value->type));
    LIST_PUSH(arena, region->bounds, build_declare(arena, item->variable, value));
    struct expr *name = build_variable(arena, item->variable);
    replace_object(arena, region->body, item->base, type_is_scalar(type) ? name : object_at(arena, name, type));
    item->base = name;
}

static void name_firstprivate_parts(struct plan *plan, struct region *region)
{
    FOR_EACH (clause, region->construct->directive->clauses)
        FOR_EACH (item, clause->items)
            if (clause->kind == CLAUSE_FIRSTPRIVATE && item->base->kind != EXPR_VARIABLE)
                name_part(plan, region, item);
}

/* Gives each gang a copy of the firstprivate aggregates and sections that the region changes. A scalar is simply passed
 * by value, and an aggregate that is only read needs no copy. */
static void copy_firstprivates(struct plan *plan, struct region *region)
{
    struct arena *arena = plan->arena;
    struct effects effects = effects_of_stmt(arena, region->body);
    FOR_EACH (clause, region->construct->directive->clauses) {
        if (clause->kind != CLAUSE_FIRSTPRIVATE)
            continue;
        FOR_EACH (item, clause->items) {
            struct section section;
            bool is_pointer = item->variable->type->kind == TYPE_POINTER;
            bool is_changed = is_pointer ? item->ranges.count && LIST_HAS(effects.written_through, item->variable)
                                         : LIST_HAS(effects.written, item->variable);
            if (!section_of_item(plan, item, &section) || !is_changed || type_is_arithmetic(item->variable->type))
                continue;
            struct private_copy copy = privatize(arena, region->body, &section);
            LIST_PUSH(arena, copy.declarations,
                      build_initialization(arena, build_variable(arena, copy.storage), copy.original));
            declare_copy_in(arena, region->body, &copy);
        }
    }
}

void normalize_region(struct plan *plan, struct region *region)
{
    const struct directive *directive = region->construct->directive;
    struct normalizer normalizer = {plan, region->construct};
    const struct stmt *jump = find_jump_out(region->body, JUMP_BREAK | JUMP_CONTINUE | JUMP_RETURN | JUMP_GOTO);
    if (jump) {
        diagnose_error(plan->diagnostics, jump->span.begin,
                       "this jump leaves the '%s' construct; set a flag instead, and test it after the construct",
                       directive_name(directive));
        return;
    }
    region->bounds = fix_section_bounds(plan, directive, region->body);
    walk_stmt(region->body, &(struct visitor){.stmt = normalize_stmt, .context = &normalizer});
    bind_calls(plan, region->body);
    use_host_services(plan, region->body);
    if (directive->is_combined) {
        attach_loop_directive(&normalizer, directive, region->body);
    } else {
        apply_private_clauses(plan, directive, region->body, (stmt_list){0});
        add_reductions(plan, directive, &region->reductions);
        unify_reduced_parts(plan, directive, region->body, NULL);
    }
    name_firstprivate_parts(plan, region);
    copy_firstprivates(plan, region);
}
