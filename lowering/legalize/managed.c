/* Translates pointers for managed memory. A pointer that is stored in memory holds the host's address, so that both
 * sides can follow it. A pointer in a variable holds the device's address. This file converts between the two at each
 * load and store.
 *
 * The device's mirror of the managed heap lies at a fixed distance from the heap. A pointer to anything else is left as
 * it is. */
#include "lowering/directives/atomic.h"
#include "lowering/groups.h"
#include "lowering/legalize/legalize.h"
#include "lowering/rewrite.h"

enum side { HOST, DEVICE };

struct conversion {
    struct arena *arena;
    struct variable *starts[2]; /* by side */
    struct variable *mirror_end, *floor;
    variable_list in_memory;   /* the variables whose address this code takes */
    const struct stmt *valued; /* the last statement of a statement expression */
    /* the pointer of the current atomic construct, which is not converted; or null */
    const struct expr *atomic_location;
};

static bool is_data_pointer(const struct type *type)
{
    return type->kind == TYPE_POINTER && type->target->kind != TYPE_FUNCTION;
}

static bool is_stored_pointer(const struct conversion *conversion, const struct expr *expr)
{
    if (!is_data_pointer(expr->type))
        return false;
    if (expr->kind == EXPR_VARIABLE)
        return variable_is_static(expr->variable) || LIST_HAS(conversion->in_memory, expr->variable);
    return expr->kind == EXPR_DEREFERENCE || expr->kind == EXPR_INDEX || expr->kind == EXPR_MEMBER;
}

static struct expr *address_of(struct arena *arena, struct variable *landmark)
{
    return build_cast(arena, &type_unsigned_long, build_address(arena, build_variable(arena, landmark)));
}

static struct expr *distance(struct arena *arena, struct variable *from, struct variable *to)
{
    return build_binary(arena, OPERATOR_SUBTRACT, address_of(arena, to), address_of(arena, from));
}

/* On the host nothing else lies near the heap, so a pointer that was computed from a heap block is recognised even far
 * outside the heap. On the device another buffer may adjoin the mirror, so only pointers inside the mirror are
 * converted. */
static void convert_to(struct conversion *conversion, enum side side, struct expr *pointer)
{
    struct arena *arena = conversion->arena;
    struct variable *heap = conversion->starts[HOST], *mirror = conversion->starts[DEVICE];
    struct expr *arguments[] = {
        build_cast(arena, type_pointer_to(arena, &type_void),
                   memcpy(ARENA_NEW(arena, struct expr, 0), pointer, sizeof *pointer)),
        address_of(arena, side == HOST ? mirror : conversion->floor),
        side == HOST ? address_of(arena, heap)
                     : build_binary(arena, OPERATOR_SUBTRACT, address_of(arena, mirror),
                                    distance(arena, conversion->floor, heap)),
        side == HOST ? distance(arena, mirror, conversion->mirror_end)
                     : build_binary(arena, OPERATOR_MULTIPLY, build_integer(arena, &type_unsigned_long, 3),
                                    distance(arena, conversion->floor, heap)),
    };
    struct expr *call =
        build_library_call(arena, "acc_rebase", arguments[0]->type, (expr_list){arguments, COUNT_OF(arguments)});
    *pointer = *build_cast(arena, type_unqualified(arena, pointer->type), call);
}

/* ---- Expressions ---- */

static void convert_stmt(struct conversion *conversion, struct stmt *stmt);
static void convert_value(struct conversion *conversion, struct expr *expr);

static bool is_constant(const struct expr *expr)
{
    int64_t value;
    while (expr->kind == EXPR_CONVERT)
        expr = expr->operands.items[0];
    return expr_constant(expr, &value);
}

/* Whether a pointer in this operand is stored to memory, or is converted to an integer that may be. */
static bool keeps_operand(const struct conversion *conversion, const struct expr *expr, size_t position)
{
    if (expr->kind == EXPR_ASSIGN)
        return position == 1 && !conversion->atomic_location && is_stored_pointer(conversion, expr->operands.items[0]);
    if (expr->kind == EXPR_CONVERT)
        return expr->type->kind == TYPE_INTEGER;
    return expr->kind == EXPR_INITIALIZER && !type_is_scalar(expr->type);
}

