/* Prints the loads and stores of a reference (check.h). Each becomes a statement expression that calls the checker. It
 * evaluates the subscripts and the base pointer once each and passes them along, so that the checker can test the
 * access and name it in a report. The value goes through a temporary. */
#include "accc_check.h"
#include "lowering/rewrite.h"
#include "targets/check/check.h"

/* The C text of the pieces of one access, which are mostly the names of temporaries. */
struct access {
    const struct expr *lvalue;
    const struct variable *root;
    struct text pattern;
    string_list subscripts;
    int parameter;
    const char *origin, *address, *parts, *subscript_array;
    const char *value; /* the temporary that holds the value */
    const char *bytes; /* the address of the bytes in it that are loaded or stored */
    const char *field; /* the lvalue's value within the temporary */
};

static bool is_part(const struct expr *expr)
{
    return expr->kind == EXPR_MEMBER ||
           (expr->kind == EXPR_UNARY && (expr->op == OPERATOR_REAL || expr->op == OPERATOR_IMAGINARY));
}

static bool is_through_pointer(const struct expr *expr)
{
    return expr->kind == EXPR_INDEX || expr->kind == EXPR_DEREFERENCE;
}

/* Strips members and array subscripts from an lvalue, which leaves a variable, a dereference or a computed value. */
static const struct expr *whole_object(const struct expr *lvalue)
{
    while (is_part(lvalue) || lvalue_array(lvalue))
        lvalue = is_part(lvalue) ? lvalue->operands.items[0] : lvalue_array(lvalue);
    return lvalue;
}

bool check_is_in_memory(struct printer *printer, const struct expr *expr)
{
    const struct reference *reference = printer->context;
    const struct expr *whole = whole_object(expr);
    return whole->kind == EXPR_VARIABLE ? LIST_HAS(reference->watched, whole->variable) : is_through_pointer(whole);
}

const char *check_print_place(struct printer *printer, const struct expr *lvalue)
{
    if (is_part(lvalue)) {
        const char *whole = check_print_place(printer, lvalue->operands.items[0]);
        if (lvalue->kind == EXPR_UNARY)
            return FORMAT("(%s %s)", operator_spelling(lvalue->op), whole);
        return lvalue->member->name ? FORMAT("%s.%s", whole, lvalue->member->name) : whole;
    }
    bool is_lvalue = lvalue->kind == EXPR_VARIABLE || is_through_pointer(lvalue);
    if (!is_lvalue && lvalue->kind != EXPR_STRING && lvalue->kind != EXPR_LITERAL)
        return print_expr(printer, lvalue, PRECEDENCE_POSTFIX);
    const char *text = print_plain_expr(printer, lvalue, PRECEDENCE_POSTFIX);
    if (is_lvalue)
        return text;
    const char *pointer = print_type(printer, type_pointer_to(printer->arena, lvalue->type));
    if (lvalue->kind == EXPR_LITERAL)
        return FORMAT("(*(%s)accc_check_declare(&%s, %lu))", pointer, text, (unsigned long)lvalue->type->size);
    /* Copy a string literal to an array of its own, because the host compiler may make two literals overlap. */
    return FORMAT("(*(%s)({ static %s = %s; accc_check_global(__acc_text, sizeof __acc_text, ACCC_CHECK_STATIC); }))",
                  pointer, print_declarator(printer, lvalue->type, "__acc_text"), text);
}

/* ---- Finding the object ---- */

static void name_subscript(struct printer *printer, struct access *access, struct expr *subscript)
{
    struct expr *value = clone_expr(printer->arena, subscript);
    *subscript = *print_named_value(printer, "subscript", &type_long, value);
    LIST_PUSH(printer->arena, access->subscripts, print_variable(printer, subscript->variable));
    text_add(&access->pattern, "[]");
}

static void trace(struct printer *printer, struct access *access, struct expr *expr);

/* `*p` is reported as `p[0]`, and `*(p + i)` as `p[i]`. */
static void trace_element(struct printer *printer, struct access *access, struct expr *element)
{
    struct expr *pointer = element->operands.items[0];
    bool is_sum = element->kind == EXPR_DEREFERENCE && pointer->kind == EXPR_BINARY && pointer->op == OPERATOR_ADD;
    struct expr *sum = is_sum ? pointer : element;
    trace(printer, access, sum->operands.items[0]);
    if (sum->operands.count > 1)
        name_subscript(printer, access, sum->operands.items[1]);
    else if (pointer->kind != EXPR_CONVERT || element->type->kind != TYPE_ARRAY)
        text_add(&access->pattern, "[0]");
}

