/* Collects effects in one walk over the code. Each value is visited together with its fate, which says what will happen
 * to any pointer in it: whether it is dereferenced, written through, or copied to a variable. A pointer that is copied
 * into another variable shares that variable's fate, which is worked out after the walk. */
#include "lowering/analysis/effects.h"

#include "frontend/directive.h"
#include "frontend/tree/query.h"
#include "frontend/tree/walk.h"
#include "lowering/analysis/effects/privates.h"
#include "lowering/analysis/library.h"
#include "support/map.h"

#include <assert.h>

enum use { USE_READ = 1, USE_WRITE = 2, USE_ESCAPE = 4 };

struct fate {
    bool is_followed, is_written_through;
    struct variable *copied_to;
};

static const struct fate unused = {0};
static const struct fate unknown_fate = {.is_followed = true, .is_written_through = true};

struct copy {
    struct variable *from, *to; /* `from` is null for a pointer of unknown origin */
};

struct function_summary {
    struct effects effects;
    bool reads_elsewhere, writes_elsewhere; /* memory that is not reached through a parameter */
    bool is_complete;
};

struct collector {
    struct arena *arena;
    struct effects effects;
    variable_list hidden;
    LIST(struct copy) copies;
    bool writes_elsewhere; /* it writes memory that no variable here leads to */
    bool summarizes;       /* callees may have no summary yet */
};

static void visit_value(struct collector *collector, const struct expr *expr, struct fate fate);
static void visit_stmt(struct collector *collector, const struct stmt *stmt);

bool type_holds_pointer(const struct type *type)
{
    type = type_innermost(type);
    if (type->kind != TYPE_RECORD)
        return type->kind == TYPE_POINTER;
    FOR_EACH (member, type->record->members)
        if (type_holds_pointer(member->type))
            return true;
    return false;
}

static void visit_type(struct collector *collector, const struct type *type)
{
    for (; type->kind == TYPE_ARRAY || type->kind == TYPE_POINTER; type = type->target)
        if (type->kind == TYPE_ARRAY)
            visit_value(collector, type->extent, unused);
}

/* Records the fate of a pointer that comes from `variable`, or from no variable if that is null. */
static void meet_fate(struct collector *collector, struct variable *variable, struct fate fate)
{
    if (fate.copied_to)
        LIST_PUSH(collector->arena, collector->copies, (struct copy){variable, fate.copied_to});
    if (!variable) {
        collector->writes_elsewhere |= fate.is_written_through;
        return;
    }
    if (fate.is_followed)
        LIST_ADD(collector->arena, collector->effects.followed, variable);
    if (fate.is_written_through)
        LIST_ADD(collector->arena, collector->effects.written_through, variable);
}

static void visit_variable(struct collector *collector, struct variable *variable, unsigned use, struct fate fate)
{
    struct effects *effects = &collector->effects;
    bool is_hidden = LIST_HAS(collector->hidden, variable);
    if (!is_hidden)
        LIST_ADD(collector->arena, effects->used, variable);
    visit_type(collector, variable->type);
    if (is_hidden) {
        /* A firstprivate pointer still leads to what the original does. */
        if (fate.is_followed && LIST_HAS(effects->read, variable) && type_holds_pointer(variable->type))
            meet_fate(collector, variable, fate);
        return;
    }
    if (use & (USE_READ | USE_ESCAPE))
        LIST_ADD(collector->arena, effects->read, variable);
    if (use & (USE_WRITE | USE_ESCAPE))
        LIST_ADD(collector->arena, effects->written, variable);
    effects->assigns |= (use & USE_WRITE) != 0;
    if (use & USE_ESCAPE)
        LIST_ADD(collector->arena, effects->escaped, variable);
    if (type_holds_pointer(variable->type))
        meet_fate(collector, variable, fate);
}

static void visit_subscripts(struct collector *collector, const struct expr *expr)
{
    for (; expr->kind != EXPR_DECAY; expr = expr->operands.items[0])
        if (expr->operands.count > 1)
            visit_value(collector, expr->operands.items[1], unused);
}

