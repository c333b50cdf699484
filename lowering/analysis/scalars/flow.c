/* Follows a value by forward data-flow analysis. The state is the set of the variable's bytes that may still hold the
 * value, and is empty where control cannot reach. Short counted loops over an array or struct are unrolled, so that a
 * loop that fills an array is seen to overwrite all of it. */
#include "lowering/analysis/scalars/flow.h"

#include "frontend/tree/query.h"
#include "frontend/tree/walk.h"
#include "lowering/analysis/effects.h"
#include "lowering/analysis/effects/privates.h"
#include "lowering/analysis/library.h"
#include "lowering/analysis/loop_form.h"
#include "lowering/analysis/scalars/cells.h"
#include "lowering/plan.h"

#include <limits.h>

enum { UNROLL_BUDGET = 8192 };

struct known_index {
    const struct variable *index;
    int64_t value;
    struct known_index *outer;
    bool is_used;
};

struct label {
    const char *name;
    struct cells arriving;
    bool is_inside;
};

struct flow {
    struct arena *arena;
    const struct variable *variable;
    const struct stmt *start;
    struct outline *outline;
    struct flow_survey survey;
    bool is_survey;      /* this run only fills `survey`, and follows a dummy variable */
    bool is_iteration;   /* the code is a loop, and only one iteration is followed */
    bool pointers_reach; /* any access through a pointer counts as a read */
    struct cells live, leaving;
    struct cells *breaking, *continuing, *switching;
    bool has_default;
    LIST(struct label *) labels;
    bool labels_grew;
    struct known_index *known;
    int unrolled;
    struct flow_result result;
};

/* The bytes of the variable that an lvalue names: exactly those if `is_exact`, and otherwise a range that includes
 * them. */
struct part {
    uint64_t first, count;
    bool is_exact;
};

static void flow_expr(struct flow *flow, const struct expr *expr);
static void flow_stmt(struct flow *flow, const struct stmt *stmt);

static bool evaluate(const struct flow *flow, const struct expr *expr, int64_t *value)
{
    if (expr->kind == EXPR_VARIABLE) {
        struct known_index *known = flow->known;
        while (known && known->index != expr->variable)
            known = known->outer;
        if (!known)
            return false;
        *value = known->value;
        known->is_used = true;
        return true;
    }
    if (expr->kind != EXPR_BINARY && expr->kind != EXPR_UNARY && expr->kind != EXPR_CONVERT)
        return expr_constant(expr, value);
    struct expr folded = *expr, constants[2], *operands[] = {&constants[0], &constants[1]};
    folded.operands.items = operands;
    FOR_EACH (operand, expr->operands) {
        if (!evaluate(flow, operand, value))
            return false;
        constants[operand_at] = (struct expr){.kind = EXPR_INTEGER, .type = operand->type, .integer = *value};
    }
    return expr_constant(&folded, value);
}

/* Whether this is the variable being followed. Every place that can affect a variable's flow calls this, so a survey
 * sees all such variables. */
static bool is_followed(struct flow *flow, struct variable *variable)
{
    if (flow->is_survey && variable)
        LIST_ADD(flow->arena, flow->survey.variables, variable);
    return variable == flow->variable;
}

static struct part whole(const struct flow *flow)
{
    return (struct part){0, cells_can_split(flow->variable->type) ? flow->variable->type->size : 1, true};
}

static struct part part_of(const struct flow *flow, const struct expr *lvalue)
{
    if (lvalue->kind == EXPR_VARIABLE)
        return whole(flow);
    const struct expr *array = lvalue_array(lvalue);
    struct part outer = part_of(flow, array ? array : lvalue->operands.items[0]);
    uint64_t size = lvalue->type->size;
    int64_t index;
    if (outer.is_exact && cells_can_split(flow->variable->type)) {
        if (lvalue->kind == EXPR_MEMBER && !lvalue->member->is_bit_field)
            return (struct part){outer.first + lvalue->member->bit_offset / CHAR_BIT, size, true};
        if (array && lvalue->kind == EXPR_INDEX && lvalue->operands.items[0]->kind == EXPR_DECAY &&
            evaluate(flow, lvalue->operands.items[1], &index) && index >= 0 && index < array->type->length)
            return (struct part){outer.first + index * size, size, true};
    }
    outer.is_exact = false;
    return outer;
}