/* Builds the access's pattern, such as `a[][].x`, and replaces each subscript by a temporary. */
static void trace(struct printer *printer, struct access *access, struct expr *expr)
{
    if (expr->kind == EXPR_DECAY) {
        trace(printer, access, expr->operands.items[0]);
    } else if (is_through_pointer(expr)) {
        trace_element(printer, access, expr);
    } else if (expr->kind == EXPR_MEMBER) {
        struct expr *first = expr->operands.items[0];
        bool is_arrow = first->kind == EXPR_DEREFERENCE && expr->member->name;
        trace(printer, access, is_arrow ? first->operands.items[0] : first);
        if (expr->member->name)
            text_format(&access->pattern, "%s%s", is_arrow ? "->" : ".", expr->member->name);
    } else if (is_part(expr)) {
        text_format(&access->pattern, "%s ", operator_spelling(expr->op));
        trace(printer, access, expr->operands.items[0]);
    } else {
        /* In a pattern, `[]` stands for a subscript. So avoid text that already has it, as the type in a cast may. */
        const char *text = describe_expr(printer->plan, expr);
        bool is_plain = expr->kind == EXPR_VARIABLE || strstr(text, "[]");
        const struct variable *root = lvalue_root(expr);
        text_format(&access->pattern, is_plain ? "%s" : "(%s)", !is_plain ? text : root ? root->name : "...");
    }
}

static void find_origin(struct printer *printer, struct access *access, struct expr *lvalue)
{
    struct arena *arena = printer->arena;
    struct expr *whole = (struct expr *)whole_object(lvalue);
    if (whole->kind == EXPR_VARIABLE) {
        access->parameter = check_parameter(printer->context, whole->variable, true);
        access->origin = FORMAT("&%s", check_print_place(printer, whole));
        return;
    }
    struct expr *pointer = whole->operands.items[0];
    while (pointer->kind == EXPR_BINARY && (pointer->op == OPERATOR_ADD || pointer->op == OPERATOR_SUBTRACT))
        pointer = pointer->operands.items[0];
    access->parameter =
        pointer->kind == EXPR_VARIABLE ? check_parameter(printer->context, pointer->variable, false) : -1;
    *pointer =
        *print_named_value(printer, "origin", type_unqualified(arena, pointer->type), clone_expr(arena, pointer));
    access->origin = print_variable(printer, pointer->variable);
}

/* A bit-field is accessed through a temporary copy of its record, in which only the field's own bytes are filled. */
static void find_bit_field(struct printer *printer, struct access *access, const struct expr *lvalue)
{
    const struct expr *record = lvalue->operands.items[0];
    uint64_t bit = lvalue->member->bit_offset;
    for (; record->kind == EXPR_MEMBER && !record->member->name; record = record->operands.items[0])
        bit += record->member->bit_offset;
    struct type bytes = {.kind = TYPE_OPAQUE, .size = (bit % 8 + lvalue->member->bit_width + 7) / 8};
    access->parts = check_declare_parts(printer, &bytes);
    access->address = FORMAT("(const char *)&%s + %lu", check_print_place(printer, record), (unsigned long)bit / 8);
    PRINT(printer, "%s;", print_declarator(printer, type_unqualified(printer->arena, record->type), access->value));
    access->bytes = FORMAT("(char *)&%s + %lu", access->value, (unsigned long)bit / 8);
    access->field = FORMAT("%s.%s", access->value, lvalue->member->name);
}

static struct access find_object(struct printer *printer, const struct expr *lvalue)
{
    struct arena *arena = printer->arena;
    struct access access = {.lvalue = lvalue, .root = lvalue_root(lvalue), .pattern.arena = arena};
    struct expr *copy = clone_expr(arena, lvalue);
    trace(printer, &access, copy);
    find_origin(printer, &access, copy);
    access.value = access.field = print_temporary(printer, "value");
    if (expr_is_bit_field(lvalue)) {
        find_bit_field(printer, &access, copy);
    } else {
        access.parts = check_declare_parts(printer, lvalue->type);
        access.address = FORMAT("&%s", check_print_place(printer, copy));
        access.bytes = FORMAT("&%s", access.value);
        PRINT(printer, "%s;", print_declarator(printer, type_unqualified(arena, lvalue->type), access.value));
    }
    const char *address = print_temporary(printer, "address");
    PRINT(printer, "const void *%s = (const void *)(%s);", address, access.address);
    access.address = address;
    access.subscript_array = "0";
    if (access.subscripts.count) {
        struct text list = {.arena = arena};
        FOR_EACH (subscript, access.subscripts)
            text_format(&list, "%s%s", subscript_at ? ", " : "", subscript);
        access.subscript_array = print_temporary(printer, "subscripts");
        PRINT(printer, "const long %s[] = {%s};", access.subscript_array, list.data);
    }
    return access;
}

/* ---- Loading and storing ---- */

static const char *declare_access(struct printer *printer, const struct access *access, unsigned mode)
{
    const char *name = print_temporary(printer, "access"), *pattern = text_string(&access->pattern);
    PRINT(printer, "static struct accc_check_access %s = {%s, %s, %s, %u, %d, %s, {0, 0}};", name,
          check_position(printer, access->lvalue),
          text_quote(printer->arena, access->root ? access->root->name : pattern), text_quote(printer->arena, pattern),
          mode, access->parameter, access->parts);
    return name;
}