/* `fate` belongs to the loaded value or, with USE_ESCAPE, to the address. */
static void visit_lvalue(struct collector *collector, const struct expr *expr, unsigned use, struct fate fate)
{
    struct effects *effects = &collector->effects;
    if (use != USE_ESCAPE && (expr->type->is_volatile || expr->type->kind == TYPE_OPAQUE))
        effects->has_side_effects = true;
    if (expr->kind == EXPR_VARIABLE) {
        visit_variable(collector, expr->variable, use, fate);
    } else if (expr->kind == EXPR_MEMBER || expr->kind == EXPR_UNARY) {
        visit_lvalue(collector, expr->operands.items[0], use, fate);
    } else if (lvalue_array(expr)) {
        visit_lvalue(collector, lvalue_array(expr), use, fate);
        visit_subscripts(collector, expr);
    } else if (expr->kind == EXPR_INDEX || expr->kind == EXPR_DEREFERENCE) {
        effects->reads_memory |= (use & USE_READ) != 0;
        effects->writes_memory |= (use & USE_WRITE) != 0;
        fate.is_followed = true;
        fate.is_written_through |= (use & USE_WRITE) != 0;
        visit_value(collector, expr->operands.items[0], fate);
        if (expr->kind == EXPR_INDEX)
            visit_value(collector, expr->operands.items[1], unused);
    } else {
        visit_value(collector, expr, fate);
    }
}

static void settle_copies(struct collector *collector)
{
    struct arena *arena = collector->arena;
    variable_list *written = &collector->effects.written_through;
    struct map *sources = NULL; /* a variable_list for each variable */
    for (size_t i = 0; written->count && i < collector->copies.count; i++) {
        struct copy copy = collector->copies.items[i];
        variable_list *from = map_slot_at(arena, &sources, copy.to, sizeof *from);
        LIST_PUSH(arena, *from, copy.from);
    }
    FOR_EACH (to, *written) {
        const variable_list *from = map_find_at(sources, to);
        for (size_t i = 0; from && i < from->count; i++)
            meet_fate(collector, from->items[i], (struct fate){.is_written_through = true});
    }
}

static bool any_outlives_call(variable_list variables)
{
    FOR_EACH (variable, variables)
        if (variable_is_static(variable))
            return true;
    return false;
}

void effects_summarize(struct arena *arena, struct function *function)
{
    if (function->summary)
        return;
    struct function_summary *summary = function->summary = ARENA_NEW(arena, struct function_summary, 0);
    struct collector collector = {.arena = arena, .summarizes = true};
    visit_stmt(&collector, function->body);
    settle_copies(&collector);
    summary->effects = collector.effects;
    summary->reads_elsewhere = any_outlives_call(collector.effects.read);
    summary->writes_elsewhere = collector.writes_elsewhere || any_outlives_call(collector.effects.written) ||
                                any_outlives_call(collector.effects.written_through);
    summary->is_complete = true;
}

static const struct function_summary *summary_of(const struct function *function)
{
    static const struct function_summary nothing = {.is_complete = true};
    assert(function->summary || !function->body || !function->body->children.count);
    return function->summary ? function->summary : &nothing;
}

const struct effects *function_effects(const struct function *function)
{
    return &summary_of(function)->effects;
}

static void visit_unknown(struct collector *collector, const struct expr *expr)
{
    struct effects *effects = &collector->effects;
    effects->reads_memory = effects->writes_memory = effects->has_side_effects = collector->writes_elsewhere = true;
    effects->has_opaque |= !expr_callee(expr);
    FOR_EACH (operand, expr->operands) {
        /* An asm statement may assign its operands. */
        if (expr->kind == EXPR_OPAQUE && operand->kind != EXPR_UNARY && !type_innermost(operand->type)->is_const)
            visit_lvalue(collector, operand, USE_READ | USE_WRITE, unknown_fate);
        else
            visit_value(collector, operand, unknown_fate);
    }
}

static void visit_seen_call(struct collector *collector, const struct expr *call, struct fate result)
{
    const struct function *callee = expr_callee(call);
    const struct function_summary *summary = summary_of(callee);
    struct effects *effects = &collector->effects;
    effects->reads_memory |= summary->effects.reads_memory || summary->reads_elsewhere;
    effects->writes_memory |= summary->writes_elsewhere;
    effects->has_side_effects |= summary->effects.has_side_effects;
    effects->has_opaque |= summary->effects.has_opaque;
    collector->writes_elsewhere |= summary->writes_elsewhere;
    for (size_t i = 1; i < call->operands.count; i++) {
        bool is_written = LIST_HAS(summary->effects.written_through, callee->parameters.items[i - 1]);
        effects->writes_memory |= is_written;
        visit_value(collector, call->operands.items[i],
                    (struct fate){true, is_written || result.is_written_through, result.copied_to});
    }
}

