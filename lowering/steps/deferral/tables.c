/* Tables, for the `defer` step. A table holds pending updates by address, so it works for arrays of any size, members
 * of structs and rows of pointer tables. Each array gets its own table, because arrays that are updated in step could
 * otherwise keep evicting each other's entries. */
#include "lowering/steps/deferral/deferral.h"

enum {
    MOST_TABLES = 8,
    TESTS_FOR_AN_UPDATE = 6, /* this many checks still cost less than one atomic instruction */
    HEADER_WORDS = 16,       /* for struct __acc_deferred */
    ENTRY_WORDS = 2
};

static bool are_alike(const struct type *a, const struct type *b)
{
    return a->kind == b->kind && a->size == b->size;
}

/* The table outlives the iteration, so the updated memory must outlive it too. */
static bool can_have_table(const struct deferral *deferral, const struct deferred_update *update)
{
    const struct expr *location = update->form.location;
    return deferral->step->entries && update->store && !update->store->is_scalar && !expr_is_bit_field(location) &&
           location->type->size >= type_int.size && oracle_sharing(deferral->oracle, update->store) == SHARED_BY_ALL;
}

static struct table *table_for(struct deferral *deferral, const struct deferred_update *update)
{
    const struct type *type = type_unqualified(deferral->arena, update->form.location->type);
    const struct base *base = update->store->address.base;
    base = base->loops ? path_of(update->store).root : base;
    FOR_EACH (table, deferral->tables)
        if (are_alike(table->type, type) && (table->base == base || deferral->tables.count == MOST_TABLES))
            return table;
    if (deferral->tables.count == MOST_TABLES)
        return NULL;
    LIST_PUSH(deferral->arena, deferral->tables, ARENA_NEW(deferral->arena, struct table, base, type));
    return deferral->tables.items[deferral->tables.count - 1];
}

void tables_assign(struct deferral *deferral)
{
    FOR_EACH (update, deferral->updates)
        if (!update->table && (!update->mirror || update->mirror->is_array) && can_have_table(deferral, update))
            update->table = table_for(deferral, update);
}

/* ---- Accesses that may see an update ---- */

/* A watched mirror's address is computed before the nest, where a load or a trap might not be allowed. */
static bool can_be_watched(const struct deferral *deferral, struct mirror *mirror)
{
    struct stmt *place = mirror ? build_evaluate(deferral->arena, mirror->place) : NULL;
    return mirror && !LIST_HAS(deferral->mirrors, mirror) && !find_accesses(deferral->arena, place).count &&
           !code_may_trap(place);
}

void tables_watch_mirrors(struct deferral *deferral)
{
    deferral->mirrors.count = 0;
    FOR_EACH (update, deferral->updates) {
        struct table *table = update->table;
        if (table && !table->watched && can_be_watched(deferral, update->mirror)) {
            table->watched = update->mirror;
            LIST_PUSH(deferral->arena, deferral->mirrors, update->mirror);
        }
        if (!table || table->watched != update->mirror)
            update->mirror = NULL;
    }
}

static bool has_node(struct arena *arena, const struct stmt *code, const struct expr *node)
{
    expr_list nodes = find_expressions(arena, code, node->kind);
    return LIST_HAS(nodes, node);
}

/* Whether the lvalue can be wrapped in a call of the check. It cannot in a loop's header, which must stay pure, nor in
 * a reduction loop, which finds its object and replays its loads by their spelling. */
static bool can_be_respelled(const struct deferral *deferral, const struct access *access)
{
    struct arena *arena = deferral->arena;
    if (access->call || expr_is_bit_field(access->lvalue) || access->lvalue->kind == EXPR_UNARY ||
        oracle_sharing(deferral->oracle, access) != SHARED_BY_ALL ||
        !has_node(arena, deferral->nest->body, access->lvalue))
        return false;
    FOR_EACH_OF (loop, find_statements(arena, deferral->nest->body, STMT_FOR))
        if (has_node(arena, loop->loop->reductions.count ? loop : stmt_header(arena, loop), access->lvalue))
            return false;
    return true;
}

/* A check pays only if some update is deferred each time the check runs. */
static bool saves_an_update(const struct deferral *deferral, const struct access *access)
{
    FOR_EACH (update, deferral->updates)
        for (const struct context *context = access->context; context && update->store; context = context->outer)
            if (context == update->store->context && !(access->loops & ~update->store->loops))
                return true;
    return false;
}

