/* Prints lvalues and their addresses in OpenCL C. Where the code shows which private or local object is meant, it is
 * accessed in its own address space. Otherwise its address is converted to an `acc_any` pointer.
 *
 * OpenCL C has no arrays of variable, unknown or zero length. Such an array is flattened: it is printed as a pointer to
 * its first element of a type that OpenCL C does have. */
#include "frontend/tree/query.h"
#include "targets/opencl/dialect.h"

bool variable_is_local_memory(const struct variable *variable)
{
    return variable->storage_plan && variable->storage_plan->space == SPACE_GANG_LOCAL;
}

static bool is_local_handle(const struct expr *pointer)
{
    return pointer->kind == EXPR_VARIABLE && variable_is_local_memory(pointer->variable);
}

static const struct type *local_object(const struct expr *handle)
{
    return handle->variable->storage_plan->object;
}

/* If the pointer is evidently the start of an array of constant size, returns that array's text; else null. */
static const char *visible_array(struct printer *printer, const struct expr *pointer)
{
    if (pointer->kind == EXPR_DECAY && !type_is_flattened(pointer->operands.items[0]->type))
        return print_expr(printer, pointer->operands.items[0], PRECEDENCE_POSTFIX);
    return is_local_handle(pointer) && local_object(pointer)->kind == TYPE_ARRAY
               ? print_variable(printer, pointer->variable)
               : NULL;
}

/* If the object that the pointer points to is evident, returns its text; else null. */
static const char *visible_target(struct printer *printer, const struct expr *pointer)
{
    const struct expr *handle = pointer->kind == EXPR_CONVERT ? pointer->operands.items[0] : pointer;
    if (is_local_handle(handle) && type_same(local_object(handle), pointer->type->target))
        return print_variable(printer, handle->variable);
    const char *array = visible_array(printer, pointer);
    return array ? FORMAT("%s[0]", array) : NULL;
}

static bool is_behind_pointer(const struct expr *lvalue)
{
    if (lvalue->kind == EXPR_MEMBER || lvalue->kind == EXPR_UNARY)
        return is_behind_pointer(lvalue->operands.items[0]);
    if (lvalue->kind != EXPR_INDEX && lvalue->kind != EXPR_DEREFERENCE)
        return false;
    const struct expr *pointer = lvalue->operands.items[0];
    if (pointer->kind == EXPR_DECAY)
        return is_behind_pointer(pointer->operands.items[0]);
    return !is_local_handle(pointer->kind == EXPR_CONVERT ? pointer->operands.items[0] : pointer);
}

/* Converts an address to an `acc_any` pointer. `pointer` is the printed text of `address`. */
static const char *as_any(struct printer *printer, const struct expr *address, const char *pointer)
{
    const struct variable *root = lvalue_root(address);
    return FORMAT("ACC_ANY(%s, %s(%s))", print_type(printer, address->type),
                  root && variable_is_local_memory(root) ? "ACC_LENT" : "", pointer);
}

static const char *address(struct printer *printer, const struct expr *expr)
{
    const struct expr *object = expr->operands.items[0];
    if (type_is_flattened(object->type)) {
        const char *first = print_expr(printer, object, PRECEDENCE_POSTFIX);
        return object->kind == EXPR_VARIABLE || object->kind == EXPR_LITERAL ? as_any(printer, expr, first) : first;
    }
    if (object->type->kind == TYPE_FUNCTION)
        return print_expr(printer, object, PRECEDENCE_POSTFIX);
    if (is_behind_pointer(object))
        return NULL;
    return as_any(printer, expr, print_plain_expr(printer, expr, PRECEDENCE_COMMA));
}

/* ---- Flattened arrays ---- */

static bool steps_over_rows(const struct type *pointer)
{
    return pointer->kind == TYPE_POINTER && type_is_flattened(pointer->target);
}

static struct expr *row_length(struct arena *arena, const struct type *row)
{
    if (!type_is_flattened(row))
        return build_integer(arena, &type_long, 1);
    struct expr *length =
        row->extent ? build_cast(arena, &type_long, row->extent) : build_integer(arena, &type_long, row->length);
    return build_binary(arena, OPERATOR_MULTIPLY, length, row_length(arena, row->target));
}