static void note_read(struct flow *flow, struct part part, size_t offset)
{
    if (!flow->result.is_read && cells_hold_any(&flow->live, part.first, part.count)) {
        flow->result.is_read = true;
        flow->result.read_at = offset;
    }
}

static void note_write(struct flow *flow, struct part part, size_t offset)
{
    if (!flow->result.written_at)
        flow->result.written_at = offset;
    if (part.is_exact)
        cells_remove(&flow->live, part.first, part.count);
}

/* Follows the flow through the computation of the lvalue's address. */
static void flow_address(struct flow *flow, const struct expr *lvalue)
{
    if (lvalue->kind == EXPR_MEMBER || lvalue->kind == EXPR_UNARY) {
        flow_address(flow, lvalue->operands.items[0]);
    } else if (lvalue_array(lvalue)) {
        flow_address(flow, lvalue_array(lvalue));
        for (; lvalue->kind != EXPR_DECAY; lvalue = lvalue->operands.items[0])
            if (lvalue->operands.count > 1)
                flow_expr(flow, lvalue->operands.items[1]);
    } else if (lvalue->kind == EXPR_INDEX || lvalue->kind == EXPR_DEREFERENCE) {
        FOR_EACH (operand, lvalue->operands)
            flow_expr(flow, operand);
    } else if (lvalue->kind != EXPR_VARIABLE) {
        flow_expr(flow, lvalue);
    }
}

static void flow_load(struct flow *flow, const struct expr *lvalue)
{
    flow_address(flow, lvalue);
    struct variable *owner = lvalue_owner(lvalue);
    if (is_followed(flow, owner))
        note_read(flow, part_of(flow, lvalue), lvalue->span.begin);
    else if (!owner && flow->pointers_reach)
        note_read(flow, whole(flow), lvalue->span.begin);
}

static void flow_assignment(struct flow *flow, const struct expr *expr)
{
    const struct expr *target = expr->operands.items[0];
    if (expr->kind == EXPR_ASSIGN && expr->op == OPERATOR_NONE)
        flow_address(flow, target);
    else
        flow_load(flow, target);
    if (expr->kind == EXPR_ASSIGN)
        flow_expr(flow, expr->operands.items[1]);
    if (is_followed(flow, lvalue_owner(target)))
        note_write(flow, part_of(flow, target), target->span.begin);
}

static void flow_call(struct flow *flow, const struct expr *call)
{
    FOR_EACH (operand, call->operands)
        flow_expr(flow, operand);
    const struct function *callee = expr_callee(call);
    if (library_is_pure(callee))
        return;
    flow->survey.calls |= !library_name(callee);
    bool is_read = flow->pointers_reach;
    if (!is_read && variable_is_static(flow->variable) && !library_name(callee)) {
        struct effects effects = effects_of_expr(flow->arena, call);
        is_read = effects_callees_use(flow->arena, &effects, flow->variable);
    }
    if (is_read)
        note_read(flow, whole(flow), call->span.begin);
}

static bool flow_extent(struct expr *extent, void *flow)
{
    flow_expr(flow, extent);
    return false;
}

/* Declaring or using a variable-length array reads the variables that hold its lengths. */
static void flow_lengths(struct flow *flow, const struct variable *array)
{
    for (const struct type *type = array->type; type; type = type->target)
        if (type->kind == TYPE_ARRAY)
            flow_expr(flow, type->extent);
}

static void flow_expr(struct flow *flow, const struct expr *expr)
{
    if (!expr)
        return;
    if (expr->kind == EXPR_VARIABLE)
        flow_lengths(flow, expr->variable);
    walk_named_extents(expr, &(struct visitor){.expr = flow_extent, .context = flow});
    struct expr *const *operands = expr->operands.items;
    if (expr->kind == EXPR_VARIABLE || expr->kind == EXPR_INDEX || expr->kind == EXPR_DEREFERENCE ||
        expr->kind == EXPR_MEMBER) {
        flow_load(flow, expr);
    } else if (expr->kind == EXPR_ADDRESS || expr->kind == EXPR_DECAY) {
        flow_address(flow, operands[0]);
        if (is_followed(flow, lvalue_owner(operands[0]))) {
            note_read(flow, whole(flow), expr->span.begin);
            note_write(flow, (struct part){0}, expr->span.begin);
        }
    } else if (expr_is_assignment(expr)) {
        flow_assignment(flow, expr);
    } else if (expr->kind == EXPR_CALL || expr->kind == EXPR_OPAQUE) {
        flow_call(flow, expr);
    } else if (expr->kind == EXPR_STATEMENT) {
        flow_stmt(flow, expr->block);
    } else if (expr->kind == EXPR_CONDITIONAL || expr->op == OPERATOR_AND || expr->op == OPERATOR_OR) {
        flow_expr(flow, operands[0]);
        struct cells other = flow->live;
        flow_expr(flow, operands[1]);
        struct cells taken = flow->live;
        flow->live = other;
        flow_expr(flow, expr->kind == EXPR_CONDITIONAL ? operands[2] : NULL);
        cells_join(&flow->live, &taken);
    } else {
        FOR_EACH (operand, expr->operands)
            flow_expr(flow, operand);
    }
}

