/* Runs statements for all lanes. A jump that all remaining lanes make becomes a `goto`. Otherwise the lanes that jump
 * are recorded in a mask at the jump's target, and the code up to that target runs without them. */
#include "lowering/vector/lanes.h"

enum { DEEPEST_TARGET = 63 };

/* ---- Jumps ---- */

struct value declare_mask(struct lanes *lanes, const char *name, struct value truth)
{
    struct value mask = usual_mask(lanes, truth);
    expr_list parts = {0};
    FOR_EACH (part, mask.parts)
        LIST_PUSH(lanes->arena, parts, declare_changing(lanes, name, part->type, part));
    mask.parts = parts;
    return mask;
}

void assign_mask(struct lanes *lanes, struct value mask, struct value truth)
{
    FOR_EACH_OF (part, usual_mask(lanes, truth).parts)
        emit_assignment(lanes, mask.parts.items[part_at], part);
}

void open_target(struct lanes *lanes, struct target *target, enum jump kind, const struct stmt *code)
{
    *target = (struct target){kind, lanes->targets, lanes->targets ? lanes->targets->depth + 1 : 0, lanes->level,
                              emit_marker(lanes)};
    if (target->depth > DEEPEST_TARGET)
        refuse(lanes, "its statements are nested too deeply");
    if (find_jump_out(code, kind))
        target->extent = open_extent(lanes);
    lanes->targets = target;
}

void close_target(struct lanes *lanes, struct target *target)
{
    if (target->label)
        emit(lanes, ARENA_NEW(lanes->arena, struct stmt, .kind = STMT_LABEL, .label = target->label));
    if (target->extent.outer)
        close_extent(lanes, target->extent);
    lanes->jumped &= ~(UINT64_C(1) << target->depth);
    lanes->targets = target->outer;
}

struct value lanes_left(struct lanes *lanes)
{
    struct value gone = integer(lanes, &type_int, 0);
    for (const struct target *target = lanes->targets; target; target = target->outer)
        if (lanes->jumped >> target->depth & 1)
            gone = combine(lanes, OPERATOR_BIT_OR, gone, *target->gone);
    return opposite(lanes, gone);
}

static struct target *target_of(struct lanes *lanes, enum jump kind)
{
    struct target *target = lanes->targets;
    while (target && target->kind != kind)
        target = target->outer;
    if (!target)
        refuse(lanes, "it jumps out of the loop");
    return target;
}

static void jump(struct lanes *lanes, struct target *target)
{
    struct arena *arena = lanes->arena;
    keep_stores(lanes);
    if (lanes->level == target->level) {
        if (!target->label)
            target->label = arena_format(arena, "__acc_after_%d", lanes->is_trial ? 0 : ++lanes->plan->label_count);
        emit(lanes, ARENA_NEW(arena, struct stmt, .kind = STMT_GOTO, .label = target->label));
        return;
    }
    if (!target->gone) {
        struct stmt *out = lanes->out;
        lanes->out = target->marker;
        struct value gone = declare_mask(lanes, "__acc_gone", integer(lanes, &type_int, 0));
        target->gone = arena_copy(arena, &gone, sizeof gone);
        lanes->out = out;
    }
    assign_mask(lanes, *target->gone, combine(lanes, OPERATOR_BIT_OR, *target->gone, *lanes->mask));
    lanes->jumped |= UINT64_C(1) << target->depth;
}

static void run_return(struct lanes *lanes, const struct stmt *stmt)
{
    struct target *target = target_of(lanes, JUMP_RETURN);
    if (stmt->value && target->result)
        initialize(lanes, target->result, stmt->value);
    else if (stmt->value)
        evaluate(lanes, stmt->value);
    jump(lanes, target);
}

static void run_sequence(struct lanes *lanes, stmt_list list)
{
    uint64_t earlier = lanes->jumped;
    lanes->jumped = 0;
    FOR_EACH (stmt, list) {
        if (!lanes->jumped) {
            run(lanes, stmt);
            continue;
        }
        struct branch rest = enter_branch(lanes, lanes_left(lanes), 0.8);
        run_sequence(lanes, (stmt_list){list.items + stmt_at, list.count - stmt_at});
        leave_branch(lanes, &rest, NULL);
        break;
    }
    lanes->jumped |= earlier;
}

/* ---- Switches ---- */

static struct value matches(struct lanes *lanes, struct value selector, const struct stmt *label)
{
    struct value low = convert(lanes, selector.type, evaluate(lanes, label->value));
    if (!label->step)
        return compare(lanes, OPERATOR_EQUAL, selector, low);
    struct value high = convert(lanes, selector.type, evaluate(lanes, label->step));
    return combine(lanes, OPERATOR_BIT_AND, compare(lanes, OPERATOR_GREATER_EQUAL, selector, low),
                   compare(lanes, OPERATOR_LESS_EQUAL, selector, high));
}

static struct value matches_none(struct lanes *lanes, struct value selector, stmt_list list)
{
    struct value any = integer(lanes, &type_int, 0);
    FOR_EACH (stmt, list)
        for (; stmt && stmt->kind == STMT_CASE; stmt = stmt->body)
            if (stmt->value)
                any = settle(lanes, combine(lanes, OPERATOR_BIT_OR, any, matches(lanes, selector, stmt)), NULL);
    return opposite(lanes, any);
}

