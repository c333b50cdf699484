/* The `prefetch` step, which asks for memory before it is needed. The processor's own prefetcher stops at the end of
 * each page, and follows only a few streams at once. A prefetch cannot fault, so the step only has to make sure that
 * computing the address is safe. */
#include "lowering/steps/strips.h"

enum { DISTANCE = 2048 };

/* A call that prefetches `bytes` bytes, starting `ahead` bytes after the element. Its operands are an address and a
 * size. */
static struct stmt *build_prefetch(struct arena *arena, struct expr *element, int ahead, int bytes)
{
    struct type *type =
        ARENA_NEW(arena, struct type, .kind = TYPE_FUNCTION, .target = &type_void, .has_prototype = true);
    /* The empty body tells the analyses that the call has no effect. */
    struct function *function = ARENA_NEW(arena, struct function, .name = "__acc_prefetch", .type = type,
                                          .is_file_scope = true, .is_library = true, .body = build_block(arena));
    struct expr *address = build_cast(arena, &type_unsigned_long, build_address(arena, element));
    struct expr *arguments[] = {with_integer(arena, OPERATOR_ADD, address, ahead),
                                build_integer(arena, &type_int, bytes)};
    struct expr *call = build_call(arena, function, (expr_list){arguments, COUNT_OF(arguments)});
    for (size_t i = 1; i < call->operands.count; i++) {
        LIST_PUSH(arena, type->parameters, call->operands.items[i]->type);
        LIST_PUSH(arena, function->parameters, build_temporary(arena, "argument", call->operands.items[i]->type));
    }
    return build_evaluate(arena, call);
}

/* The array element that contains the access, with the indices of inner loops replaced by their limits. Null if its
 * address cannot be computed safely at the start of an iteration. */
static struct expr *early_element(struct nest *nest, struct iteration *oracle, const struct access *access)
{
    struct arena *arena = nest->plan->arena;
    struct expr *element = oracle_spell(oracle, access->lvalue, nest->body);
    while (element && element->kind == EXPR_MEMBER)
        element = element->operands.items[0];
    if (!element || (element->kind != EXPR_INDEX && element->kind != EXPR_DEREFERENCE) || !element->type->size)
        return NULL;
    stmt_list loops = find_statements(arena, nest->body, STMT_FOR);
    for (size_t i = loops.count; i-- > 0;) {
        struct loop_form form;
        if (!loop_form_match(arena, loops.items[i], &form, NULL) || !expr_uses(element, form.index))
            continue;
        struct expr *limit = oracle_spell_value(oracle, form.limit);
        if (!limit || !type_is_integer(form.index->type) || find_accesses(arena, build_evaluate(arena, limit)).count)
            return NULL;
        substitute_in_expr(arena, element, form.index, build_cast(arena, form.index->type, limit));
    }
    if (variables_meet(effects_of_expr(arena, element).used, oracle->effects.declared))
        return NULL;
    return !place_is_fragile(arena, element) || access->context == oracle_visit(oracle, nest->body)->context ? element
                                                                                                             : NULL;
}

/* Makes the loop's body two statements: an `if` around the prefetch calls, and the old body. The target makes the calls
 * once for each run of iterations. Returns the block for the calls. */
static struct stmt *calls_in_row(struct nest *nest, struct expr *when)
{
    struct arena *arena = nest->plan->arena;
    struct stmt *loop = nest_loop(nest, 0), *calls = build_block(arena);
    loop->body = build_block(arena);
    stmt_append(arena, loop->body, build_if(arena, when, calls, NULL));
    stmt_append(arena, loop->body, nest->body);
    loop->loop->prefetches = nest->row_prefetches = true;
    return calls;
}

static void insert_before_loop(struct arena *arena, const struct strip *strip, struct stmt *stmt)
{
    block_insert(arena, strip->holder, strip->holder->children.count - 1, stmt);
}

