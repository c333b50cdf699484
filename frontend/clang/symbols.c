/* The table of names with linkage, and what the tree records about each function. All declarations of a name share one
 * symbol. */
#include "frontend/clang/converter.h"

#include <stdio.h>

struct symbol *find_symbol(const struct converter *converter, const char *name)
{
    return map_find(converter->symbols, name, strlen(name));
}

/* Whether libclang made the declaration up, for a builtin or an undeclared function. Its range is then just the
 * name. */
static bool is_implicit(const struct converter *converter, CXCursor declaration)
{
    struct token_range range = range_of(converter, declaration);
    return range.first == range.last;
}

static bool has_word(const struct tokens *tokens, size_t first, size_t end, const char *words)
{
    for (size_t at = first; at < end; at++)
        if (token_is_one_of(tokens, at, words))
            return true;
    return false;
}

static bool is_declared_with(const struct converter *converter, CXCursor declaration, const char *words)
{
    size_t name = name_token(converter, declaration), first = range_of(converter, declaration).first;
    return has_word(converter->tokens, first, name, words);
}

static void add_function_declaration(struct converter *converter, struct symbol *symbol, CXCursor declaration)
{
    symbol->is_always_inline = symbol->is_always_inline && clang_Cursor_isFunctionInlined(declaration) &&
                               clang_Cursor_getStorageClass(declaration) == CX_SC_None &&
                               is_declared_with(converter, declaration, "inline __inline __inline__");
    if (clang_isCursorDefinition(declaration)) {
        symbol->definition = declaration;
        symbol->has_definition = !converter->tokens->at[range_of(converter, declaration).last - 1].is_omitted;
    }
}

struct symbol *declare_symbol(struct converter *converter, CXCursor declaration, bool at_file_scope)
{
    const char *name = token_text(converter->tokens, name_token(converter, declaration));
    bool is_function = clang_getCursorKind(declaration) == CXCursor_FunctionDecl;
    struct symbol *symbol = find_symbol(converter, name);
    if (!symbol || symbol->is_function != is_function) {
        symbol = ARENA_NEW(converter->arena, struct symbol, .name = name, .latest = declaration,
                           .is_function = is_function, .is_always_inline = true);
        map_put(converter->arena, &converter->symbols, name, strlen(name), symbol);
    }
    if (at_file_scope) {
        symbol->is_file_scope = true;
        symbol->latest = declaration;
        if (is_function)
            add_function_declaration(converter, symbol, declaration);
    } else if (is_function && !symbol->is_file_scope && !is_implicit(converter, declaration)) {
        symbol->latest = declaration;
        if (symbol->function && !symbol->function->type->has_prototype) {
            symbol->function->type = convert_type(converter, clang_getCursorType(declaration));
            symbol->function->is_undeclared = false;
        }
    }
    return symbol;
}

static bool is_in_library_header(const struct converter *converter, CXCursor declaration)
{
    static const char *const own_headers[] = {"openacc.h", "accel.h", "accelmath.h", "acc_prof.h", "accc_abi.h"};
    struct position position =
        source_position(converter->tokens->source, token_offset(converter->tokens, name_token(converter, declaration)));
    const char *slash = strrchr(position.file, '/');
    for (size_t i = 0; slash && i < COUNT_OF(own_headers); i++)
        if (!strcmp(slash + 1, own_headers[i]))
            return true;
    return position.in_system_header;
}

static bool follows_gnu89_inline(const struct converter *converter, CXCursor definition)
{
    static const char *const old_standards[] = {"-std=gnu89", "-std=gnu90", "-std=c89",
                                                "-std=c90",   "-ansi",      "-fgnu89-inline"};
    FOR_EACH (flag, converter->options->layout_flags)
        for (size_t i = 0; i < COUNT_OF(old_standards); i++)
            if (!strcmp(flag, old_standards[i]))
                return true;
    return is_declared_with(converter, definition, "gnu_inline __gnu_inline__");
}

/* Whether this is an inline definition that provides no external one (C11 6.7.4). Under gcc's older gnu89 rules,
 * `extern` has the opposite meaning. */
