/* Turns the variables and subarrays that a clause lists into clause items (OpenACC 2.7.1). */
#include "frontend/directives/written.h"
#include "frontend/tree/build.h"
#include "frontend/tree/query.h"
#include "frontend/tree/walk.h"
#include "support/map.h"

struct item_checker {
    struct arena *arena;
    struct directive_reader *reader;
    struct written_directive *written;
    const struct directive_setting *setting;
    enum clause_kind kind;
    const struct written_item *source;
    struct clause_item *item;
};

/* Reports an error that consists of the item's text and then `complaint`. */
static bool reject_item(const struct item_checker *checker, const char *complaint)
{
    return reject(checker->reader, checker->written, checker->source->range.first, "'%s' %s", checker->item->text,
                  complaint);
}

static bool maps_data(enum clause_kind kind)
{
    return kind == CLAUSE_COPY || kind == CLAUSE_COPYIN || kind == CLAUSE_COPYOUT || kind == CLAUSE_CREATE ||
           kind == CLAUSE_NO_CREATE || kind == CLAUSE_DELETE || kind == CLAUSE_DEVICE_RESIDENT;
}

static bool is_update(enum clause_kind kind)
{
    return kind == CLAUSE_UPDATE_SELF || kind == CLAUSE_UPDATE_DEVICE;
}

static bool privatizes(enum clause_kind kind)
{
    return kind == CLAUSE_PRIVATE || kind == CLAUSE_FIRSTPRIVATE || kind == CLAUSE_REDUCTION;
}

static struct expr *undecayed(struct expr *expr)
{
    return expr->kind == EXPR_DECAY ? expr->operands.items[0] : expr;
}

/* The variable that an lvalue starts from, or null. */
static struct variable *root_variable(const struct expr *expr)
{
    while (expr->kind == EXPR_MEMBER || expr->kind == EXPR_INDEX || expr->kind == EXPR_DEREFERENCE ||
           expr->kind == EXPR_DECAY)
        expr = expr->operands.items[0];
    return expr->kind == EXPR_VARIABLE ? expr->variable : NULL;
}

/* The array type that gives an lvalue's first bound, or null. */
static const struct type *bounding_array(const struct expr *base)
{
    if (base->kind == EXPR_VARIABLE && base->variable->declared_array)
        return base->variable->declared_array;
    return base->type->kind == TYPE_ARRAY ? base->type : NULL;
}

static struct expr *array_length(struct arena *arena, const struct type *array)
{
    if (array && array->extent)
        return build_cast(arena, &type_long, clone_expr(arena, array->extent));
    return array && array->length >= 0 ? build_integer(arena, &type_long, array->length) : NULL;
}

static struct expr *bound_value(const struct item_checker *checker, const struct operand *operand)
{
    if (operand->value->type->kind == TYPE_FLOATING)
        note_dialect(checker->reader, checker->written, operand->range.first, "a floating-point bound", NULL,
                     "cast it to an integer");
    else if (!type_is_integer(operand->value->type))
        reject(checker->reader, checker->written, operand->range.first,
               "a subarray's bounds must be integers, but '%s' is not",
               tokens_text(checker->reader->tokens, operand->range, " "));
    return build_cast(checker->arena, &type_long, operand->value);
}

static void check_constant_bounds(const struct item_checker *checker, struct range range, const struct type *type,
                                  size_t bracket)
{
    int64_t lower, length;
    if (!expr_constant(range.length, &length))
        return;
    if (length < 0)
        reject(checker->reader, checker->written, bracket, "'%s' has a negative length", checker->item->text);
    /* An array of one element gets no warning, since it may be an old-style flexible array member. */
    else if (type->kind == TYPE_ARRAY && type->length > 1 && expr_constant(range.lower, &lower) &&
             checker->kind != CLAUSE_CACHE && (lower < 0 || length > type->length - lower))
        diagnose_warning(
            checker->reader->diagnostics, token_offset(checker->reader->tokens, bracket),
            "'%s' goes outside an array of %lld elements; a subarray is '[start:length]', not '[first:last]'",
            checker->item->text, (long long)type->length);
}

static bool add_written_ranges(const struct item_checker *checker)
{
    struct arena *arena = checker->arena;
    const struct type *type = checker->item->base->type, *array = bounding_array(checker->item->base);
    FOR_EACH (written, checker->source->ranges) {
        if (type->kind != TYPE_ARRAY && type->kind != TYPE_POINTER)
            return reject_item(checker, checker->item->ranges.count
                                            ? "has more dimensions than its variable"
                                            : "has bounds, but is neither an array nor a pointer; remove them");
        struct range range = {written.lower ? bound_value(checker, written.lower) : build_integer(arena, &type_long, 0),
                              NULL};
        if (written.is_subscript)
            range.length = build_integer(arena, &type_long, 1);
        else if (written.length)
            range.length = bound_value(checker, written.length);
        else if ((range.length = array_length(arena, array)))
            range.length = build_binary(arena, OPERATOR_SUBTRACT, range.length, clone_expr(arena, range.lower));
        else
            return reject(checker->reader, checker->written, written.bracket,
                          "the length of '%s' is not known; write it after the ':'", checker->item->text);
        check_constant_bounds(checker, range, type, written.bracket);
        LIST_PUSH(arena, checker->item->ranges, range);
        type = type->target;
        array = type->kind == TYPE_ARRAY ? type : NULL;
    }
    return true;
}