static void print_move(struct printer *printer, const struct access *access, const char *function, unsigned mode)
{
    const char *name = declare_access(printer, access, mode);
    PRINT(printer, "accc_check_%s(&%s, %s, (const void *)%s, %s, (void *)(%s));", function, name, access->address,
          access->origin, access->subscript_array, access->bytes);
}

static bool is_atomic_location(const struct reference *reference, const struct expr *lvalue)
{
    return reference->atomic && expr_same(lvalue, reference->atomic);
}

static unsigned load_mode(const struct reference *reference, const struct expr *lvalue)
{
    if (is_atomic_location(reference, lvalue))
        return reference->load_mode;
    return lvalue->type->is_volatile ? ACCC_CHECK_VOLATILE : ACCC_CHECK_PLAIN;
}

static unsigned store_mode(const struct reference *reference, const struct expr *change)
{
    const struct expr *target = change->operands.items[0];
    int64_t value;
    if (is_atomic_location(reference, target))
        return reference->store_mode;
    bool is_flag = target->kind == EXPR_VARIABLE && change->kind == EXPR_ASSIGN && change->op == OPERATOR_NONE &&
                   expr_constant(expr_unconverted(change->operands.items[1]), &value);
    return is_flag ? ACCC_CHECK_FLAG : ACCC_CHECK_PLAIN;
}

static bool has_atomic_type(const struct expr *lvalue)
{
    return lvalue->type->kind == TYPE_OPAQUE && strstr(lvalue->type->spelling, "_Atomic");
}

const char *check_print_load(struct printer *printer, const struct expr *lvalue)
{
    if (has_atomic_type(lvalue))
        return check_give_up(printer, lvalue, "uses an _Atomic object");
    struct block block;
    check_open_block(printer, &block);
    struct access access = find_object(printer, lvalue);
    print_move(printer, &access, "load", load_mode(printer->context, lvalue));
    /* The unary plus promotes a narrow bit-field to int, whatever type it was declared with. */
    PRINT(printer, "%s%s;", expr_is_bit_field(lvalue) ? "+" : "", access.field);
    return check_close_block(printer, &block);
}

static const char *print_array_copy(struct printer *printer, const struct expr *assignment)
{
    struct arena *arena = printer->arena;
    struct expr *to = build_decay(arena, assignment->operands.items[0]);
    struct expr *from = build_decay(arena, assignment->operands.items[1]);
    const char *target =
        FORMAT("%s, %s", check_print_byte_access(printer, to), print_expr(printer, to, PRECEDENCE_ASSIGN));
    const char *source =
        FORMAT("%s, %s", check_print_byte_access(printer, from), print_expr(printer, from, PRECEDENCE_ASSIGN));
    return FORMAT("accc_check_memmove(%s, %s, %s)", target, source,
                  print_expr(printer, build_size_of(arena, assignment->type), PRECEDENCE_ASSIGN));
}

const char *check_print_store(struct printer *printer, const struct expr *change)
{
    struct arena *arena = printer->arena;
    const struct expr *target = change->operands.items[0];
    if (target->type->kind == TYPE_ARRAY)
        return print_array_copy(printer, change);
    if (has_atomic_type(target))
        return check_give_up(printer, change, "uses an _Atomic object");
    struct block block;
    check_open_block(printer, &block);
    struct access access = find_object(printer, target);
    struct expr *plain = clone_expr(arena, change);
    struct expr *operand = change->kind == EXPR_ASSIGN ? plain->operands.items[1] : NULL;
    if (operand)
        plain->operands.items[1] =
            print_named_value(printer, "operand", type_unqualified(arena, operand->type), operand);
    if (change->op != OPERATOR_NONE || expr_is_bit_field(target))
        print_move(printer, &access, "load",
                   change->op == OPERATOR_NONE ? ACCC_CHECK_QUIET : load_mode(printer->context, target));
    struct variable *value = build_temporary(arena, "value", target->type);
    print_bind_as(printer, value, access.field);
    plain->operands.items[0] = build_variable(arena, value);
    struct expr *result = print_named_value(printer, "result", type_unqualified(arena, change->type), plain);
    print_move(printer, &access, "store", store_mode(printer->context, change));
    PRINT(printer, "%s;", print_variable(printer, result->variable));
    return check_close_block(printer, &block);
}

const char *check_print_byte_access(struct printer *printer, const struct expr *pointer)
{
    const struct variable *root = lvalue_root(pointer);
    const char *text = describe_expr(printer->plan, pointer);
    struct access access = {pointer, root, {.arena = printer->arena}, .parameter = -1, .parts = "0, 0"};
    text_format(&access.pattern, "((char *)(%s))[]", strstr(text, "[]") ? "..." : text);
    struct block block;
    check_open_block(printer, &block);
    PRINT(printer, "&%s;", declare_access(printer, &access, ACCC_CHECK_PLAIN));
    return check_close_block(printer, &block);
}
