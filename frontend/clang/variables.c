/* Variables, parameters, and the statements that declare them. */
#include "frontend/clang/converter.h"
#include "frontend/tree/build.h"

#include <math.h>
#include <stdalign.h>
#include <stdlib.h>

static bool has_linkage(CXCursor declaration)
{
    enum CXLinkageKind linkage = clang_getCursorLinkage(declaration);
    return linkage != CXLinkage_NoLinkage && linkage != CXLinkage_Invalid;
}

static enum storage storage_of(CXCursor declaration)
{
    if (clang_getCursorKind(declaration) == CXCursor_ParmDecl)
        return STORAGE_PARAMETER;
    if (has_linkage(declaration))
        return clang_getCursorLinkage(declaration) == CXLinkage_Internal ? STORAGE_INTERNAL : STORAGE_EXTERNAL;
    return clang_Cursor_getStorageClass(declaration) == CX_SC_Static ? STORAGE_STATIC_LOCAL : STORAGE_AUTOMATIC;
}

/* C11 6.7.6.3: the qualifiers inside the first brackets are the pointer's. libclang does not show them. */
static const struct type *adjusted_parameter(struct converter *converter, const struct type *written, size_t name)
{
    const struct tokens *tokens = converter->tokens;
    struct type qualifiers = {0};
    for (size_t at = name + 2; tokens->at[name + 1].symbol == '[' && tokens->at[at].kind == TOKEN_WORD; at++) {
        qualifiers.is_const |= token_is_one_of(tokens, at, "const __const __const__");
        qualifiers.is_volatile |= token_is_one_of(tokens, at, "volatile __volatile __volatile__");
        qualifiers.is_restrict |= token_is_one_of(tokens, at, "restrict __restrict __restrict__");
    }
    const struct type *pointer =
        type_pointer_to(converter->arena, written->kind == TYPE_ARRAY ? written->target : written);
    return type_with_qualifiers_of(converter->arena, pointer, &qualifiers);
}

static void set_type(struct converter *converter, struct variable *variable, CXCursor declaration)
{
    const struct type *type = convert_type(converter, clang_getCursorType(declaration));
    variable->type = type;
    if (type->kind != TYPE_ARRAY && type->kind != TYPE_FUNCTION)
        return;
    if (variable->storage == STORAGE_PARAMETER) {
        variable->type = adjusted_parameter(converter, type, name_token(converter, declaration));
        if (type->kind == TYPE_ARRAY && (type->length >= 0 || type->extent))
            variable->declared_array = type;
    }
}

static uint64_t requested_alignment(struct converter *converter, CXCursor declaration)
{
    uint64_t largest = 0;
    FOR_EACH_OF (child, children_of(converter, declaration))
        if (clang_getCursorKind(child) == CXCursor_AlignedAttr &&
            converter->tokens->at[range_of(converter, child).first + 1].symbol != '(')
            largest = alignof(max_align_t);
    CXPrintingPolicy policy = clang_getCursorPrintingPolicy(declaration);
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_SuppressInitializers, true);
    const char *text = take_string(converter, clang_getCursorPrettyPrinted(declaration, policy));
    clang_PrintingPolicy_dispose(policy);
    while ((text = strstr(text, ALIGNMENT_PREFIX))) {
        text += strlen(ALIGNMENT_PREFIX);
        uint64_t asked = strtoull(text, NULL, 10);
        largest = asked > largest ? asked : largest;
    }
    return largest;
}

static uint64_t alignment_of(struct converter *converter, const struct variable *variable, CXCursor declaration)
{
    long long of_typedef = clang_Type_getAlignOf(clang_getCursorType(declaration));
    uint64_t alignment = clang_Cursor_hasAttrs(declaration) ? requested_alignment(converter, declaration) : 0;
    if (of_typedef > 0 && (uint64_t)of_typedef > alignment && variable->storage != STORAGE_PARAMETER)
        alignment = (uint64_t)of_typedef;
    return alignment > variable->type->alignment ? alignment : 0;
}

static struct variable *new_variable(struct converter *converter, CXCursor declaration)
{
    size_t name = name_token(converter, clang_getCanonicalCursor(declaration));
    bool is_named = *take_string(converter, clang_getCursorSpelling(declaration));
    struct variable *variable = ARENA_NEW(converter->arena, struct variable, .storage = storage_of(declaration),
                                          .name = is_named ? token_text(converter->tokens, name)
                                                           : arena_format(converter->arena, "__acc_unnamed%zu", name),
                                          .offset = token_offset(converter->tokens, name), .is_generated = !is_named,
                                          .is_thread_local = clang_getCursorTLSKind(declaration) != CXTLS_None);
    set_type(converter, variable, declaration);
    if (!clang_isInvalidDeclaration(declaration))
        variable->alignment = alignment_of(converter, variable, declaration);
    return variable;
}

static struct variable *global_variable(struct converter *converter, CXCursor declaration)
{
    struct symbol *symbol = declare_symbol(converter, declaration, false);
    if (!symbol->variable) {
        symbol->variable = new_variable(converter, symbol->latest);
        symbol->variable->is_file_scope = symbol->is_file_scope;
        note_constant_value(converter, symbol->variable, symbol->latest);
    }
    const struct type *type = symbol->variable->type;
    if (type->kind == TYPE_ARRAY && type->length < 0 &&
        clang_getCanonicalType(clang_getCursorType(declaration)).kind == CXType_ConstantArray)
        set_type(converter, symbol->variable, declaration);
    return symbol->variable;
}

