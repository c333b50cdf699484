/* Prints the host code that replaces each directive. A data construct is ended by a cleanup attribute, so its data is
 * unmapped however control leaves it. The original text of a compute construct stays behind `if (0)`, so that the host
 * compiler still warns about it and sees its variables as used. */
#include "targets/host/constructs.h"

#include "frontend/tree/query.h"
#include "lowering/analysis/effects/privates.h"
#include "lowering/directives/constructs.h"
#include "lowering/rewrite.h"
#include "targets/host/clauses.h"
#include "targets/multicore/multicore.h"

/* The condition under which the construct uses the current device, from `if` and `self`. Null if it always does. */
static const char *device_condition(struct printer *printer, const struct construct *construct)
{
    const char *condition = host_condition(printer, construct);
    const struct clause *self = directive_clause(construct->directive, CLAUSE_SELF);
    if (!self)
        return condition;
    const char *local = self->values.count ? print_test(printer, self->values.items[0], PRECEDENCE_UNARY) : "1";
    return condition ? FORMAT("%s && !%s", condition, local) : FORMAT("!%s", local);
}

/* A synchronous construct inside an async data construct must wait for that construct's copies, or it would race with
 * them. */
static void wait_for_own_data(struct printer *printer, const struct construct *construct)
{
    if (!construct->region || directive_clause(construct->directive, CLAUSE_ASYNC))
        return;
    for (const struct construct *outer = construct->outer; outer; outer = outer->outer)
        if (outer->directive->kind == DIRECTIVE_DATA && directive_clause(outer->directive, CLAUSE_ASYNC))
            PRINT(printer, "accc_region_wait(&__acc_region_%d);", outer->number);
}

static void print_begin(struct printer *printer, const struct construct *construct)
{
    const char *condition = device_condition(printer, construct);
    const char *site = host_site(printer, construct);
    const char *flags = construct->region ? "ACCC_REGION_COMPUTE" : "0";
    PRINT(printer, condition ? "if (%s) {" : "{", condition);
    PRINT(printer, "int __acc_queue = %s;", host_queue(printer, construct));
    host_print_waits(printer, construct, "__acc_queue");
    if (construct->region && construct->region->is_synchronous)
        PRINT(printer, "accc_wait(%s, ACCC_ASYNC_SYNC, -1, &__acc_queue, 1);\n__acc_queue = ACCC_ASYNC_SYNC;", site);
    wait_for_own_data(printer, construct);
    host_fill_maps(printer, construct);
    PRINT(printer, "accc_region_begin(&__acc_region_%d, %s, %s, __acc_queue, %s);", construct->number, site, flags,
          host_maps(printer, construct));
    if (condition) {
        PRINT(printer, "} else {");
        if (construct->region)
            host_print_waits(printer, construct, "ACCC_ASYNC_SYNC");
        PRINT(printer, "accc_region_begin(&__acc_region_%d, %s, %s | ACCC_REGION_LOCAL, ACCC_ASYNC_SYNC, 0, 0);",
              construct->number, site, flags);
    }
    PRINT(printer, "}");
}

static void print_data(struct printer *printer, const struct construct *construct)
{
    host_declare_maps(printer, construct);
    PRINT(printer, "struct accc_region __acc_region_%d __attribute__((cleanup(accc_region_end)));", construct->number);
    /* In C89 a declare directive may stand among declarations, so its code must be a declaration too. */
    bool is_declaration = construct->directive->kind == DIRECTIVE_DECLARE;
    if (is_declaration)
        PRINT(printer, "int __acc_begun_%d __attribute__((unused)) = ({", construct->number);
    print_begin(printer, construct);
    if (is_declaration)
        PRINT(printer, "0;\n});");
}

static void check_integers(struct printer *printer, const struct construct *construct, bool is_at_end)
{
    const struct region *region = construct->region;
    FOR_EACH (mapping, construct->mappings) {
        FOR_EACH (scalar, region->in_memory) {
            if (!mapping->inferred || !mapping->inferred->rests_on_memory || !type_is_integer(scalar->type))
                continue;
            const char *value = FORMAT("__acc_integer_%d_%zu", mapping->number, scalar_at);
            if (!is_at_end)
                PRINT(printer, "struct accc_integer %s = {%s, (const void *)&%s, sizeof %s, %d, 0, {0}};", value,
                      text_quote(printer->arena, scalar->name), scalar->name, scalar->name,
                      LIST_HAS(region->effects.written, scalar));
            PRINT(printer, "accc_check_integer(&__acc_region_%d, %d, &%s);", construct->number, mapping->number, value);
        }
    }
}

