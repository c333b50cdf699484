/* The top level of the conversion. It runs libclang on the parse copy (copy.h), records the declarations at file scope,
 * and converts the functions that hold directives or run on a device. */
#include "frontend/clang/convert.h"

#include "frontend/clang/converter.h"
#include "frontend/tree/walk.h"

#include <signal.h>
#include <stdlib.h>

/* By default libclang parses on a thread of its own with a small stack, and cannot recover if that stack overflows. So
 * make it parse on this thread, and let its crash handler use the alternate signal stack. */
static CXIndex start_libclang(void)
{
    setenv("LIBCLANG_NOTHREADS", "1", 1);
    CXIndex index = clang_createIndex(0, 0);
    struct sigaction recovery;
    sigaction(SIGSEGV, NULL, &recovery);
    recovery.sa_flags |= SA_ONSTACK;
    sigaction(SIGSEGV, &recovery, NULL);
    return index;
}

static CXTranslationUnit parse(struct converter *converter, CXIndex index)
{
    static const char name[] = "accc-parse-copy.c";
    static const char *const fixed[] = {"-undef", "-nostdinc", "-ferror-limit=0", "-Wno-everything",
                                        "-fbracket-depth=4096"};
    string_list arguments = {0};
    FOR_EACH (flag, converter->options->layout_flags)
        LIST_PUSH(converter->arena, arguments, flag);
    for (size_t i = 0; i < COUNT_OF(fixed); i++)
        LIST_PUSH(converter->arena, arguments, fixed[i]);
    if (converter->options->single_precision_constants && !converter->options->host_is_clang) {
        LIST_PUSH(converter->arena, arguments, "-Xclang");
        LIST_PUSH(converter->arena, arguments, "-cl-single-precision-constant");
    }
    struct CXUnsavedFile file = {name, text_string(&converter->copy->text), converter->copy->text.length};
    CXTranslationUnit translation = NULL;
    enum CXErrorCode failure = clang_parseTranslationUnit2(index, name, arguments.items, (int)arguments.count, &file, 1,
                                                           CXTranslationUnit_None, &translation);
    clang_toggleCrashRecovery(0); /* restores the signal handlers that libclang replaced */
    if (failure == CXError_Crashed)
        give_up(converter, 1, "libclang crashed on this file; move its directives to a smaller one");
    else if (failure)
        give_up(converter, 1, "libclang could not parse this file; check the -std= and -f options");
    return translation;
}

struct file_scope {
    symbol_list definitions;
    cursor_list markers;
};

static struct file_scope declare_file_scope(struct converter *converter, CXTranslationUnit translation)
{
    struct file_scope scope = {0};
    FOR_EACH_OF (cursor, children_of(converter, clang_getTranslationUnitCursor(translation))) {
        enum CXCursorKind kind = clang_getCursorKind(cursor);
        if (kind != CXCursor_FunctionDecl && kind != CXCursor_VarDecl)
            continue;
        if (converter->tokens->at[name_token(converter, cursor)].kind == TOKEN_DIRECTIVE) {
            LIST_PUSH(converter->arena, scope.markers, cursor);
            continue;
        }
        struct symbol *symbol = declare_symbol(converter, cursor, true);
        if (symbol->has_definition && clang_equalCursors(symbol->definition, cursor))
            LIST_PUSH(converter->arena, scope.definitions, symbol);
    }
    return scope;
}

static symbol_list convert_functions_with_directives(struct converter *converter, symbol_list definitions)
{
    const struct directive_reader *reader = converter->reader;
    symbol_list converted = {0};
    size_t next = 0;
    FOR_EACH (symbol, definitions) {
        size_t name = name_token(converter, symbol->definition);
        while (next < reader->directives.count && reader->directives.items[next]->token < name)
            next++;
        if (next == reader->directives.count ||
            reader->directives.items[next]->token > range_of(converter, symbol->definition).last)
            continue;
        convert_function(converter, symbol);
        LIST_PUSH(converter->arena, converted, symbol);
    }
    return converted;
}

static bool mark_may_alias(struct expr *expr, void *context)
{
    (void)context;
    return expr->may_alias = true;
}

static void convert_translation(struct converter *converter, CXTranslationUnit translation, struct unit *unit)
{
    collect_errors(converter, translation);
    if (converter->has_given_up)
        return;
    struct file_scope scope = declare_file_scope(converter, translation);
    FOR_EACH (marker, scope.markers) {
        cursor_list children = children_of(converter, marker);
        if (children.count)
            convert_operands(converter, children.items[children.count - 1],
                             written_directive_at(converter->reader, name_token(converter, marker)));
    }
    convert_device_functions(converter, convert_functions_with_directives(converter, scope.definitions));
    FOR_EACH (symbol, scope.definitions)
        if (symbol->function && symbol->function->body)
            LIST_PUSH(converter->arena, unit->functions, symbol->function);
    unit->has_lax_aliasing = converter->has_lax_aliasing || converter->options->no_strict_aliasing;
    for (size_t i = 0; unit->has_lax_aliasing && i < unit->functions.count; i++)
        walk_stmt(unit->functions.items[i]->body, &(struct visitor){.expr = mark_may_alias});
    if (converter->options->lists_host_functions)
        convert_host_functions(converter, scope.definitions, unit);
}

bool convert_unit(struct directive_reader *reader, const struct frontend_options *options, struct unit *unit)
{
    struct converter converter = {.arena = reader->arena,
                                  .tokens = reader->tokens,
                                  .options = options,
                                  .diagnostics = reader->diagnostics,
                                  .reader = reader,
                                  .copy = parse_copy_create(reader, options),
                                  .must_be_whole = arena_allocate(reader->arena, reader->tokens->count * sizeof(bool))};
    CXIndex index = start_libclang();
    CXTranslationUnit translation = parse(&converter, index);
    if (translation) {
        convert_translation(&converter, translation, unit);
        clang_disposeTranslationUnit(translation);
    }
    clang_disposeIndex(index);
    return check_wholeness(&converter);
}