/* Returns a block for prefetch calls that runs once for each row of a strip, at its first column. */
static struct stmt *calls_in_strip(struct nest *nest, struct expr *when)
{
    struct arena *arena = nest->plan->arena;
    const struct strip *column = nest->strips.items[0], *row = nest->strips.count > 1 ? nest->strips.items[1] : NULL;
    row = row && row->is_tight ? row : NULL;
    struct stmt *rows = row ? strip_loop(arena, row, NULL) : NULL, *calls = row ? rows->body : build_block(arena);
    stmt_append(arena, calls, strip_index(arena, column, build_integer(arena, &type_int, 0)));
    insert_before_loop(arena, row ? row : column, build_if(arena, when, row ? rows : calls, NULL));
    return calls;
}

/* Returns a block for prefetch calls in which each row of a tile asks for a few of the next tile's columns. */
static struct stmt *calls_for_next_tile(struct nest *nest, struct expr *when, int turns)
{
    struct arena *arena = nest->plan->arena;
    struct strip *column = nest->strips.items[0], *row = nest->strips.items[1];
    int width = column->loop->loop->usual_trips, each = (width + turns - 1) / turns;
    struct variable *line = build_temporary(arena, "line", &type_int);
    struct stmt *loop = build_counted_loop(arena, line, build_integer(arena, &type_int, each));
    struct expr *turn =
        with_integer(arena, OPERATOR_REMAINDER, build_variable(arena, form_of(arena, row->loop).index), turns);
    struct expr *next =
        with_integer(arena, OPERATOR_ADD, build_cast(arena, &type_long, build_variable(arena, column->number)), 1);
    struct expr *ahead = build_binary(arena, OPERATOR_ADD, with_integer(arena, OPERATOR_MULTIPLY, turn, each),
                                      build_variable(arena, line));
    ahead =
        block_declare(arena, loop->body, "ahead",
                      build_binary(arena, OPERATOR_ADD, with_integer(arena, OPERATOR_MULTIPLY, next, width), ahead));
    ahead = build_binary(arena, OPERATOR_MIN, ahead, with_integer(arena, OPERATOR_SUBTRACT, column->trips, 1));
    stmt_append(arena, loop->body,
                build_declare(arena, column->form.index, loop_form_index_at(arena, &column->form, ahead)));
    insert_before_loop(arena, column, build_if(arena, when, loop, NULL));
    row->is_tight = false;
    return loop->body;
}

static bool has_site(const struct nest *nest, enum prefetch_site site)
{
    if (site == PREFETCH_IN_ROW)
        return !nest->strips.count;
    const struct strip *column = nest->strips.count ? nest->strips.items[0] : NULL;
    if (!column || !column->is_tight)
        return false;
    return site == PREFETCH_IN_STRIP
               ? column->size
               : nest->strips.count > 1 && stmt_contains(nest->strips.items[1]->loop, column->holder) &&
                     nest->strips.items[1]->form.index != column->number;
}

const char *step_prefetch(struct nest *nest, const struct step *step)
{
    struct arena *arena = nest->plan->arena;
    int line = nest->schedule->hardware.cache_line;
    if (!line || !has_site(nest, step->site))
        return "the device or the nest has no place for it";
    struct iteration *oracle = nest_oracle(nest, false);
    const struct access *access = oracle ? oracle_access(oracle, step->access) : NULL;
    struct expr *element = access ? early_element(nest, oracle, access) : NULL;
    if (!element || element->type->size > (uint64_t)line ||
        (nest->strips.count &&
         stmt_uses(build_evaluate(arena, element), form_of(arena, nest->strips.items[0]->loop).index)))
        return "its address cannot be computed safely at the start of an iteration";

    int size = (int)element->type->size;
    struct stmt **calls = &nest->prefetches[step->site];
    if (!*calls) {
        struct expr *when = clone_expr(arena, step->when);
        *calls = step->site == PREFETCH_IN_ROW     ? calls_in_row(nest, when)
                 : step->site == PREFETCH_IN_STRIP ? calls_in_strip(nest, when)
                                                   : calls_for_next_tile(nest, when, line / size);
    }
    bool is_tile = step->site == PREFETCH_NEXT_TILE;
    int count = step->site == PREFETCH_IN_STRIP ? nest->strips.items[0]->size : 1;
    stmt_append(arena, *calls, build_prefetch(arena, element, is_tile ? 0 : DISTANCE, is_tile ? 1 : count * size));
    nest->detail = is_tile ? " a tile ahead" : arena_format(arena, " %d bytes ahead", DISTANCE);
    return NULL;
}
