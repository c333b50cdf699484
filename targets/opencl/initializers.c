/* Prints initialisers and copies of whole arrays. OpenCL C has no bit-fields, so those are left out of an initialiser
 * and assigned afterwards. An array is copied element by element, which lets the source and the target stay in their
 * own address spaces. */
#include "lowering/elementwise.h"
#include "targets/opencl/dialect.h"

static bool ends_in_bit_field(designator_path path)
{
    const struct member *last = path.count ? path.items[path.count - 1].member : NULL;
    return last && last->is_bit_field;
}

static bool sets_bit_fields(const struct expr *value)
{
    for (size_t i = 0; value && value->kind == EXPR_INITIALIZER && i < value->operands.count; i++)
        if (ends_in_bit_field(value->paths[i]))
            return true;
    return false;
}

bool opencl_print_initialized(struct printer *printer, const struct stmt *declaration)
{
    struct arena *arena = printer->arena;
    const struct expr *value = declaration->value;
    if (!sets_bit_fields(value))
        return false;
    designator_path *paths = arena_allocate(arena, value->operands.count * sizeof *paths);
    struct expr rest = {.kind = EXPR_INITIALIZER, .type = value->type, .paths = paths};
    FOR_EACH (part, value->operands) {
        if (ends_in_bit_field(value->paths[part_at]))
            continue;
        paths[rest.operands.count] = value->paths[part_at];
        LIST_PUSH(arena, rest.operands, part);
    }
    print_stmt(printer, build_declare(arena, declaration->variable, &rest));
    FOR_EACH (part, value->operands)
        if (ends_in_bit_field(value->paths[part_at]))
            print_stmt(printer, build_initialization(
                                    arena, designated_part(arena, declaration->variable, value->paths[part_at]), part));
    return true;
}

const char *opencl_initializer(struct printer *printer, const struct expr *expr)
{
    struct arena *arena = printer->arena;
    if (expr->kind == EXPR_INITIALIZER) {
        for (size_t i = 0; i < expr->operands.count; i++)
            FOR_EACH (step, expr->paths[i])
                if (step.member && step.member->is_byte_swapped)
                    return opencl_refuse_byte_swapped(printer, expr, step.member);
        if (sets_bit_fields(expr))
            return opencl_refuse(printer, expr, "this initialiser of bit-fields", "declare the variable on its own");
        if (!type_is_emulated(expr->type))
            return NULL;
        return opencl_argument(printer, expr->type,
                               expr->operands.count ? expr->operands.items[0] : build_integer(arena, &type_int, 0));
    }
    struct expr *value = expr->operands.items[0];
    if (type_is_emulated(expr->type))
        return print_expr(printer, value, PRECEDENCE_POSTFIX);
    if (!sets_bit_fields(value) || expr->type->kind != TYPE_RECORD)
        return NULL;
    struct stmt *block = build_block(arena);
    return opencl_sequence(printer, block, opencl_keep(arena, block, "literal", value));
}

bool opencl_print_array_copy(struct printer *printer, const struct stmt *stmt)
{
    struct arena *arena = printer->arena;
    if (stmt->value->kind != EXPR_ASSIGN || stmt->value->type->kind != TYPE_ARRAY)
        return false;
    struct expr *target = stmt->value->operands.items[0], *source = stmt->value->operands.items[1];
    struct stmt *block = build_block(arena);
    if (source->kind == EXPR_LITERAL)
        source = opencl_keep(arena, block, "literal", source->operands.items[0]);
    struct expr *index = build_variable(arena, build_temporary(arena, "element", &type_long));
    struct stmt *loop = build_counted_loop(arena, index->variable, array_length(arena, target->type));
    loop->body = build_initialization(arena, build_index(arena, target, index), build_index(arena, source, index));
    LIST_PUSH(arena, block->children, loop);
    print_stmt(printer, stmt_unwrapped(block));
    return true;
}