static void flow_if(struct flow *flow, const struct stmt *stmt)
{
    flow_expr(flow, stmt->value);
    int64_t test;
    if (flow->known && evaluate(flow, stmt->value, &test)) {
        flow_stmt(flow, test ? stmt->body : stmt->otherwise);
        return;
    }
    struct cells other = flow->live;
    flow_stmt(flow, stmt->body);
    struct cells taken = flow->live;
    flow->live = other;
    flow_stmt(flow, stmt->otherwise);
    cells_join(&flow->live, &taken);
}

static void flow_loop_body(struct flow *flow, const struct stmt *loop, struct cells *exits)
{
    struct cells continued = {0}, *breaking = flow->breaking, *continuing = flow->continuing;
    flow->breaking = exits;
    flow->continuing = &continued;
    flow_stmt(flow, loop->body);
    flow->breaking = breaking;
    flow->continuing = continuing;
    cells_join(&flow->live, &continued);
    flow_expr(flow, loop->step);
}

/* Whether the loop's condition is known to be `wanted` for that value of its index. */
static bool condition_is(struct flow *flow, const struct stmt *loop, struct known_index *index, bool wanted)
{
    int64_t value;
    flow->known = index;
    bool is_known = evaluate(flow, loop->value, &value);
    flow->known = index->outer;
    return is_known && (value != 0) == wanted;
}

static bool names_variable(const struct flow *flow, const struct stmt *stmt)
{
    const struct guide *guide = outline_guide(flow->outline, stmt);
    if (guide)
        return guide_has_variable(guide, flow->variable);
    FOR_EACH (child, stmt->children)
        if (names_variable(flow, child))
            return true;
    return expr_uses(stmt->value, flow->variable) || expr_uses(stmt->step, flow->variable) ||
           (stmt->body && names_variable(flow, stmt->body)) ||
           (stmt->otherwise && names_variable(flow, stmt->otherwise));
}

static bool can_unroll(const struct flow *flow, const struct stmt *loop, const struct variable *index)
{
    if (type_is_scalar(flow->variable->type) || !cells_can_split(flow->variable->type) ||
        (flow->start && stmt_contains(loop->body, flow->start)))
        return false;
    struct effects effects = effects_of_stmt(flow->arena, loop->body);
    return !effects.has_labels && !LIST_HAS(effects.written, index) && !index->is_address_taken;
}

/* Runs the iterations that are known to happen. Returns whether they are all of them. */
static bool flow_first_iterations(struct flow *flow, const struct stmt *loop, struct cells *exits)
{
    struct loop_form form;
    struct known_index index = {.outer = flow->known};
    int64_t step;
    if (flow->is_survey || !names_variable(flow, loop->body) || !loop_form_match(flow->arena, loop, &form, NULL) ||
        !evaluate(flow, form.first, &index.value) || !evaluate(flow, form.step, &step))
        return false;
    index.index = form.index;
    bool unrolls = can_unroll(flow, loop, form.index);
    while (condition_is(flow, loop, &index, true) && flow->unrolled++ < UNROLL_BUDGET) {
        index.is_used = false;
        flow->known = unrolls ? &index : index.outer;
        flow_loop_body(flow, loop, exits);
        flow->known = index.outer;
        if (!index.is_used || cells_are_empty(&flow->live)) /* more iterations would find nothing new */
            return false;
        index.value =
            (int64_t)type_wrap(form.index->type, index.value + (form.subtracts ? -(uint64_t)step : (uint64_t)step));
    }
    return unrolls && condition_is(flow, loop, &index, false);
}