struct variable *variable_of(struct converter *converter, CXCursor declaration)
{
    if (has_linkage(declaration))
        return global_variable(converter, declaration);
    size_t token = name_token(converter, declaration);
    struct variable *variable = map_find(converter->locals, &token, sizeof token);
    if (variable)
        return variable;
    variable = new_variable(converter, declaration);
    note_constant_value(converter, variable, declaration);
    map_put(converter->arena, &converter->locals, &token, sizeof token, variable);
    if (converter->errors.count) {
        size_t length = strlen(variable->name);
        variable_list *named = map_find(converter->scope.names, variable->name, length);
        if (!named)
            map_put(converter->arena, &converter->scope.names, variable->name, length,
                    named = arena_allocate(converter->arena, sizeof *named));
        LIST_PUSH(converter->arena, *named, variable);
    }
    return variable;
}

static void find_register_word(const struct converter *converter, struct variable *variable, CXCursor declaration,
                               size_t first)
{
    if (clang_Cursor_getStorageClass(declaration) != CX_SC_Register)
        return;
    for (size_t at = first, name = name_token(converter, declaration); at < name && !variable->register_word.end; at++)
        if (token_is(converter->tokens, at, "register"))
            variable->register_word = converter->tokens->at[at].span;
}

/* libclang gives `typeof(p) q` the array type that parameter `p` was written with. */
static void correct_typeof_parameter(struct converter *converter, struct variable *variable, CXCursor declaration)
{
    if (variable->type->kind != TYPE_ARRAY)
        return;
    CXType type = clang_getCursorType(declaration);
    CXCursor initializer = clang_Cursor_getVarDeclInitializer(declaration);
    FOR_EACH_OF (child, expression_children(converter, declaration)) {
        bool is_initializer = !clang_Cursor_isNull(initializer) && child_at + 1 == child_list.count;
        if ((is_initializer && clang_getCursorKind(child) == CXCursor_InitListExpr) ||
            !clang_equalTypes(type, clang_getCursorType(child)))
            continue;
        const struct type *actual = convert_expr(converter, child)->type;
        if (actual->kind == TYPE_POINTER)
            variable->type = type_unqualified(converter->arena, actual);
    }
}

static bool has_cleanup(const struct converter *converter, CXCursor declaration)
{
    if (clang_Cursor_hasAttrs(declaration))
        FOR_EACH_OF (child, children_of(converter, declaration))
            if (clang_isAttribute(clang_getCursorKind(child)) &&
                token_is_one_of(converter->tokens, range_of(converter, child).first, "cleanup __cleanup__"))
                return true;
    return false;
}

static void convert_variable(struct converter *converter, CXCursor declaration, struct token_range range,
                             stmt_list *into)
{
    declare_extents(converter, declaration, into);
    struct variable *variable = variable_of(converter, declaration);
    if (has_linkage(declaration))
        return;
    correct_typeof_parameter(converter, variable, declaration);
    find_register_word(converter, variable, declaration, range.first);
    struct stmt *stmt = new_stmt(converter, STMT_DECLARE, range);
    stmt->variable = variable;
    CXCursor initializer = clang_Cursor_getVarDeclInitializer(declaration);
    size_t last = range_of(converter, declaration).last;
    if (!clang_Cursor_isNull(initializer))
        stmt->value = convert_initializer(converter, variable->type, initializer);
    if (clang_isInvalidDeclaration(declaration) || type_has_unspecified_extent(variable->type) ||
        (!stmt->value && converter->tokens->at[last + 1].symbol == '='))
        note_hole(converter, range);
    if (has_cleanup(converter, declaration)) {
        variable->is_address_taken = true;
        refuse_on_device(
            converter, name_token(converter, declaration),
            "a variable with a 'cleanup' attribute cannot be used on the device; call the function yourself");
    }
    LIST_PUSH(converter->arena, *into, stmt);
}

static void declare_local_labels(struct converter *converter, struct token_range range)
{
    for (size_t at = range.first + 1; at < range.last; at++) {
        const char *name = token_text(converter->tokens, at);
        map_put(converter->arena, &converter->scope.local_labels, name, strlen(name), converter);
    }
}

void convert_declarations(struct converter *converter, CXCursor statement, stmt_list *into)
{
    struct token_range range = range_of(converter, statement);
    if (token_is(converter->tokens, range.first, "__label__"))
        declare_local_labels(converter, range);
    FOR_EACH_OF (declaration, children_of(converter, statement)) {
        enum CXCursorKind kind = clang_getCursorKind(declaration);
        if (kind == CXCursor_VarDecl)
            convert_variable(converter, declaration, range, into);
        else if (kind == CXCursor_TypedefDecl)
            declare_extents(converter, declaration, into);
        else if (kind == CXCursor_FunctionDecl)
            declare_symbol(converter, declaration, false);
    }
    converter->scope.statement_end = range.last;
}

void convert_parameters(struct converter *converter, CXCursor definition, stmt_list *extents)
{
    for (int i = 0; i < clang_Cursor_getNumArguments(definition); i++) {
        CXCursor declaration = clang_Cursor_getArgument(definition, (unsigned)i);
        declare_extents(converter, declaration, extents);
        struct variable *parameter = variable_of(converter, declaration);
        find_register_word(converter, parameter, declaration, range_of(converter, declaration).first);
        LIST_PUSH(converter->arena, converter->scope.function->parameters, parameter);
    }
}