static bool is_bare_inline(const struct converter *converter, const struct symbol *symbol)
{
    if (!symbol->has_definition || !clang_Cursor_isFunctionInlined(symbol->definition))
        return false;
    if (follows_gnu89_inline(converter, symbol->definition))
        return clang_Cursor_getStorageClass(symbol->definition) == CX_SC_Extern;
    return symbol->is_always_inline;
}

/* Whether an attribute means that the function must not be inlined. libclang does not expose the attribute that
 * `#pragma weak` adds, so any attribute on an external function counts. */
static bool keeps_calls(struct converter *converter, CXCursor definition, bool is_static)
{
    if (!clang_Cursor_hasAttrs(definition) || !is_static)
        return clang_Cursor_hasAttrs(definition);
    CXPrintingPolicy policy = clang_getCursorPrintingPolicy(definition);
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_TerseOutput, true);
    const char *text = take_string(converter, clang_getCursorPrettyPrinted(definition, policy));
    clang_PrintingPolicy_dispose(policy);
    return strstr(text, "((noinline))") || strstr(text, "((optimize(") || strstr(text, "((target(");
}

/* Recognises `#pragma redefine_extname NAME OTHER` and `#pragma weak NAME = OTHER`, which the parse copy omits. */
static bool pragma_renames(const struct pragma *pragma, const char *wanted)
{
    char name[64] = "", other = 0;
    return (sscanf(pragma->text, "redefine_extname %63s %c", name, &other) == 2 ||
            sscanf(pragma->text, "weak %63[^ \t\n=]%*[ \t=]%c", name, &other) == 2) &&
           other != '\n' && !strcmp(name, wanted);
}

/* Whether an asm label, an alias or a pragma makes the name stand for another function. The C library's own asm labels
 * do not count, since they only choose among versions of the same function. */
static bool is_renamed(struct converter *converter, const struct symbol *symbol)
{
    FOR_EACH (pragma, converter->tokens->pragmas)
        if (pragma_renames(&pragma, symbol->name))
            return true;
    if (!clang_Cursor_hasAttrs(symbol->latest))
        return false;
    FOR_EACH_OF (child, children_of(converter, symbol->latest)) {
        enum CXCursorKind kind = clang_getCursorKind(child);
        if (!clang_isAttribute(kind) || is_in_library_header(converter, child))
            continue;
        if (kind == CXCursor_AsmLabelAttr
                ? strcmp(take_string(converter, clang_getCursorSpelling(child)), symbol->name) != 0
                : token_is_one_of(converter->tokens, range_of(converter, child).first,
                                  "alias __alias__ ifunc __ifunc__"))
            return true;
    }
    return false;
}

struct function *function_of(struct converter *converter, struct symbol *symbol)
{
    if (symbol->function)
        return symbol->function;
    CXCursor first = clang_getCanonicalCursor(symbol->latest);
    struct function *function = ARENA_NEW(converter->arena, struct function, .name = symbol->name,
                                          .type = convert_type(converter, clang_getCursorType(symbol->latest)),
                                          .offset = token_offset(converter->tokens, name_token(converter, first)),
                                          .is_static = clang_getCursorLinkage(symbol->latest) == CXLinkage_Internal,
                                          .is_file_scope = symbol->is_file_scope);
    function->is_defined = symbol->has_definition;
    function->keeps_calls = symbol->has_definition && keeps_calls(converter, symbol->definition, function->is_static);
    function->is_bare_inline = !function->is_static && is_bare_inline(converter, symbol);
    /* libclang declares a builtin such as `sqrt` implicitly, with its true type, just before its first mention. */
    bool is_reserved = !strncmp(symbol->name, "__builtin_", strlen("__builtin_")) ||
                       !strncmp(symbol->name, "__sync_", strlen("__sync_"));
    bool is_builtin =
        is_implicit(converter, first) && (is_reserved || clang_getCursorType(first).kind == CXType_FunctionProto);
    function->is_renamed = is_renamed(converter, symbol);
    bool is_users =
        function->is_renamed || (symbol->has_definition && !is_in_library_header(converter, symbol->definition));
    function->is_library =
        !is_users && (is_builtin || (!is_implicit(converter, first) && is_in_library_header(converter, first)));
    function->is_undeclared = !is_reserved && !symbol->is_file_scope && is_implicit(converter, symbol->latest);
    symbol->function = function;
    return function;
}