/* Follows the flow through the expressions that a loop's plan keeps from its directive. */
static void flow_clauses(struct flow *flow, const struct loop_plan *loop)
{
    const struct clause *gang = directive_clause(loop->directive, CLAUSE_GANG);
    flow_expr(flow, gang ? gang->chunk : NULL);
    FOR_EACH (reduction, loop->reductions) {
        flow_expr(flow, reduction.section.lower);
        flow_expr(flow, reduction.section.length);
    }
}

static void flow_loop(struct flow *flow, const struct stmt *loop)
{
    if (loop->kind == STMT_FOR && loop->loop)
        flow_clauses(flow, loop->loop);
    FOR_EACH (child, loop->children)
        flow_stmt(flow, child);
    struct cells exits = {0};
    if (loop->kind == STMT_DO)
        flow_loop_body(flow, loop, &exits);
    else
        flow_expr(flow, loop->value);
    if (flow_first_iterations(flow, loop, &exits)) {
        cells_join(&flow->live, &exits);
        return;
    }
    struct cells head = flow->live;
    do {
        flow->live = head;
        flow_expr(flow, loop->value);
        if (loop->value)
            cells_join(&exits, &flow->live);
        flow_loop_body(flow, loop, &exits);
    } while (cells_join(&head, &flow->live));
    flow->live = exits;
}

static void flow_switch(struct flow *flow, const struct stmt *stmt)
{
    flow_expr(flow, stmt->value);
    struct cells entry = flow->live, exits = {0}, *breaking = flow->breaking, *switching = flow->switching;
    bool had_default = flow->has_default;
    flow->breaking = &exits;
    flow->switching = &entry;
    flow->has_default = false;
    flow->live = (struct cells){0};
    flow_stmt(flow, stmt->body);
    cells_join(&flow->live, &exits);
    if (!flow->has_default)
        cells_join(&flow->live, &entry);
    flow->breaking = breaking;
    flow->switching = switching;
    flow->has_default = had_default;
}

static struct label *find_label(struct flow *flow, const char *name)
{
    FOR_EACH (label, flow->labels)
        if (!strcmp(label->name, name))
            return label;
    struct label *label = ARENA_NEW(flow->arena, struct label, .name = name);
    LIST_PUSH(flow->arena, flow->labels, label);
    return label;
}

static void flow_jump(struct flow *flow, const struct stmt *stmt)
{
    flow_expr(flow, stmt->value);
    struct cells *target = stmt->kind == STMT_BREAK ? flow->breaking : flow->continuing;
    flow->survey.returns |= stmt->kind == STMT_RETURN;
    flow->survey.jumps |= stmt->kind == STMT_GOTO || (stmt->kind != STMT_RETURN && !target);
    if (stmt->kind == STMT_GOTO)
        flow->labels_grew |= cells_join(&find_label(flow, stmt->label)->arriving, &flow->live);
    else
        cells_join(target && stmt->kind != STMT_RETURN ? target : &flow->leaving, &flow->live);
    flow->live = (struct cells){0};
}

static void flow_target(struct flow *flow, const struct stmt *stmt)
{
    flow->survey.is_entered |= stmt->kind == STMT_LABEL || !flow->switching;
    if (stmt->kind == STMT_LABEL) {
        struct label *label = find_label(flow, stmt->label);
        label->is_inside = true;
        cells_join(&flow->live, &label->arriving);
    } else if (flow->switching) {
        flow->has_default |= !stmt->value;
        cells_join(&flow->live, flow->switching);
    }
    flow_stmt(flow, stmt->body);
}

static void flow_directive(struct flow *flow, const struct stmt *stmt)
{
    FOR_EACH_OF (input, privates_clause_inputs(flow->arena, stmt))
        flow_expr(flow, input);
    variable_list privates = privates_of_directive(flow->arena, stmt);
    if (!LIST_HAS(privates, flow->variable)) {
        flow_stmt(flow, stmt->body);
    } else if (flow->start && stmt_contains(stmt->body, flow->start)) {
        flow->live = (struct cells){0};
        flow_stmt(flow, stmt->body);
        flow->live = (struct cells){0};
    }
}

/* Skips the statements of a long block, from position `at`, that cannot affect the flow. Returns the position of the
 * next one that can. */
