/* Rewrites OpenMP pragmas in device code. When device code starts an OpenMP team, accc gives it a team of one thread,
 * as OpenMP allows. One thread runs each construct as if its pragma were absent, except that private variables must
 * still be copies. So this file wraps the construct in a block that declares those copies, and leaves the pragma in
 * place for the host's version of the code. A construct that needs other threads is an error. */
#include "frontend/directives/table.h"
#include "frontend/openmp/device_code.h"
#include "frontend/openmp/openmp.h"
#include "frontend/tree/query.h"
#include "frontend/tree/walk.h"
#include "support/map.h"
#include "support/text.h"

#include <stdlib.h>

static const char fence[] = "__sync_synchronize();";

struct edit {
    struct span span;
    const char *text;
    size_t order;
    bool is_comparison; /* it stands for `omp atomic compare` */
};

struct respeller {
    struct arena *arena;
    const struct tokens *tokens;
    struct diagnostics *diagnostics;
    stmt_list device_code;
    struct map *statements;        /* the outermost statement that begins at each offset */
    struct map *directives_before; /* the construct that each statement belongs to, by the statement's offset */
    struct map *associated_loops;  /* the inner loops of `collapse` and `tile`, by offset */
    size_t team_end;               /* where the last `omp parallel` in device code ends */
    LIST(struct edit) edits;
};

/* ---- Where a pragma stands ---- */

static void *find_at(const struct map *map, size_t offset)
{
    return map_find(map, &offset, sizeof offset);
}

static void put_at(struct respeller *respeller, struct map **map, const struct stmt *at, struct stmt *value)
{
    if (!find_at(*map, at->span.begin))
        map_put(respeller->arena, map, &at->span.begin, sizeof at->span.begin, value);
}

static bool index_statement(struct stmt *stmt, void *context)
{
    struct respeller *respeller = context;
    put_at(respeller, &respeller->statements, stmt, stmt);
    if (stmt->kind != STMT_DIRECTIVE || !stmt->body)
        return true;
    put_at(respeller, &respeller->directives_before, stmt->body, stmt);
    const struct clause *collapse = directive_clause(stmt->directive, CLAUSE_COLLAPSE);
    const struct clause *tile = directive_clause(stmt->directive, CLAUSE_TILE);
    size_t depth = collapse ? (size_t)collapse->number : tile ? tile->values.count : 0;
    struct stmt *loop = stmt->body;
    for (; depth > 1 && loop->kind == STMT_FOR && (loop = tight_inner_loop(loop)); depth--)
        put_at(respeller, &respeller->associated_loops, loop, loop);
    return true;
}

static bool is_in_device_code(const struct respeller *respeller, size_t offset)
{
    FOR_EACH (code, respeller->device_code)
        if (code->span.begin < offset && offset < code->span.end)
            return true;
    return false;
}

struct place {
    const struct omp_pragma *pragma;
    struct stmt *statement; /* the one that follows, or null */
    struct stmt *before;    /* the construct whose directive comes just before, or null */
};

static bool is_construct(const struct stmt *stmt, unsigned set)
{
    return stmt && stmt->kind == STMT_DIRECTIVE && directive_is_in(stmt->directive, set);
}

/* ---- Edits ---- */

static void add_edit(struct respeller *respeller, struct span span, const char *text)
{
    LIST_PUSH(respeller->arena, respeller->edits, (struct edit){span, text, respeller->edits.count, false});
}

/* Inserts a line before the one that starts at `offset`, with a line marker so that line numbers do not change. */
static void add_line(struct respeller *respeller, size_t offset, const char *text)
{
    struct arena *arena = respeller->arena;
    struct position position = source_position(respeller->tokens->source, offset);
    add_edit(respeller, (struct span){offset, offset},
             arena_format(arena, "%s\n# %d %s%s\n", text, position.line, text_quote(arena, position.file),
                          position.in_system_header ? " 3" : ""));
}