static bool statement_repeats_item(const struct item_checker *checker)
{
    struct token_range item = checker->source->range, statement = checker->setting->statement;
    size_t length = item.last - item.first + 1;
    for (size_t at = statement.first; at && at + length <= statement.last; at++) {
        size_t same = 0;
        while (same < length && tokens_equal(checker->reader->tokens, at + same, item.first + same))
            same++;
        if (same == length)
            return true;
    }
    return false;
}

struct index_search {
    const struct expr *subscript;
    bool is_found;
};

static bool find_stepped_variable(struct expr *expr, void *context)
{
    struct index_search *search = context;
    if ((expr->kind == EXPR_INCREMENT || expr->kind == EXPR_ASSIGN) && expr->operands.items[0]->kind == EXPR_VARIABLE)
        search->is_found |= expr_uses(search->subscript, expr->operands.items[0]->variable);
    return true;
}

static bool subscript_may_be_length(const struct item_checker *checker, struct expr *element)
{
    struct index_search search = {.subscript = element->operands.items[1]};
    for (const struct enclosing_loop *around = checker->setting->loops; around; around = around->outer)
        walk_expr(around->loop->step, &(struct visitor){.expr = find_stepped_variable, .context = &search});
    const struct type *array = bounding_array(undecayed(element->operands.items[0]));
    int64_t constant;
    if (expr_constant(search.subscript, &constant) && (constant <= 1 || (array && constant < array->length)))
        return false;
    return !search.is_found;
}

/* Decides what `a[n]` means in a data clause. The standard means one element, but PGI's compiler means `a[0:n]`. accc
 * keeps the standard's meaning where the program suggests it: for example if `n` is the index of an enclosing loop, or
 * if the construct itself uses `a[n]`. */
static bool subscripts_are_lengths(const struct item_checker *checker)
{
    const struct clause_item *item = checker->item;
    if (checker->reader->strict || item->base->kind != EXPR_INDEX || checker->source->ranges.count)
        return false;
    if (map_find(checker->reader->subscripts_taken_as_lengths, item->text, strlen(item->text)))
        return maps_data(checker->kind) || is_update(checker->kind) || checker->kind == CLAUSE_PRESENT;
    if (!maps_data(checker->kind) && checker->kind != CLAUSE_PRESENT)
        return false;
    for (struct expr *element = item->base; element->kind == EXPR_INDEX;
         element = undecayed(element->operands.items[0]))
        if (!subscript_may_be_length(checker, element))
            return false;
    return !statement_repeats_item(checker);
}

static void take_subscripts_as_lengths(const struct item_checker *checker, struct expr *element)
{
    struct arena *arena = checker->arena;
    checker->item->base = element;
    if (element->kind != EXPR_INDEX)
        return;
    take_subscripts_as_lengths(checker, undecayed(element->operands.items[0]));
    LIST_PUSH(
        arena, checker->item->ranges,
        (struct range){build_integer(arena, &type_long, 0), build_cast(arena, &type_long, element->operands.items[1])});
}

static void read_subscripts_as_pgi_does(const struct item_checker *checker)
{
    struct clause_item *item = checker->item;
    take_subscripts_as_lengths(checker, item->base);
    map_put(checker->arena, &checker->reader->subscripts_taken_as_lengths, item->text, strlen(item->text), item);
    diagnose_warning(checker->reader->diagnostics, item->offset,
                     "the subscript in '%s' is taken as a length, as PGI takes it; write '[0:length]', or '[index:1]' "
                     "for one element",
                     item->text);
}

static void use_declared_bound(const struct item_checker *checker)
{
    struct clause_item *item = checker->item;
    bool is_private = privatizes(checker->kind);
    if (item->ranges.count || item->base->kind != EXPR_VARIABLE || !item->variable->declared_array ||
        (is_private ? checker->reader->strict : !maps_data(checker->kind) && !is_update(checker->kind)))
        return;
    note_dialect(checker->reader, checker->written, checker->source->range.first,
                 arena_format(checker->arena, "taking the bounds of parameter '%s' from its declaration", item->text),
                 is_private && checker->kind != CLAUSE_REDUCTION ? "makes the array private, not the pointer" : NULL,
                 arena_format(checker->arena, "write '%s[0:length]'", item->text));
    LIST_PUSH(checker->arena, item->ranges,
              (struct range){build_integer(checker->arena, &type_long, 0),
                             array_length(checker->arena, item->variable->declared_array)});
}