static void print_version(struct printer *printer, const struct construct *construct)
{
    host_declare_maps(printer, construct);
    PRINT(printer, "struct accc_region __acc_region_%d;", construct->number);
    print_begin(printer, construct);
    check_integers(printer, construct, false);
    size_t scope = print_enter_scope(printer);
    host_print_region(printer, construct->region);
    print_leave_scope(printer, scope);
    check_integers(printer, construct, true);
    PRINT(printer, "accc_region_end(&__acc_region_%d);", construct->number);
}

/* Returns a test of whether the pointer leads to the scalar. The test accepts a range of addresses: code that counts
 * from 1 passes a scalar as `&x - 1`, and a pointer to characters may point to any byte of it. */
static const char *leads_to(struct printer *printer, const struct construct *construct, struct doubtful_pointer pair)
{
    const char *address = FORMAT("&%s", pair.scalar->name);
    if (visible_deviceptr(construct, pair.pointer))
        address = FORMAT("accc_use_device(%s, \"\", (const void *)%s, (const void *)%s, 1)",
                         host_site(printer, construct), address, address);
    return FORMAT("(unsigned long)%s + sizeof %s - (unsigned long)%s < 2 * sizeof %s", pair.pointer->name,
                  pair.scalar->name, address, pair.scalar->name);
}

static void print_compute(struct printer *printer, const struct construct *construct)
{
    const struct region *region = construct->region;
    FOR_EACH (bound, region->bounds)
        PRINT(printer, "%s __attribute__((unused)) = %s;",
              print_declarator(printer, bound->variable->type, bound->variable->name),
              print_expr(printer, bound->value, PRECEDENCE_ASSIGN));
    if (region->twin) {
        struct text test = {.arena = printer->arena};
        FOR_EACH (pair, region->doubtful_pointers)
            text_format(&test, "%s%s", pair_at ? " || " : "", pair.pointer ? leads_to(printer, construct, pair) : "1");
        PRINT(printer, "if (__builtin_expect(%s, 0)) {", test.data);
        print_version(printer, region->twin->construct);
        PRINT(printer, "} else {");
    }
    print_version(printer, construct);
    PRINT(printer, region->twin ? "}\nif (0) {" : "if (0) {");
    /* The text under `if (0)` has lost its inner directives. Mention the static functions that their clauses call, or
     * the host compiler may report those as unused. */
    FOR_EACH_OF (inner, find_statements(printer->arena, construct->stmt->body, STMT_DIRECTIVE))
        FOR_EACH_OF (input, privates_clause_inputs(printer->arena, inner))
            FOR_EACH_OF (callee, effects_of_expr(printer->arena, input).called)
                if (callee->is_static)
                    PRINT(printer, "(void)%s;", callee->name);
}

static void print_device_directive(struct printer *printer, const struct construct *construct, const char *function)
{
    const struct clause *types = directive_clause(construct->directive, CLAUSE_DEVICE_TYPE);
    const struct clause *number = directive_clause(construct->directive, CLAUSE_DEVICE_NUM);
    const struct clause *queue = directive_clause(construct->directive, CLAUSE_DEFAULT_ASYNC);
    const char *site = host_site(printer, construct);
    PRINT(printer, "int __acc_number = %s;",
          number ? print_expr(printer, number->values.items[0], PRECEDENCE_ASSIGN) : "0");
    for (size_t i = 0; types ? i < types->names.count : !i && (number || !queue); i++)
        PRINT(printer, "%s(%s, %s, %d, __acc_number);", function, site,
              types ? text_quote(printer->arena, types->names.items[i]) : "0", number != NULL);
    if (queue)
        PRINT(printer, "accc_set_default_async(%s, %s);", site,
              print_expr(printer, queue->values.items[0], PRECEDENCE_ASSIGN));
}

static void print_executable(struct printer *printer, const struct construct *construct)
{
    static const char *const functions[] = {
        [DIRECTIVE_ENTER_DATA] = "accc_enter_data", [DIRECTIVE_EXIT_DATA] = "accc_exit_data",
        [DIRECTIVE_UPDATE] = "accc_update",         [DIRECTIVE_INIT] = "accc_init",
        [DIRECTIVE_SHUTDOWN] = "accc_shutdown",     [DIRECTIVE_SET] = "accc_set_device"};
    enum directive_kind kind = construct->directive->kind;
    const char *condition = host_condition(printer, construct);
    PRINT(printer, condition ? "{\nif (%s) {" : "{", condition);
    if (kind == DIRECTIVE_INIT || kind == DIRECTIVE_SHUTDOWN || kind == DIRECTIVE_SET) {
        print_device_directive(printer, construct, functions[kind]);
    } else {
        host_declare_maps(printer, construct);
        PRINT(printer, "int __acc_queue = %s;", host_queue(printer, construct));
        host_print_waits(printer, construct, "__acc_queue");
        host_fill_maps(printer, construct);
        if (kind != DIRECTIVE_WAIT)
            PRINT(printer, "%s(%s, __acc_queue, %s);", functions[kind], host_site(printer, construct),
                  host_maps(printer, construct));
    }
    PRINT(printer, condition ? "}\n}" : "}");
}