static void enclose(struct respeller *respeller, struct place place, const char *first, const char *last)
{
    size_t end = place.statement->span.end;
    add_line(respeller, place.pragma->span.begin, arena_format(respeller->arena, "{ %s", first));
    add_edit(respeller, (struct span){end, end}, arena_format(respeller->arena, " %s }", last));
}

/* Insertions at one place keep their order. */
static int by_position(const void *left, const void *right)
{
    const struct edit *a = left, *b = right;
    if (a->span.begin != b->span.begin)
        return a->span.begin < b->span.begin ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

static struct respelling apply_edits(struct respeller *respeller)
{
    const struct source *source = respeller->tokens->source;
    struct respelling respelling = {0};
    if (!respeller->edits.count)
        return respelling;
    qsort(respeller->edits.items, respeller->edits.count, sizeof(struct edit), by_position);
    struct text text = {.arena = respeller->arena};
    size_t done = 0;
    FOR_EACH (edit, respeller->edits) {
        text_append(&text, source->text + done, edit.span.begin - done);
        if (edit.is_comparison)
            LIST_PUSH(respeller->arena, respelling.comparisons, text.length);
        text_add(&text, edit.text);
        done = edit.span.end;
    }
    text_append(&text, source->text + done, source->length - done);
    respelling.source = source_create(respeller->arena, text.data, text.length);
    return respelling;
}

/* ---- Constructs ---- */

static void refuse(struct respeller *respeller, const struct omp_pragma *pragma, const char *what, const char *remedy)
{
    diagnose_error(
        respeller->diagnostics, pragma->span.begin,
        "OpenMP's '%s' cannot be used in a region, or in a function that one may call; %s, or hide the pragma "
        "with '#ifndef _OPENACC'",
        what, remedy);
}

static void respell_atomic(struct respeller *respeller, struct place place)
{
    const struct omp_pragma *pragma = place.pragma;
    const struct omp_word *form = omp_find(pragma, "capture");
    form = form ? form : omp_find(pragma, "read write");
    if (place.statement && omp_find(pragma, "seq_cst acq_rel acquire release"))
        enclose(respeller, place, fence, fence);
    add_edit(respeller, pragma->span,
             arena_format(respeller->arena, "#pragma acc atomic %s", form ? form->name : "update"));
    respeller->edits.items[respeller->edits.count - 1].is_comparison = omp_find(pragma, "compare");
}

static struct variable *variable_named(struct arena *arena, const struct stmt *stmt, const char *name)
{
    FOR_EACH_OF (use, find_expressions(arena, stmt, EXPR_VARIABLE))
        if (!strcmp(use->variable->name, name) && use->variable->offset < stmt->span.begin)
            return use->variable;
    return NULL;
}

/* Returns the index of an OpenMP worksharing loop if it has static storage, or null. OpenMP makes the index private
 * without a clause. It needs a copy here, since other iterations of the OpenACC region would otherwise share it. */
static struct variable *static_index(struct place place)
{
    const struct stmt *loop = place.statement;
    const struct expr *start = loop->kind == STMT_FOR && loop->children.count ? loop->children.items[0]->value : NULL;
    if (!start || loop->children.items[0]->kind != STMT_EXPRESSION || start->kind != EXPR_ASSIGN ||
        start->operands.items[0]->kind != EXPR_VARIABLE || !omp_find(place.pragma, "for loop taskloop") ||
        omp_find(place.pragma, "simd"))
        return NULL;
    return variable_is_static(start->operands.items[0]->variable) ? start->operands.items[0]->variable : NULL;
}

static string_list names_in(struct arena *arena, const struct omp_pragma *pragma, const char *clause)
{
    string_list names = {0};
    FOR_EACH (word, pragma->words)
        if (!strcmp(word.name, clause))
            FOR_EACH_OF (name, omp_items(arena, &word))
                LIST_PUSH(arena, names, name);
    return names;
}

static variable_list variables_in(struct arena *arena, struct place place, const char *clause)
{
    variable_list variables = {0};
    FOR_EACH_OF (name, names_in(arena, place.pragma, clause)) {
        struct variable *variable = variable_named(arena, place.statement, name);
        if (variable)
            LIST_ADD(arena, variables, variable);
    }
    return variables;
}

static bool is_part_of(const struct expr *place, const struct variable *variable)
{
    while (place->kind == EXPR_MEMBER || (place->kind == EXPR_INDEX && place->operands.items[0]->kind == EXPR_DECAY))
        place = place->kind == EXPR_MEMBER ? place->operands.items[0] : place->operands.items[0]->operands.items[0];
    return place->kind == EXPR_VARIABLE && place->variable == variable;
}

struct change_search {
    const struct variable *variable;
    const struct expr *subscripted; /* the array of the last subscript: its address does not escape */
    bool is_found;
};

static bool find_change(struct expr *expr, void *context)
{
    struct change_search *search = context;
    if (expr->kind == EXPR_INDEX)
        search->subscripted = expr->operands.items[0];
    else if (expr_is_assignment(expr) || expr->kind == EXPR_ADDRESS ||
             (expr->kind == EXPR_DECAY && expr != search->subscripted))
        search->is_found |= is_part_of(expr->operands.items[0], search->variable);
    return true;
}

static bool may_change(struct stmt *stmt, const struct variable *variable)
{
    struct change_search search = {.variable = variable};
    walk_stmt(stmt, &(struct visitor){.expr = find_change, .context = &search});
    return search.is_found && !type_innermost(variable->type)->is_const;
}

/* Declares the copies of private and firstprivate variables. The one thread also runs the last iteration, so a variable
 * that is `lastprivate` as well needs no copy. */
static void declare_copies(struct respeller *respeller, struct place place)
{
    struct arena *arena = respeller->arena;
    variable_list fresh = variables_in(arena, place, "private"), last = variables_in(arena, place, "lastprivate");
    if (static_index(place))
        LIST_ADD(arena, fresh, static_index(place));
    struct text text = {.arena = arena};
    FOR_EACH (variable, fresh)
        if (!LIST_HAS(last, variable))
            text_format(&text, "__typeof__(%1$s) %1$s; ", variable->name);
    FOR_EACH_OF (variable, variables_in(arena, place, "firstprivate")) {
        if (LIST_HAS(last, variable) || !may_change(place.statement, variable))
            continue;
        text_format(&text,
                    variable->type->kind == TYPE_ARRAY
                        ? "const void *__acc_first_%1$s = %1$s; __typeof__(%1$s) %1$s; "
                          "__builtin_memcpy(%1$s, __acc_first_%1$s, sizeof %1$s); "
                        : "__typeof__(%1$s) __acc_first_%1$s = %1$s, %1$s = __acc_first_%1$s; ",
                    variable->name);
    }
    if (text.length)
        enclose(respeller, place, text.data, "");
}

/* Returns a word of the pragma that a team of one thread cannot implement, or null. */
static const char *unsupported_word(const struct omp_pragma *pragma)
{
    const struct omp_word *word = omp_find(pragma, "target teams distribute linear copyin detach");
    const struct omp_word *sharing = omp_find(pragma, "default");
    if (word)
        return word->name;
    if (sharing && sharing->argument && strstr(sharing->argument, "private"))
        return "default";
    return omp_find(pragma, "for loop sections") || !omp_find(pragma, "num_threads") ? NULL : "num_threads";
}

static void respell_in_device_code(struct respeller *respeller, struct place place)
{
    const struct omp_pragma *pragma = place.pragma;
    const char *name = pragma->words.items[0].name;
    bool is_in_team = pragma->span.begin < respeller->team_end;
    if (!strcmp(name, "flush")) {
        add_edit(respeller, pragma->span, fence);
    } else if (!strcmp(name, "critical")) {
        if (!is_construct(place.statement, ON_ATOMIC))
            refuse(respeller, pragma, name, "use 'acc atomic' or a 'reduction' clause");
    } else if (omp_name_is_one_of(name, "for loop sections section single master masked barrier ordered")) {
        if (!is_in_team || unsupported_word(pragma))
            refuse(respeller, pragma, is_in_team ? unsupported_word(pragma) : name, "use OpenACC's directives");
        else if (place.statement)
            declare_copies(respeller, place);
    } else if (omp_name_is_one_of(name, "parallel simd taskloop") && place.statement) {
        if (unsupported_word(pragma))
            refuse(respeller, pragma, unsupported_word(pragma), "do without it");
        declare_copies(respeller, place);
        if (!strcmp(name, "parallel") && !is_in_team)
            respeller->team_end = place.statement->span.end;
    } else if (!omp_name_is_one_of(name, "threadprivate declare unroll tile nothing assume taskwait taskyield")) {
        refuse(respeller, pragma, name, "use OpenACC's directives");
    }
}

/* When a loop has both an OpenACC and an OpenMP pragma, the OpenMP one is dropped. If it would have divided the loop
 * among a team that is already running, a `single` or `master` pragma makes one thread run the construct. */
static void respell_stacked(struct respeller *respeller, struct place place)
{
    const struct omp_pragma *pragma = place.pragma;
    const char *name = pragma->words.items[0].name;
    if (!omp_name_is_one_of(name, "for loop distribute master masked") || pragma->span.begin < respeller->team_end)
        return;
    size_t first = place.before ? place.before->span.begin : pragma->span.begin;
    if (is_in_device_code(respeller, first) || !strcmp(name, "distribute"))
        refuse(respeller, pragma, name, "start its team in the same pragma, as in 'omp parallel for'");
    else if (omp_name_is_one_of(name, "master masked"))
        add_line(respeller, first, "#pragma omp master");
    else
        add_line(respeller, first, omp_find(pragma, "nowait") ? "#pragma omp single nowait" : "#pragma omp single");
}

static void respell_pragma(struct respeller *respeller, const struct omp_pragma *pragma, bool has_openmp)
{
    size_t next = token_offset(respeller->tokens, pragma->next_token);
    struct place place = {pragma, find_at(respeller->statements, next), find_at(respeller->directives_before, next)};
    if (place.before && (place.before->span.begin > pragma->span.begin ||
                         !is_construct(place.before, ON_COMPUTE | ON_LOOP | ON_ATOMIC)))
        place.before = NULL;
    bool is_on_device = is_in_device_code(respeller, pragma->span.begin);
    if (!strcmp(pragma->words.items[0].name, "atomic")) {
        if (is_on_device && !is_construct(place.before, ON_ATOMIC) && !is_construct(place.statement, ON_ATOMIC))
            respell_atomic(respeller, place);
        return;
    }
    bool meets_directive = place.before || (place.statement && place.statement->kind == STMT_DIRECTIVE);
    if (!has_openmp || find_at(respeller->associated_loops, next))
        return;
    if (meets_directive && omp_find(pragma, "for simd loop distribute taskloop tile unroll"))
        respell_stacked(respeller, place);
    else if (is_on_device && !is_construct(place.before, ON_ATOMIC))
        respell_in_device_code(respeller, place);
}

struct respelling openmp_respell(const struct tokens *tokens, const struct unit *unit, bool has_openmp,
                                 struct diagnostics *diagnostics)
{
    omp_pragma_list pragmas = omp_pragmas_read(tokens);
    if (!pragmas.count)
        return (struct respelling){0};
    struct respeller respeller = {.arena = tokens->arena,
                                  .tokens = tokens,
                                  .diagnostics = diagnostics,
                                  .device_code = find_device_statements(tokens->arena, unit)};
    FOR_EACH (function, unit->functions)
        walk_stmt(function->body, &(struct visitor){.stmt = index_statement, .context = &respeller});
    FOR_EACH (pragma, pragmas)
        respell_pragma(&respeller, pragma, has_openmp);
    return apply_edits(&respeller);
}