static bool find_own_label(struct stmt *stmt, void *found)
{
    *(bool *)found |= stmt->kind == STMT_CASE;
    return stmt->kind != STMT_SWITCH;
}

static bool has_nested_label(stmt_list list)
{
    bool found = false;
    FOR_EACH (stmt, list) {
        while (stmt && stmt->kind == STMT_CASE)
            stmt = stmt->body;
        walk_stmt(stmt, &(struct visitor){.stmt = find_own_label, .context = &found});
    }
    return found;
}

/* The statements between two labels are run by the lanes that have matched a label so far and have not left the
 * switch. */
static void run_switch(struct lanes *lanes, const struct stmt *stmt)
{
    struct value selector = evaluate(lanes, stmt->value), entered = integer(lanes, &type_int, 0);
    selector = settle(lanes, convert(lanes, type_promoted(selector.type), selector), NULL);
    stmt_list list =
        stmt->body->kind == STMT_BLOCK ? stmt->body->children : (stmt_list){(struct stmt **)&stmt->body, 1};
    if (has_nested_label(list))
        refuse(lanes, "a case label is inside another statement");
    uint64_t earlier = lanes->jumped;
    lanes->jumped = 0;
    struct target target;
    open_target(lanes, &target, JUMP_BREAK, stmt->body);
    for (size_t at = 0; at < list.count;) {
        struct stmt *first = list.items[at++];
        for (; first && first->kind == STMT_CASE; first = first->body)
            entered = combine(lanes, OPERATOR_BIT_OR, entered,
                              first->value ? matches(lanes, selector, first) : matches_none(lanes, selector, list));
        entered = settle(lanes, entered, NULL);
        stmt_list part = {0};
        LIST_PUSH(lanes->arena, part, first);
        for (; at < list.count && list.items[at]->kind != STMT_CASE; at++)
            LIST_PUSH(lanes->arena, part, list.items[at]);
        FOR_EACH (member, part)
            if (member && member->kind == STMT_DECLARE && at < list.count)
                refuse(lanes, "the cases of a switch share a declaration");
        struct branch branch = enter_branch(lanes, combine(lanes, OPERATOR_BIT_AND, entered, lanes_left(lanes)), 0.3);
        run_sequence(lanes, part);
        leave_branch(lanes, &branch, NULL);
    }
    close_target(lanes, &target);
    lanes->jumped |= earlier;
}

/* ---- The rest ---- */

static void run_declaration(struct lanes *lanes, const struct stmt *stmt)
{
    const struct variable *variable = stmt->variable;
    const struct region_storage *storage = variable->storage_plan;
    if (variable_is_static(variable)) {
        if (!plan_static(lanes->plan, variable))
            refuse(lanes, "it has a static variable");
        return;
    }
    if (type_is_variable_array(variable->type) &&
        (lanes->is_in_routine || lanes->callers.count ||
         evaluate(lanes, build_size_of(lanes->arena, variable->type)).shape != SHAPE_UNIFORM))
        refuse(lanes, "the length of one of its own arrays is not known before the loop");
    bool is_handle = storage && storage->space == SPACE_GANG_SCRATCH;
    struct object *object = make_object(lanes, variable, variable->name, variable->type, NULL);
    name_object(lanes, variable, object);
    if (is_handle) {
        struct object *array = make_object(lanes, storage, variable->name, storage->object, storage);
        store(lanes, place_of_object(lanes, object),
              convert(lanes, variable->type, place_of_object(lanes, array).address));
    } else if (stmt->value) {
        initialize(lanes, object, stmt->value);
    }
}

static void run_stream(struct lanes *lanes, const struct stmt *stmt)
{
    lanes->streams = evaluate(lanes, stmt->value).scalar;
    run(lanes, stmt->body);
    lanes->streams = NULL;
}

void run(struct lanes *lanes, const struct stmt *stmt)
{
    if (!stmt)
        return;
    if (stmt->span.end && stmt->kind != STMT_BLOCK)
        lanes->span = stmt->span;
    lanes->inputs = (struct history){0};
    switch (stmt->kind) {
    case STMT_BLOCK:
        run_sequence(lanes, stmt->children);
        break;
    case STMT_DECLARE:
        run_declaration(lanes, stmt);
        break;
    case STMT_EXPRESSION:
        lanes->discarded = stmt->value;
        evaluate(lanes, stmt->value);
        break;
    case STMT_IF:
        run_if(lanes, stmt);
        break;
    case STMT_FOR:
    case STMT_WHILE:
    case STMT_DO:
        run_inner_loop(lanes, stmt);
        break;
    case STMT_SWITCH:
        run_switch(lanes, stmt);
        break;
    case STMT_BREAK:
    case STMT_CONTINUE:
        jump(lanes, target_of(lanes, stmt->kind == STMT_BREAK ? JUMP_BREAK : JUMP_CONTINUE));
        break;
    case STMT_RETURN:
        run_return(lanes, stmt);
        break;
    case STMT_ATOMIC:
        run_atomic(lanes, stmt);
        break;
    case STMT_STREAM:
        run_stream(lanes, stmt);
        break;
    default:
        refuse(lanes, "it has a label or a 'goto'");
    }
}