static void visit_call(struct collector *collector, const struct expr *call, struct fate fate)
{
    struct function *callee = expr_callee(call);
    if (callee)
        LIST_ADD(collector->arena, collector->effects.called, callee);
    meet_fate(collector, NULL, fate);
    bool stores = library_stores_results(callee);
    if (stores || library_is_pure(callee)) {
        collector->effects.writes_memory |= stores;
        FOR_EACH (operand, call->operands)
            visit_value(collector, operand, stores ? unknown_fate : unused);
        return;
    }
    if (callee && call_body(call) && collector->summarizes)
        effects_summarize(collector->arena, callee);
    /* A summary that is still being made belongs to a recursive function. */
    if (callee && call_body(call) && summary_of(callee)->is_complete)
        visit_seen_call(collector, call, fate);
    else
        visit_unknown(collector, call);
}

static void visit_assignment(struct collector *collector, const struct expr *expr, struct fate fate)
{
    const struct expr *target = expr->operands.items[0];
    bool is_plain = expr->kind == EXPR_ASSIGN && expr->op == OPERATOR_NONE;
    visit_lvalue(collector, target, is_plain ? USE_WRITE : USE_READ | USE_WRITE, fate);
    if (expr->kind != EXPR_ASSIGN)
        return;
    struct variable *owner = lvalue_owner(target);
    bool is_tracked = owner && !LIST_HAS(collector->hidden, owner);
    visit_value(collector, expr->operands.items[1],
                is_tracked ? (struct fate){.is_followed = true, .copied_to = owner} : unknown_fate);
}

static void visit_conversion(struct collector *collector, const struct expr *expr, struct fate fate)
{
    const struct expr *operand = expr->operands.items[0];
    visit_type(collector, expr->type);
    if (expr->type->kind == TYPE_POINTER && type_is_integer(operand->type) && operand->kind != EXPR_INTEGER)
        meet_fate(collector, NULL, fate);
    /* An address that is converted to an integer may later become a pointer again without being noticed. */
    visit_value(collector, operand, expr->type->kind == TYPE_INTEGER ? unknown_fate : fate);
}

static void visit_statement_value(struct collector *collector, const struct stmt *block, struct fate fate)
{
    const struct stmt *last = block->children.count ? block->children.items[block->children.count - 1] : block;
    visit_stmt(collector, block);
    if (fate.is_followed && last->kind == STMT_EXPRESSION)
        visit_value(collector, last->value, fate);
}

static void visit_value(struct collector *collector, const struct expr *expr, struct fate fate)
{
    if (!expr)
        return;
    if (fate.is_followed && !type_holds_pointer(expr->type))
        fate = unused;
    switch (expr->kind) {
    case EXPR_VARIABLE:
    case EXPR_INDEX:
    case EXPR_DEREFERENCE:
    case EXPR_MEMBER:
        visit_lvalue(collector, expr, USE_READ, fate);
        break;
    case EXPR_DECAY:
    case EXPR_ADDRESS:
        visit_lvalue(collector, expr->operands.items[0], USE_ESCAPE, fate);
        break;
    case EXPR_ASSIGN:
    case EXPR_INCREMENT:
        visit_assignment(collector, expr, fate);
        break;
    case EXPR_CONVERT:
        visit_conversion(collector, expr, fate);
        break;
    case EXPR_CALL:
        visit_call(collector, expr, fate);
        break;
    case EXPR_SIZEOF:
        visit_type(collector, expr->measured);
        break;
    case EXPR_STATEMENT:
        visit_statement_value(collector, expr->block, fate);
        break;
    case EXPR_OPAQUE:
        visit_unknown(collector, expr);
        break;
    default:
        FOR_EACH (operand, expr->operands) {
            bool is_dropped = operand_at == 0 && (expr->kind == EXPR_CONDITIONAL || expr->op == OPERATOR_COMMA);
            visit_value(collector, operand, is_dropped ? unused : fate);
        }
    }
}