/* Converts the pointers inside `expr`, but not the value of `expr` itself. */
static void convert_operands(struct conversion *conversion, struct expr *expr)
{
    if (expr->kind == EXPR_STATEMENT) {
        const struct stmt *outer = conversion->valued;
        stmt_list children = expr->block->children;
        conversion->valued = children.count ? children.items[children.count - 1] : NULL;
        convert_stmt(conversion, expr->block);
        conversion->valued = outer;
    }
    FOR_EACH (operand, expr->operands) {
        if (operand_at == 0 && (expr_is_assignment(expr) || expr->kind == EXPR_ADDRESS)) {
            convert_operands(conversion, operand);
            continue;
        }
        convert_value(conversion, operand);
        if (is_data_pointer(operand->type) && keeps_operand(conversion, expr, operand_at) && !is_constant(operand))
            convert_to(conversion, HOST, operand);
    }
}

static bool has_hosts_value(const struct conversion *conversion, const struct expr *expr)
{
    const struct expr *first = expr->operands.count ? expr->operands.items[0] : NULL;
    if (first && expr->kind == EXPR_CONVERT)
        return is_data_pointer(expr->type) && type_is_integer(first->type) && !is_constant(first);
    const struct expr *place = first && expr_is_assignment(expr) ? first : expr;
    return is_stored_pointer(conversion, place) &&
           !(conversion->atomic_location && expr_same(place, conversion->atomic_location));
}

static void convert_value(struct conversion *conversion, struct expr *expr)
{
    bool needs_converting = has_hosts_value(conversion, expr);
    convert_operands(conversion, expr);
    if (needs_converting)
        convert_to(conversion, DEVICE, expr);
}

/* ---- Statements ---- */

/* The atomic statement must keep its form, so a pointer that it captures is converted in a statement after it. */
static void convert_atomic_pointer(struct conversion *conversion, struct stmt *stmt, struct atomic_form form)
{
    struct arena *arena = conversion->arena;
    if (stmt->value)
        convert_value(conversion, stmt->value);
    conversion->atomic_location = clone_expr(arena, form.location);
    convert_stmt(conversion, stmt->body);
    conversion->atomic_location = NULL;
    if (form.operand && form.op == OPERATOR_NONE)
        convert_to(conversion, HOST, form.operand);
    if (form.result && is_data_pointer(form.result->type) && !is_stored_pointer(conversion, form.result)) {
        struct expr *value = clone_expr(arena, form.result);
        convert_to(conversion, DEVICE, value);
        stmt_append(arena, stmt, build_initialization(arena, clone_expr(arena, form.result), value));
    }
}

static bool visit_stmt(struct stmt *stmt, void *context)
{
    struct conversion *conversion = context;
    if (stmt->kind == STMT_EXPRESSION && stmt != conversion->valued) {
        convert_operands(conversion, stmt->value);
        return false;
    }
    if (stmt->kind != STMT_ATOMIC)
        return true;
    struct atomic_form form = atomic_form_of(conversion->arena, stmt);
    if (!is_stored_pointer(conversion, form.location))
        return true;
    convert_atomic_pointer(conversion, stmt, form);
    return false;
}

static bool visit_expr(struct expr *expr, void *context)
{
    convert_value(context, expr);
    return false;
}

static void convert_stmt(struct conversion *conversion, struct stmt *stmt)
{
    walk_stmt(stmt, &(struct visitor){visit_stmt, visit_expr, conversion});
}

static void convert_code(struct conversion *conversion, struct stmt *code)
{
    conversion->in_memory = (variable_list){0};
    FOR_EACH_OF (address, find_expressions(conversion->arena, code, EXPR_ADDRESS))
        if (address->operands.items[0]->kind == EXPR_VARIABLE)
            LIST_ADD(conversion->arena, conversion->in_memory, address->operands.items[0]->variable);
    convert_stmt(conversion, code);
}

/* ---- What the conversions use ---- */

static struct variable *landmark(struct arena *arena, const char *name)
{
    return ARENA_NEW(arena, struct variable, .name = name, .type = &type_char, .storage = STORAGE_EXTERNAL,
                     .is_generated = true, .is_file_scope = true);
}

void convert_managed_pointers(struct plan *plan, schedule_list schedules)
{
    struct arena *arena = plan->arena;
    struct conversion conversion = {
        .arena = arena,
        .starts = {landmark(arena, "accc_managed_heap"), landmark(arena, "accc_managed_mirror")},
        .mirror_end = landmark(arena, "accc_managed_mirror_end"),
        .floor = landmark(arena, "accc_managed_floor"),
    };
    FOR_EACH (schedule, schedules)
        convert_code(&conversion, whole_schedule(arena, schedule));
}