bool tables_expose(struct deferral *deferral, const struct deferred_update *update, const struct access *access)
{
    FOR_EACH (known, deferral->exposures)
        if (known.lvalue == access->lvalue && known.table == update->table)
            return true;
    if (!access->lvalue->type->size || !can_be_respelled(deferral, access) || !saves_an_update(deferral, access))
        return false;
    LIST_PUSH(deferral->arena, deferral->exposures, (struct exposure){(struct expr *)access->lvalue, update->table});
    return deferral->exposures.count <= TESTS_FOR_AN_UPDATE * deferral->updates.count;
}

/* ---- Code ---- */

static struct expr *untyped(struct arena *arena, struct expr *pointer)
{
    return build_cast(arena, type_pointer_to(arena, &type_void), pointer);
}

/* Calls `__acc_defer_NAME`, with the table before the other arguments. */
static struct expr *call_with_table(struct arena *arena, const char *name, const struct type *result,
                                    const struct table *table, expr_list others)
{
    expr_list arguments = {0};
    LIST_PUSH(arena, arguments, untyped(arena, build_decay(arena, build_variable(arena, table->memory))));
    LIST_PUSH_ALL(arena, arguments, others);
    return build_library_call(arena, arena_format(arena, "__acc_defer_%s", name), result, arguments);
}

static struct expr *operator_code(const struct deferral *deferral, const struct table *table)
{
    return build_integer(deferral->arena, &type_int,
                         table->type->kind == TYPE_FLOATING ? 'f' : *operator_spelling(deferral->op));
}

static void expose(struct arena *arena, const struct exposure *exposure)
{
    struct expr *lvalue = arena_copy(arena, exposure->lvalue, sizeof *lvalue);
    struct expr *arguments[] = {untyped(arena, build_address(arena, lvalue)),
                                build_integer(arena, &type_int, (int64_t)lvalue->type->size)};
    struct expr *address = call_with_table(arena, "expose", arguments[0]->type, exposure->table,
                                           (expr_list){arguments, COUNT_OF(arguments)});
    *exposure->lvalue = *build_dereference(arena, build_cast(arena, type_pointer_to(arena, lvalue->type), address));
    exposure->lvalue->may_alias = lvalue->may_alias;
}

static struct expr *watch(struct arena *arena, const struct table *table)
{
    const struct mirror *mirror = table->watched;
    struct expr *arguments[] = {untyped(arena, build_decay(arena, clone_expr(arena, mirror->pending))),
                                untyped(arena, clone_expr(arena, mirror->place)), clone_expr(arena, mirror->count)};
    return call_with_table(arena, "watch", &type_void, table, (expr_list){arguments, COUNT_OF(arguments)});
}

void tables_declare(struct deferral *deferral)
{
    struct arena *arena = deferral->arena;
    int64_t entries = deferral->step->entries;
    for (size_t count = deferral->tables.count; count > 1; count /= 2)
        entries /= 2;
    FOR_EACH (table, deferral->tables) {
        table->memory = build_temporary(
            arena, "deferred", type_array_of(arena, &type_unsigned_long, HEADER_WORDS + ENTRY_WORDS * entries));
        struct expr *traits[] = {build_integer(arena, &type_int, entries),
                                 build_integer(arena, &type_int, (int64_t)table->type->size),
                                 operator_code(deferral, table)};
        struct expr *start = call_with_table(arena, "start", &type_void, table, (expr_list){traits, COUNT_OF(traits)});
        stmt_append(arena, deferral->before, build_declare(arena, table->memory, NULL));
        stmt_append(arena, deferral->before, build_evaluate(arena, start));
        if (table->watched)
            stmt_append(arena, deferral->before, build_evaluate(arena, watch(arena, table)));
        stmt_append(arena, deferral->after,
                    build_evaluate(arena, call_with_table(arena, "finish", &type_void, table, (expr_list){0})));
    }
    FOR_EACH (exposure, deferral->exposures)
        expose(arena, &exposure);
}

struct stmt *table_update(const struct deferral *deferral, const struct deferred_update *update, struct expr *place,
                          struct expr *operand)
{
    struct arena *arena = deferral->arena;
    const struct table *table = update->table;
    bool is_integer = table->type->kind == TYPE_INTEGER;
    operand = build_cast(arena, is_integer ? &type_unsigned_long : table->type, operand);
    struct expr *arguments[] = {
        untyped(arena, build_address(arena, place)),
        update->form.op == OPERATOR_SUBTRACT ? build_unary(arena, OPERATOR_NEGATE, operand) : operand,
        build_integer(arena, &type_int, (int64_t)table->type->size), operator_code(deferral, table)};
    const char *name = is_integer ? "integer" : table->type->size == type_float.size ? "float" : "double";
    return build_evaluate(arena,
                          call_with_table(arena, name, &type_void, table, (expr_list){arguments, is_integer ? 4 : 2}));
}