/* Checks an item of deviceptr, attach, detach or use_device, which name a pointer and not the data behind it. */
static bool check_pointer_item(const struct item_checker *checker)
{
    const struct clause_item *item = checker->item;
    const char *clause = clause_name(checker->kind);
    enum type_kind kind = item->base->type->kind;
    if (checker->source->ranges.count)
        note_dialect(checker->reader, checker->written, checker->source->ranges.items[0].bracket,
                     arena_format(checker->arena, "a subarray in '%s'", clause), NULL, "remove the bounds");
    if (checker->kind == CLAUSE_USE_DEVICE) {
        if (item->base->kind != EXPR_VARIABLE)
            note_dialect(checker->reader, checker->written, checker->source->range.first,
                         "part of a variable in 'use_device'", NULL, "copy the pointer to a variable and name that");
        return true;
    }
    if (kind != TYPE_POINTER)
        return reject_item(checker, arena_format(checker->arena, "is not a pointer, so it cannot be in '%s'", clause));
    return checker->kind != CLAUSE_DEVICEPTR || item->base->kind == EXPR_VARIABLE ||
           reject_item(checker, "is part of a variable; copy the pointer to a variable and name that in 'deviceptr'");
}

static bool has_size(const struct type *type)
{
    if (type->kind == TYPE_ARRAY)
        return (type->length >= 0 || type->extent) && has_size(type->target);
    return type->kind == TYPE_RECORD ? type->record->is_complete
                                     : type->kind != TYPE_VOID && type->kind != TYPE_FUNCTION;
}

static bool check_size(const struct item_checker *checker)
{
    const struct clause_item *item = checker->item;
    const struct type *type = item->base->type;
    for (size_t i = 0; i < item->ranges.count; i++)
        type = type->target;
    if (expr_is_bit_field(item->base))
        return reject_item(checker, "is a bit-field, which has no address; name the whole struct");
    /* `declare` may name an `extern` array of unknown size, because the file that defines the array gives its size. */
    bool needs_size = checker->kind != CLAUSE_CACHE &&
                      (item->ranges.count || checker->written->directive->kind != DIRECTIVE_DECLARE ||
                       item->variable->storage != STORAGE_EXTERNAL);
    if (has_size(type) || !needs_size)
        return true;
    return reject_item(
        checker, item->ranges.count ? "has elements of unknown size; use a pointer to a complete type, such as 'char *'"
                 : type->kind == TYPE_ARRAY ? "has no known size here; give its bounds, as in '[0:length]'"
                                            : "has an incomplete type; define the type before this directive");
}

static bool check_declared(const struct item_checker *checker)
{
    enum clause_kind kind = checker->kind;
    if (checker->written->at_file_scope && (kind == CLAUSE_COPY || kind == CLAUSE_COPYOUT || kind == CLAUSE_PRESENT))
        return reject_item(checker,
                           arena_format(checker->arena,
                                        "cannot be in 'declare %s' outside a function; use 'create' or 'copyin'",
                                        clause_name(kind)));
    if (kind == CLAUSE_LINK && !variable_is_global(checker->item->variable))
        return reject_item(checker, "is local, and 'link' is for global variables; use 'create'");
    return true;
}

static bool complete_item(const struct item_checker *checker)
{
    struct clause_item *item = checker->item;
    enum clause_kind kind = checker->kind;
    if (!item->variable || item->base->kind == EXPR_DECAY)
        return reject_item(checker, arena_format(checker->arena,
                                                 "is not a variable, a member or a subarray, so it cannot be in '%s'",
                                                 clause_name(kind)));
    if (checker->written->directive->kind == DIRECTIVE_DECLARE && !check_declared(checker))
        return false;
    if (kind == CLAUSE_DEVICEPTR || kind == CLAUSE_ATTACH || kind == CLAUSE_DETACH || kind == CLAUSE_USE_DEVICE)
        return check_pointer_item(checker);
    if (subscripts_are_lengths(checker))
        read_subscripts_as_pgi_does(checker);
    else if (!add_written_ranges(checker))
        return false;
    use_declared_bound(checker);
    return check_size(checker);
}

void complete_items(struct directive_reader *reader, struct written_directive *written, struct written_clause *clause,
                    const struct directive_setting *setting)
{
    FOR_EACH (source, clause->items) {
        struct expr *base = source->base->value;
        struct clause_item *item =
            ARENA_NEW(reader->arena, struct clause_item, .base = base, .variable = root_variable(base),
                      .text = tokens_text(reader->tokens, source->range, ""),
                      .offset = token_offset(reader->tokens, source->range.first));
        if (complete_item(
                &(struct item_checker){reader->arena, reader, written, setting, clause->clause->kind, source, item}))
            LIST_PUSH(reader->arena, clause->clause->items, item);
    }
}