void host_print_file_directive(struct printer *printer, const struct construct *construct)
{
    if (construct->directive->kind != DIRECTIVE_DECLARE) {
        print_executable(printer, construct);
        return;
    }
    PRINT(printer, "{");
    host_declare_maps(printer, construct);
    host_fill_maps(printer, construct);
    PRINT(printer, "accc_declare(%s, %s);\n}", host_site(printer, construct), host_maps(printer, construct));
}

struct use_search {
    struct edits *edits;
    const struct expr *object;
    const char *text;
};

static bool replace_use(struct expr *expr, void *context)
{
    const struct use_search *search = context;
    if (!expr->span.end || expr->kind != search->object->kind || !expr_same(expr, search->object))
        return true;
    edits_replace(search->edits, expr->span, search->text);
    return false;
}

/* Implements one item of use_device. A pointer variable is shadowed by a new variable of the same name, which nested
 * directives then see too. For any other object, each use is replaced, so that the object keeps its type. */
static void print_use_device(struct printer *printer, struct edits *edits, const struct construct *construct,
                             const struct clause_item *item)
{
    const char *object = print_expr(printer, item->base, PRECEDENCE_POSTFIX);
    const char *name = FORMAT("__acc_use_%zu", item->offset);
    bool is_pointer = item->base->type->kind == TYPE_POINTER;
    const char *host = is_pointer ? object : FORMAT("&%s", object);
    const char *inside = item->ranges.count ? FORMAT("%s + %s", object,
                                                     print_expr(printer, item->ranges.items[0].lower, PRECEDENCE_UNARY))
                                            : host;
    PRINT(printer,
          "__typeof__((void)0, %s) %s = __acc_condition_%d ? accc_use_device(%s, %s, %s, %s, %d) : (void *)%s;", host,
          name, construct->number, host_site(printer, construct), text_quote(printer->arena, item->text), host, inside,
          directive_clause(construct->directive, CLAUSE_IF_PRESENT) != NULL, host);
    if (is_pointer && item->base->kind == EXPR_VARIABLE) {
        PRINT(printer, "__typeof__(%s) %s = %s;", name, object, name);
        return;
    }
    struct use_search search = {edits, item->base, is_pointer ? name : FORMAT("(*%s)", name)};
    walk_stmt(construct->stmt->body, &(struct visitor){.expr = replace_use, .context = &search});
}

static void print_host_data(struct printer *printer, struct edits *edits, const struct construct *construct)
{
    const char *condition = host_condition(printer, construct);
    PRINT(printer, "int __acc_condition_%d = !!%s;", construct->number, condition ? condition : "1");
    FOR_EACH (clause, construct->directive->clauses)
        if (clause->kind == CLAUSE_USE_DEVICE)
            FOR_EACH (item, clause->items)
                print_use_device(printer, edits, construct, item);
}

void host_edit_construct(struct edits *edits, const struct construct *construct)
{
    struct text text = {.arena = edits->plan->arena, .depth = 1};
    struct printer printer = {text.arena, edits->plan, &multicore_dialect, .out = &text};
    const struct stmt *stmt = construct->stmt;
    enum directive_kind kind = construct->directive->kind;
    if (stmt->body)
        PRINT(&printer, "{");
    if (construct->region)
        print_compute(&printer, construct);
    else if (kind == DIRECTIVE_DATA || kind == DIRECTIVE_DECLARE)
        print_data(&printer, construct);
    else if (kind == DIRECTIVE_HOST_DATA)
        print_host_data(&printer, edits, construct);
    else
        print_executable(&printer, construct);
    edits_generate(edits, construct->directive->span, text_string(&text));
    if (stmt->body)
        edits_replace(edits, (struct span){stmt->span.end, stmt->span.end}, construct->region ? " } }" : " }");

    /* Remove `register` from the variables' declarations, because the runtime needs their addresses. */
    FOR_EACH (clause, construct->directive->clauses)
        FOR_EACH (item, clause->items)
            edits_blank(edits, item->variable->register_word);
    if (construct->region)
        FOR_EACH (variable, construct->region->outer)
            edits_blank(edits, variable->register_word);
}

void host_edit_atomic(struct edits *edits, const struct stmt *atomic)
{
    struct text text = {.arena = edits->plan->arena, .depth = 1};
    struct printer printer = {text.arena, edits->plan, &multicore_dialect, .out = &text};
    print_reserve_names(&printer, atomic);
    print_atomic(&printer, atomic);
    edits_generate(edits, atomic->span, text.data);
    FOR_EACH_OF (variable, effects_of_stmt(text.arena, atomic).written)
        edits_blank(edits, variable->register_word);
}