static size_t pass_over(struct flow *flow, struct guide *guide, size_t at)
{
    size_t entry = guide_next_entry(guide, at, flow->start);
    bool seeks_write = flow->is_iteration && !flow->result.written_at;
    if (cells_are_empty(&flow->live) && !seeks_write)
        return entry;
    /* The guide knows nothing about unrolled indices, or about which write comes first. */
    const struct cells *live = flow->known || seeks_write ? NULL : &flow->live;
    size_t stop = flow->pointers_reach ? at : guide_next_stop(guide, at, flow->variable, live);
    size_t next = stop < entry ? stop : entry;
    if (guide_next_return(guide, at) < next)
        cells_join(&flow->leaving, &flow->live);
    return next;
}

static void flow_block(struct flow *flow, const struct stmt *block)
{
    struct guide *guide = outline_guide(flow->outline, block);
    for (size_t at = 0; !(flow->start && flow->result.is_read); at++) {
        at = guide ? pass_over(flow, guide, at) : at;
        if (at == block->children.count)
            break;
        flow_stmt(flow, block->children.items[at]);
    }
}

static void flow_stmt(struct flow *flow, const struct stmt *stmt)
{
    if (!stmt)
        return;
    switch (stmt->kind) {
    case STMT_BLOCK:
        flow_block(flow, stmt);
        break;
    case STMT_IF:
        flow_if(flow, stmt);
        break;
    case STMT_FOR:
    case STMT_WHILE:
    case STMT_DO:
        flow_loop(flow, stmt);
        break;
    case STMT_SWITCH:
        flow_switch(flow, stmt);
        break;
    case STMT_CASE:
    case STMT_LABEL:
        flow_target(flow, stmt);
        break;
    case STMT_GOTO:
    case STMT_BREAK:
    case STMT_CONTINUE:
    case STMT_RETURN:
        flow_jump(flow, stmt);
        break;
    case STMT_DIRECTIVE:
        flow_directive(flow, stmt);
        break;
    case STMT_LAUNCH:
        flow->survey.jumps = true;
        note_read(flow, whole(flow), stmt->span.begin);
        break;
    default:
        if (stmt->kind == STMT_DECLARE && is_followed(flow, stmt->variable) &&
            stmt->variable->storage == STORAGE_AUTOMATIC)
            flow->live = (struct cells){0};
        if (stmt->kind == STMT_DECLARE)
            flow_lengths(flow, stmt->variable);
        flow_expr(flow, stmt->value);
        flow_stmt(flow, stmt->body);
    }
    if (stmt == flow->start)
        flow->live = cells_of_type(flow->variable->type);
}

static struct flow_result run(struct flow *flow, const struct stmt *code)
{
    do {
        flow->labels_grew = false;
        flow->live = flow->start ? (struct cells){0} : cells_of_type(flow->variable->type);
        if (flow->is_iteration) {
            flow_expr(flow, code->kind == STMT_DO ? NULL : code->value);
            flow_loop_body(flow, code, &flow->leaving);
            flow_expr(flow, code->kind == STMT_DO ? code->value : NULL);
        } else {
            flow_stmt(flow, code);
        }
    } while (flow->labels_grew);
    flow->result.at_end = flow->live;
    cells_join(&flow->leaving, &flow->live);
    FOR_EACH (label, flow->labels)
        if (!label->is_inside)
            cells_join(&flow->leaving, &label->arriving);
    flow->result.survives = !cells_are_empty(&flow->leaving);
    return flow->result;
}

struct flow_result flow_through(struct outline *outline, const struct stmt *code, const struct stmt *start,
                                const struct variable *variable)
{
    struct outline none = {outline->arena};
    struct flow flow = {outline->arena, variable, start,
                        !start || outline_mark_start(outline, start) ? outline : &none};
    flow.pointers_reach = variable->is_address_taken || (!type_is_scalar(variable->type) &&
                                                         LIST_HAS(outline_effects(outline, code)->escaped, variable));
    return run(&flow, code);
}

struct flow_result flow_by_name(struct outline *outline, const struct stmt *code, const struct variable *variable)
{
    return run(&(struct flow){outline->arena, variable, .outline = outline}, code);
}

struct flow_result flow_through_iteration(struct outline *outline, const struct stmt *loop,
                                          const struct variable *variable)
{
    return run(&(struct flow){outline->arena, variable, .outline = outline, .is_iteration = true}, loop);
}

struct flow_survey flow_survey(struct arena *arena, const struct stmt *stmt)
{
    struct flow flow = {arena, &(struct variable){.type = &type_int}, .outline = &(struct outline){arena},
                        .is_survey = true};
    flow_stmt(&flow, stmt);
    return flow.survey;
}