static void visit_directive(struct collector *collector, const struct stmt *stmt)
{
    enum directive_kind kind = stmt->directive->kind;
    collector->effects.has_side_effects |= kind != DIRECTIVE_LOOP && kind != DIRECTIVE_CACHE;
    FOR_EACH_OF (input, privates_clause_inputs(collector->arena, stmt))
        visit_value(collector, input, unused);
    size_t outer_count = collector->hidden.count;
    LIST_ADD_ALL(collector->arena, collector->hidden, privates_of_directive(collector->arena, stmt));
    visit_stmt(collector, stmt->body);
    collector->hidden.count = outer_count;
}

static void visit_stmt(struct collector *collector, const struct stmt *stmt)
{
    struct effects *effects = &collector->effects;
    if (!stmt)
        return;
    struct fate fate = {.is_followed = stmt->kind == STMT_RETURN};
    if (stmt->kind == STMT_DIRECTIVE) {
        visit_directive(collector, stmt);
        return;
    }
    if (stmt->kind == STMT_DECLARE) {
        visit_variable(collector, stmt->variable, 0, unused);
        LIST_ADD(collector->arena, effects->declared, stmt->variable);
        fate = (struct fate){.is_followed = true, .copied_to = stmt->variable};
    }
    if (stmt->kind == STMT_LAUNCH)
        effects->reads_memory = effects->writes_memory = collector->writes_elsewhere = true;
    if (stmt->kind == STMT_COMBINE)
        visit_lvalue(collector, stmt->value, USE_WRITE, unused);
    effects->has_side_effects |= stmt->kind == STMT_ATOMIC || stmt->kind == STMT_LAUNCH || stmt->kind == STMT_BARRIER ||
                                 stmt->kind == STMT_COMBINE;
    effects->has_labels |= stmt->kind == STMT_LABEL;
    FOR_EACH (child, stmt->children)
        visit_stmt(collector, child);
    if (stmt->kind == STMT_DO)
        visit_stmt(collector, stmt->body);
    visit_value(collector, stmt->value, fate);
    visit_value(collector, stmt->step, unused);
    if (stmt->kind != STMT_DO)
        visit_stmt(collector, stmt->body);
    visit_stmt(collector, stmt->otherwise);
}

struct effects effects_of_stmt(struct arena *arena, const struct stmt *stmt)
{
    struct collector collector = {.arena = arena};
    visit_stmt(&collector, stmt);
    settle_copies(&collector);
    return collector.effects;
}

struct effects effects_of_expr(struct arena *arena, const struct expr *expr)
{
    return effects_of_stmt(arena, &(struct stmt){.kind = STMT_EXPRESSION, .value = (struct expr *)expr});
}

bool effects_are_pure(const struct effects *effects)
{
    return !effects->assigns && !effects->writes_memory && !effects->has_side_effects;
}

bool expr_is_pure(struct arena *arena, const struct expr *expr)
{
    struct effects effects = effects_of_expr(arena, expr);
    return effects_are_pure(&effects);
}

bool effects_call_only_pure(const struct effects *effects)
{
    FOR_EACH (function, effects->called)
        if (!library_is_pure(function))
            return false;
    return true;
}

variable_list free_variables(struct arena *arena, const struct effects *effects)
{
    variable_list found = {0};
    FOR_EACH (variable, effects->used)
        if (!LIST_HAS(effects->declared, variable))
            LIST_ADD(arena, found, variable);
    return found;
}

function_list effects_callees(struct arena *arena, const struct effects *effects)
{
    function_list callees = {0};
    LIST_ADD_ALL(arena, callees, effects->called);
    FOR_EACH (callee, callees)
        LIST_ADD_ALL(arena, callees, function_effects(callee)->called);
    return callees;
}

bool effects_callees_use(struct arena *arena, const struct effects *effects, const struct variable *variable)
{
    FOR_EACH_OF (callee, effects_callees(arena, effects))
        if (!library_name(callee) && (!callee->body || stmt_uses(callee->body, variable)))
            return true;
    return effects->has_opaque;
}

bool effects_callees_write(struct arena *arena, const struct effects *effects, const struct variable *variable)
{
    FOR_EACH_OF (callee, effects_callees(arena, effects))
        if (LIST_HAS(function_effects(callee)->written, variable))
            return true;
    return false;
}