static const char *row_arithmetic(struct printer *printer, const struct expr *expr, enum operator_kind op)
{
    struct arena *arena = printer->arena;
    struct expr *pointer = expr->operands.items[0], *other = expr->operands.items[1];
    struct expr *length = row_length(arena, pointer->type->target);
    int additive = operator_precedence(OPERATOR_ADD);
    const char *base = print_expr(printer, pointer, additive);
    if (other->type->kind == TYPE_POINTER)
        return FORMAT("((%s - %s) / %s)", base, print_expr(printer, other, additive + 1),
                      print_expr(printer, length, PRECEDENCE_UNARY));
    struct expr *elements = build_binary(arena, OPERATOR_MULTIPLY, build_cast(arena, &type_long, other), length);
    return FORMAT("(%s %s %s)", base, operator_spelling(op), print_expr(printer, elements, additive + 1));
}

/* ---- Members ---- */

/* The record in which the member's name is visible, skipping anonymous structs and unions. Also gives the member's bit
 * offset in that record. */
static struct expr *holder_of(const struct expr *member, uint64_t *bit_offset)
{
    struct expr *record = member->operands.items[0];
    for (*bit_offset = member->member->bit_offset; record->kind == EXPR_MEMBER && !record->member->name;
         record = record->operands.items[0])
        *bit_offset += record->member->bit_offset;
    return record;
}

static bool is_lvalue(const struct expr *expr)
{
    if (expr->kind == EXPR_MEMBER)
        return is_lvalue(expr->operands.items[0]);
    return expr->kind == EXPR_VARIABLE || expr->kind == EXPR_INDEX || expr->kind == EXPR_DEREFERENCE;
}

/* Reads the bit-field, or with a value sets it. */
static const char *bit_field(struct printer *printer, const struct expr *member, const struct expr *value)
{
    struct arena *arena = printer->arena;
    uint64_t offset = 0;
    struct expr *record = holder_of(member, &offset);
    if (!is_lvalue(record)) {
        struct stmt *block = build_block(arena);
        struct member moved = *member->member;
        moved.bit_offset = offset;
        return opencl_sequence(printer, block,
                               build_member(arena, opencl_keep(arena, block, "record", record), &moved));
    }
    const char *place = FORMAT("%s, %lu, %u, %d", print_expr(printer, build_address(arena, record), PRECEDENCE_ASSIGN),
                               (unsigned long)offset, member->member->bit_width, member->member->type->is_signed);
    const char *type = print_type(printer, type_unqualified(arena, member->type));
    return value ? FORMAT("((%s)acc_set_bits(%s, %s))", type, place, opencl_argument(printer, member->type, value))
                 : FORMAT("((%s)acc_get_bits(%s))", type, place);
}

const char *opencl_refuse_byte_swapped(struct printer *printer, const struct expr *where, const struct member *member)
{
    return opencl_refuse(printer, where, FORMAT("the big-endian member '%s'", member->name),
                         "copy its value to ordinary data on the host");
}

/* A flexible or empty array is left out of its record's definition, and so is found by its offset. */
static const char *flattened_member(struct printer *printer, const struct expr *member)
{
    uint64_t offset = 0;
    struct expr *record = holder_of(member, &offset);
    if (!is_lvalue(record))
        return opencl_refuse(printer, member, FORMAT("the empty array '%s' in a temporary value", member->member->name),
                             "assign that value to a variable first");
    return FORMAT(
        "((%s)((acc_any char *)%s + %lu))", print_type(printer, type_pointer_to(printer->arena, member->type)),
        print_expr(printer, build_address(printer->arena, record), PRECEDENCE_UNARY), (unsigned long)offset / 8);
}

static const char *member_access(struct printer *printer, const struct expr *expr)
{
    if (expr->member->is_byte_swapped)
        return opencl_refuse_byte_swapped(printer, expr, expr->member);
    if (expr_is_bit_field(expr))
        return bit_field(printer, expr, NULL);
    if (type_is_flattened(expr->type))
        return flattened_member(printer, expr);
    uint64_t offset = 0;
    const struct expr *record = holder_of(expr, &offset);
    const char *object = record->kind == EXPR_DEREFERENCE ? visible_target(printer, record->operands.items[0]) : NULL;
    return object ? FORMAT("%s.%s", object, print_member_name(printer, expr->member)) : NULL;
}

