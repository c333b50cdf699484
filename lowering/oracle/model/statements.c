/* Runs statements symbolically, for the model of model.h. Loops are in loops.c. */
#include "frontend/directive.h"
#include "frontend/tree/build.h"
#include "frontend/tree/query.h"
#include "frontend/tree/walk.h"
#include "lowering/oracle/model/interpreter.h"

/* If a variable declared before the nest holds an unknown value, records the variable as the way to write that value in
 * C. */
static void name_value(struct interpreter *interpreter, struct variable *variable, struct poly number)
{
    struct symbol *only = poly_degree(number) == 1 ? number.items[0].factors[0] : NULL;
    if (only && only->kind == SYMBOL_UNKNOWN && !only->value && !interpreter->open_loops && !interpreter->frame &&
        poly_equal(number, poly_of_symbol(interpreter->algebra, only)))
        only->value = build_variable(interpreter->arena, variable);
}

void run_declaration(struct interpreter *interpreter, struct variable *variable, struct value value)
{
    if (interpreter->request->is_iteration && type_is_integer(variable->type) && !value.may_wrap)
        name_value(interpreter, variable, value.number);
    if (variable->storage == STORAGE_STATIC_LOCAL)
        return;
    bool is_tracked = state_tracks(interpreter, variable);
    if (is_tracked)
        state_bind(interpreter, variable, value);
    else
        value_escape(interpreter, value);
    if (is_tracked && !variable->is_address_taken)
        return;
    struct base *base = memory_base(interpreter, BASE_OBJECT, variable);
    base->is_new = true;
    base->is_local = interpreter->frame || (interpreter->request->focus && interpreter->is_inside);
}

static void run_if(struct interpreter *interpreter, const struct stmt *stmt)
{
    struct branch branch = branch_begin(interpreter, evaluate_condition(interpreter, stmt->value));
    run_stmt(interpreter, stmt->body);
    branch_otherwise(interpreter, &branch);
    run_stmt(interpreter, stmt->otherwise);
    branch_end(interpreter, &branch);
}

static void run_switch(struct interpreter *interpreter, const struct stmt *stmt)
{
    evaluate_expr(interpreter, stmt->value);
    struct state before = interpreter->state;
    const struct switch_frame *outer = interpreter->switch_frame;
    state_blur(interpreter);
    struct switch_frame frame = {interpreter->state.context, effects_of_stmt(interpreter->arena, stmt->body).written};
    interpreter->switch_frame = &frame;
    run_stmt(interpreter, stmt->body);
    interpreter->switch_frame = outer;
    interpreter->state = before;
    state_forget(interpreter, frame.written);
    if (find_jump_out(stmt, JUMP_CONTINUE | JUMP_RETURN | JUMP_GOTO))
        state_blur(interpreter);
}

static void run_jump_target(struct interpreter *interpreter, const struct stmt *stmt)
{
    const struct switch_frame *frame = interpreter->switch_frame;
    interpreter->state.is_dead = false;
    if (stmt->kind == STMT_CASE && frame && !interpreter->has_labels) {
        interpreter->state.context = frame->context;
        state_forget(interpreter, frame->written);
    } else {
        /* Forget every variable that the code around the label may change. No jump enters the focus from outside, and a
         * jump within the focus runs no code outside it. */
        const struct stmt *code =
            interpreter->frame ? interpreter->frame->function->body
            : interpreter->is_inside && interpreter->request->focus && !interpreter->request->is_iteration
                ? interpreter->request->focus->body
                : interpreter->request->scope;
        struct effects effects = effects_of_stmt(interpreter->arena, code);
        state_forget(interpreter, effects.written);
        state_forget(interpreter, effects.declared);
    }
    run_stmt(interpreter, stmt->body);
}

static void run_jump(struct interpreter *interpreter, const struct stmt *stmt)
{
    struct call_frame *frame = interpreter->frame;
    if (stmt->value) {
        struct value value = evaluate_expr(interpreter, stmt->value);
        if (value.base)
            value.base->is_copied = true;
        if (frame) {
            frame->result = value;
            frame->returns += frame->is_in_loop ? 2 : 1;
        }
    }
    interpreter->state.is_dead = true;
    state_blur(interpreter);
}

static void run_construct(struct interpreter *interpreter, const struct stmt *stmt)
{
    const struct stmt *outer = interpreter->atomic;
    if (stmt->value)
        evaluate_expr(interpreter, stmt->value);
    if (stmt->kind == STMT_ATOMIC || stmt->directive->kind == DIRECTIVE_ATOMIC)
        interpreter->atomic = stmt->body;
    run_stmt(interpreter, stmt->body);
    interpreter->atomic = outer;
}

static void run_any_loop(struct interpreter *interpreter, const struct stmt *loop)
{
    const struct model_request *request = interpreter->request;
    struct call_frame *frame = interpreter->frame;
    bool was_in_loop = frame && frame->is_in_loop;
    if (frame)
        frame->is_in_loop = true;
    struct counted_loop counted = run_loop(interpreter, loop);
    if (frame)
        frame->is_in_loop = was_in_loop;
    if (loop == request->focus)
        interpreter->model.focus = counted;
    if (interpreter->part && loop == stmt_unwrapped(request->parts[interpreter->part - 1]))
        interpreter->model.parts[interpreter->part - 1] = counted;
}