/* ---- Assignments ---- */

/* The same lvalue, in a form that can be evaluated twice. */
static struct expr *pinned(struct arena *arena, struct stmt *block, struct expr *lvalue)
{
    struct effects effects = effects_of_expr(arena, lvalue);
    if (effects_are_pure(&effects))
        return lvalue;
    if (lvalue->kind == EXPR_MEMBER)
        return build_member(arena, pinned(arena, block, lvalue->operands.items[0]), lvalue->member);
    return build_dereference(arena, opencl_keep(arena, block, "place", build_address(arena, lvalue)));
}

/* `a op= b` and `a++` as plain assignments. */
static const char *spelled_out(struct printer *printer, const struct expr *expr)
{
    struct arena *arena = printer->arena;
    struct stmt *block = build_block(arena);
    struct expr *target = pinned(arena, block, expr->operands.items[0]);
    bool is_step = expr->kind == EXPR_INCREMENT;
    struct expr *old = is_step && expr->is_postfix ? opencl_keep(arena, block, "old", target) : target;
    struct expr *left = is_step || target->type->kind == TYPE_POINTER ? old : build_cast(arena, expr->computation, old);
    struct expr *right = is_step ? build_integer(arena, &type_int, 1) : expr->operands.items[1];
    struct expr *result = build_binary(arena, expr->op, left, right);
    result->wraps = expr->wraps;
    struct expr *assignment = build_assign(arena, target, result);
    if (old == target)
        return opencl_sequence(printer, block, assignment);
    LIST_PUSH(arena, block->children, build_evaluate(arena, assignment));
    return opencl_sequence(printer, block, old);
}

static const char *assignment(struct printer *printer, const struct expr *expr)
{
    const struct expr *target = expr->operands.items[0];
    if (expr_is_bit_field(target) && target->member->is_byte_swapped)
        return opencl_refuse_byte_swapped(printer, expr, target->member);
    if (expr->op == OPERATOR_NONE)
        return expr_is_bit_field(target) ? bit_field(printer, target, expr->operands.items[1]) : NULL;
    bool is_native = !expr_is_bit_field(target) && !type_is_emulated(target->type) && target->type->kind != TYPE_BOOL &&
                     !steps_over_rows(target->type) && !expr_overflow_wraps(expr) &&
                     (expr->kind == EXPR_INCREMENT || !type_is_emulated(expr->operands.items[1]->type));
    return is_native ? NULL : spelled_out(printer, expr);
}

static const char *variable_use(struct printer *printer, const struct expr *expr)
{
    if (!is_local_handle(expr))
        return NULL;
    return as_any(printer, expr, FORMAT("&%s", print_variable(printer, expr->variable)));
}

const char *opencl_place(struct printer *printer, const struct expr *expr)
{
    if (!expr->operands.count)
        return variable_use(printer, expr);
    const struct expr *first = expr->operands.items[0];
    switch (expr->kind) {
    case EXPR_ADDRESS:
    case EXPR_DECAY:
        return address(printer, expr);
    case EXPR_DEREFERENCE:
        return type_is_flattened(expr->type) || expr->type->kind == TYPE_FUNCTION
                   ? print_expr(printer, first, PRECEDENCE_POSTFIX)
                   : visible_target(printer, first);
    case EXPR_INDEX: {
        if (steps_over_rows(first->type))
            return row_arithmetic(printer, expr, OPERATOR_ADD);
        const char *array = visible_array(printer, first);
        return array ? FORMAT("%s[%s]", array, print_expr(printer, expr->operands.items[1], PRECEDENCE_COMMA)) : NULL;
    }
    case EXPR_BINARY:
        return (expr->op == OPERATOR_ADD || expr->op == OPERATOR_SUBTRACT) && steps_over_rows(first->type)
                   ? row_arithmetic(printer, expr, expr->op)
                   : NULL;
    case EXPR_MEMBER:
        return member_access(printer, expr);
    case EXPR_ASSIGN:
    case EXPR_INCREMENT:
        return assignment(printer, expr);
    default:
        return NULL;
    }
}