static void run_kind(struct interpreter *interpreter, const struct stmt *stmt)
{
    switch (stmt->kind) {
    case STMT_BLOCK:
        FOR_EACH (child, stmt->children)
            run_stmt(interpreter, child);
        break;
    case STMT_DECLARE:
        run_declaration(interpreter, stmt->variable,
                        stmt->value ? evaluate_expr(interpreter, stmt->value)
                                    : value_arbitrary(interpreter, stmt->variable->type));
        break;
    case STMT_EXPRESSION:
        evaluate_expr(interpreter, stmt->value);
        break;
    case STMT_IF:
        run_if(interpreter, stmt);
        break;
    case STMT_FOR:
    case STMT_WHILE:
    case STMT_DO:
        run_any_loop(interpreter, stmt);
        break;
    case STMT_SWITCH:
        run_switch(interpreter, stmt);
        break;
    case STMT_CASE:
    case STMT_LABEL:
        run_jump_target(interpreter, stmt);
        break;
    case STMT_DIRECTIVE:
    case STMT_ATOMIC:
        run_construct(interpreter, stmt);
        break;
    case STMT_LAUNCH:
        memory_obstruct(interpreter, ARENA_NEW(interpreter->request->results, struct expr, .kind = EXPR_OPAQUE,
                                               .type = &type_void, .span = stmt->span, .opaque.what = "a kernel"));
        interpreter->model.has_launch = true;
        break;
    case STMT_STREAM:
    case STMT_LEADER:
        run_stmt(interpreter, stmt->body);
        break;
    case STMT_BARRIER:
    case STMT_COMBINE:
        state_forget(interpreter, effects_of_stmt(interpreter->arena, stmt).written);
        break;
    case STMT_GOTO:
    case STMT_BREAK:
    case STMT_CONTINUE:
    case STMT_RETURN:
        run_jump(interpreter, stmt);
    }
}

/* Returns the symbol for one of the nest's indices. An index that is computed from other loops' indices gets a new
 * symbol, so that offsets are written in terms of it. */
static struct symbol *symbol_of_index(struct interpreter *interpreter, struct variable *index)
{
    if (!type_is_integer(index->type) || !state_tracks(interpreter, index))
        return NULL;
    struct poly value = state_lookup(interpreter, index).number;
    struct symbol *only = poly_degree(value) == 1 ? value.items[0].factors[0] : NULL;
    if (only && only->kind == SYMBOL_ITERATOR && poly_equal(value, poly_of_symbol(interpreter->algebra, only)))
        return only;
    struct traits traits = {VARIATION_OUTER, .is_hidden = true, .loops = state_open_loop(interpreter)};
    struct symbol *symbol = symbol_create(interpreter->algebra, SYMBOL_ITERATOR, index->type, traits);
    state_bind(interpreter, index, (struct value){.number = poly_of_symbol(interpreter->algebra, symbol)});
    return symbol;
}

static void enter_iteration(struct interpreter *interpreter, const struct stmt *body)
{
    FOR_EACH (index, interpreter->request->indices)
        LIST_PUSH(interpreter->arena, interpreter->model.indices, symbol_of_index(interpreter, index));
    interpreter->is_inside = true;
    state_forget(interpreter, effects_of_stmt(interpreter->arena, body).written);
}

static void run_and_note(struct interpreter *interpreter, const struct stmt *stmt)
{
    struct model *model = &interpreter->model;
    struct visit *visit = ARENA_NEW(interpreter->arena, struct visit, model->accesses.count,
                                    .context = interpreter->state.context, .loops = interpreter->open_loops);
    run_kind(interpreter, stmt);
    visit->end = model->accesses.count;
    if (stmt_is_loop(stmt))
        visit->counted = model->loops.items[model->loops.count - 1].counted;
    map_put(interpreter->arena, &model->visits, (const void *)&stmt, sizeof(void *), visit);
}

void run_stmt(struct interpreter *interpreter, const struct stmt *stmt)
{
    if (!stmt || !algebra_spend(interpreter->algebra, 4))
        return;
    int part = interpreter->part;
    for (int i = 0; i < 2; i++)
        if (stmt == interpreter->request->parts[i])
            interpreter->part = i + 1;
    bool is_iteration = interpreter->request->is_iteration;
    if (is_iteration && stmt == interpreter->request->focus)
        enter_iteration(interpreter, stmt);
    bool is_in_focus = interpreter->is_inside || stmt == interpreter->request->focus;
    bool is_noted = (is_iteration || interpreter->request->notes_visits) && is_in_focus && !interpreter->frame;
    (is_noted ? run_and_note : run_kind)(interpreter, stmt);
    interpreter->is_inside &= !is_iteration || stmt != interpreter->request->focus;
    interpreter->part = part;
}
