/* Flattens a braced initializer into a list of (subobject, value) pairs, by the rules of C11 6.7.9. libclang gives the
 * initializer as written, with designators and omitted braces. If two items overlap, other than by one exactly
 * replacing the other, the initializer becomes an opaque node. */
#include "frontend/clang/converter.h"
#include "frontend/tree/walk.h"

#include <limits.h>
#include <stdlib.h>

/* How many elements GNU's `[first ... last]` may add, in a whole unit. */
enum { MOST_REPEATS = 1 << 18 };

struct entry {
    designator_path path;
    struct expr *value; /* null once overridden */
};

/* One level of nesting in the object being initialised, and the position in it: an element's or a member's index. */
struct level {
    const struct type *type;
    int64_t index;
};

/* The bits that one item of a list initialises. */
struct claim {
    uint64_t begin, end;
    size_t first_entry, end_entry;
};

struct flattener {
    struct converter *converter;
    struct arena *arena;
    LIST(struct level) levels; /* only the first `depth` count */
    size_t depth;
    LIST(struct entry) entries;
};

/* One pair of braces. */
struct braces {
    size_t depth; /* the value of the flattener's `depth` inside these braces */
    LIST(struct claim) claims;
};

static bool flatten_list(struct flattener *flattener, const struct type *type, CXCursor list);

static bool is_aggregate(const struct type *type)
{
    return type->kind == TYPE_ARRAY || type->kind == TYPE_RECORD;
}

static struct level *innermost(const struct flattener *flattener)
{
    return &flattener->levels.items[flattener->depth - 1];
}

static bool is_exhausted(const struct level *level)
{
    if (level->type->kind == TYPE_ARRAY)
        return level->type->length >= 0 && level->index >= level->type->length;
    return (size_t)level->index >= level->type->record->members.count;
}

static const struct member *member_at(const struct level *level)
{
    return level->type->kind == TYPE_RECORD ? level->type->record->members.items[level->index] : NULL;
}

static const struct type *current_type(const struct flattener *flattener)
{
    const struct level *level = innermost(flattener);
    return member_at(level) ? member_at(level)->type : level->type->target;
}

static void skip_unnamed_bit_fields(struct level *level)
{
    while (!is_exhausted(level) && member_at(level) && member_at(level)->is_bit_field && !member_at(level)->name)
        level->index++;
}

static void enter(struct flattener *flattener, const struct type *type)
{
    if (flattener->depth == flattener->levels.count)
        LIST_PUSH(flattener->arena, flattener->levels, (struct level){0});
    flattener->levels.items[flattener->depth++] = (struct level){type, 0};
    skip_unnamed_bit_fields(innermost(flattener));
}

static void advance(struct flattener *flattener, const struct braces *braces)
{
    for (;; flattener->depth--) {
        struct level *level = innermost(flattener);
        bool is_union = level->type->kind == TYPE_RECORD && level->type->record->is_union;
        level->index = is_union ? (int64_t)level->type->record->members.count : level->index + 1;
        skip_unnamed_bit_fields(level);
        if (!is_exhausted(level) || flattener->depth == braces->depth)
            return;
    }
}

static void add_entry(struct flattener *flattener, const struct type *type, struct expr *value)
{
    struct entry entry = {.value = type->kind == TYPE_ARRAY ? value : converted(flattener->converter, type, value)};
    for (size_t i = 0; i < flattener->depth; i++) {
        const struct level *level = &flattener->levels.items[i];
        LIST_PUSH(flattener->arena, entry.path,
                  (struct designator){member_at(level), member_at(level) ? 0 : level->index});
    }
    LIST_PUSH(flattener->arena, flattener->entries, entry);
}

static void add_claim(struct flattener *flattener, struct braces *braces, size_t first_entry)
{
    uint64_t begin = 0;
    for (size_t i = 0; i < flattener->depth; i++) {
        const struct level *level = &flattener->levels.items[i];
        begin += member_at(level) ? member_at(level)->bit_offset
                                  : (uint64_t)level->index * level->type->target->size * CHAR_BIT;
    }
    const struct member *member = member_at(innermost(flattener));
    uint64_t bits = member && member->is_bit_field ? member->bit_width : current_type(flattener)->size * CHAR_BIT;
    LIST_PUSH(flattener->arena, braces->claims,
              (struct claim){begin, begin + bits, first_entry, flattener->entries.count});
}

/* Whether the value initialises all of an object of this type, and not just its first scalar. */
static bool fills(const struct expr *value, const struct type *type)
{
    if (type->kind == TYPE_ARRAY)
        return value->kind == EXPR_STRING && type_is_integer(type->target);
    return type->kind != TYPE_RECORD || type_same(type, value->type);
}

static bool place(struct flattener *flattener, struct braces *braces, CXCursor item, bool is_repeated)
{
    size_t first_entry = flattener->entries.count;
    if (clang_getCursorKind(item) == CXCursor_InitListExpr) {
        if (!flatten_list(flattener, current_type(flattener), item))
            return false;
    } else {
        struct expr *value = convert_expr(flattener->converter, item);
        while (!fills(value, current_type(flattener))) {
            enter(flattener, current_type(flattener));
            if (is_exhausted(innermost(flattener)))
                return false;
        }
        add_entry(flattener, current_type(flattener), value);
    }
    for (size_t i = first_entry; is_repeated && i < flattener->entries.count; i++)
        if (has_side_effects(flattener->entries.items[i].value))
            return false;
    add_claim(flattener, braces, first_entry);
    return true;
}

bool is_designated(CXCursor cursor, const struct converter *converter)
{
    if (clang_getCursorKind(cursor) != CXCursor_UnexposedExpr || clang_getCursorType(cursor).kind != CXType_Void)
        return false;
    const struct token *first = &converter->tokens->at[range_of(converter, cursor).first];
    return first->symbol == '.' || first->symbol == '[' || first[1].symbol == ':';
}

/* The designators of an item that are still to be applied. The last operand is the item's value. */
struct designation {
    size_t token;
    const CXCursor *operands, *value;
    const struct type *type; /* the type that the next designator applies to */
    bool is_repeated;
};

static bool designate(struct flattener *flattener, struct braces *braces, struct designation rest);

static bool designate_member(struct flattener *flattener, struct braces *braces, struct designation rest, size_t name)
{
    designator_path path = find_member(flattener->arena, rest.type, token_text(flattener->converter->tokens, name));
    FOR_EACH (step, path) {
        enter(flattener, rest.type);
        innermost(flattener)->index = step.index;
        rest.type = step.member->type;
    }
    rest.token = name + 1;
    return path.count && designate(flattener, braces, rest);
}

static bool designate_elements(struct flattener *flattener, struct braces *braces, struct designation rest)
{
    struct converter *converter = flattener->converter;
    const struct type *array = rest.type;
    int64_t first, last;
    if (array->kind != TYPE_ARRAY || rest.operands == rest.value || !evaluate_integer(*rest.operands, &first))
        return false;
    last = first;
    bool is_range = token_is(converter->tokens, range_of(converter, *rest.operands).last + 1, "...");
    if (is_range && (rest.operands + 1 == rest.value || !evaluate_integer(rest.operands[1], &last)))
        return false;
    rest.operands += is_range ? 2 : 1;
    if (first < 0 || last < first || last - first > MOST_REPEATS ||
        (converter->repeated_items += last - first) > MOST_REPEATS)
        return false;
    rest.token = token_after(converter->tokens, rest.token);
    rest.type = array->target;
    rest.is_repeated |= last > first;
    size_t depth = flattener->depth;
    for (int64_t step = 0; step <= last - first; step++) {
        flattener->depth = depth;
        enter(flattener, array);
        innermost(flattener)->index = first + step;
        if (!designate(flattener, braces, rest))
            return false;
    }
    return true;
}

static bool designate(struct flattener *flattener, struct braces *braces, struct designation rest)
{
    const struct token *token = &flattener->converter->tokens->at[rest.token];
    bool is_first = flattener->depth < braces->depth;
    if (token->symbol == '[')
        return designate_elements(flattener, braces, rest);
    if (token->symbol == '.' || is_first) /* GNU C also has `member: value` */
        return designate_member(flattener, braces, rest, rest.token + (token->symbol == '.'));
    return !is_exhausted(innermost(flattener)) && place(flattener, braces, *rest.value, rest.is_repeated);
}

static int compare_claims(const void *first, const void *second)
{
    const struct claim *a = first, *b = second;
    if (a->begin != b->begin)
        return a->begin < b->begin ? -1 : 1;
    return (a->first_entry > b->first_entry) - (a->first_entry < b->first_entry);
}

/* Lets a later item replace an earlier one for the same subobject. Returns false if items overlap in any other way. */
static bool settle_claims(struct flattener *flattener, struct braces *braces)
{
    if (braces->claims.count > 1)
        qsort(braces->claims.items, braces->claims.count, sizeof(struct claim), compare_claims);
    for (size_t i = 1; i < braces->claims.count; i++) {
        const struct claim *earlier = &braces->claims.items[i - 1], *later = earlier + 1;
        if (earlier->end <= later->begin)
            continue;
        if (earlier->begin != later->begin || earlier->end != later->end || earlier->first_entry == later->first_entry)
            return false;
        for (size_t entry = earlier->first_entry; entry < earlier->end_entry; entry++)
            flattener->entries.items[entry].value = NULL;
    }
    return true;
}

static bool flatten_items(struct flattener *flattener, const struct type *type, cursor_list items)
{
    struct converter *converter = flattener->converter;
    enter(flattener, type);
    struct braces braces = {.depth = flattener->depth};
    FOR_EACH (item, items) {
        if (is_designated(item, converter)) {
            cursor_list operands = expression_children(converter, item);
            flattener->depth = braces.depth - 1;
            if (!operands.count || !designate(flattener, &braces,
                                              (struct designation){range_of(converter, item).first, operands.items,
                                                                   operands.items + operands.count - 1, type, false}))
                return false;
        } else if (is_exhausted(innermost(flattener))) {
            continue; /* compilers warn of the excess, and drop it */
        } else if (!place(flattener, &braces, item, false)) {
            return false;
        }
        advance(flattener, &braces);
    }
    flattener->depth = braces.depth - 1;
    return settle_claims(flattener, &braces);
}

static bool is_string(const struct converter *converter, CXCursor item)
{
    size_t at = range_of(converter, item).first;
    while (converter->tokens->at[at].symbol == '(')
        at++;
    return converter->tokens->at[at].kind == TOKEN_STRING &&
           clang_getCanonicalType(clang_getCursorType(item)).kind == CXType_ConstantArray;
}

static bool flatten_list(struct flattener *flattener, const struct type *type, CXCursor list)
{
    cursor_list items = expression_children(flattener->converter, list);
    if (!items.count)
        return true;
    if (type->kind == TYPE_OPAQUE || (type->kind == TYPE_COMPLEX && items.count > 1))
        return false;
    bool is_text =
        type->kind == TYPE_ARRAY && type_is_integer(type->target) && is_string(flattener->converter, items.items[0]);
    if (is_aggregate(type) && !is_text)
        return flatten_items(flattener, type, items);
    if (clang_getCursorKind(items.items[0]) == CXCursor_InitListExpr)
        return flatten_list(flattener, type, items.items[0]);
    add_entry(flattener, type, convert_expr(flattener->converter, items.items[0]));
    return true;
}

struct expr *convert_initializer(struct converter *converter, const struct type *type, CXCursor cursor)
{
    if (clang_getCursorKind(cursor) != CXCursor_InitListExpr)
        return convert_expr(converter, cursor);
    struct flattener flattener = {.converter = converter, .arena = converter->arena};
    /* After a failure, convert_opaque converts the items again. Remember the failure, or each level of nested
     * initializers would double the work. */
    struct token_range range = range_of(converter, cursor);
    if (map_find(converter->opaque_initializers, &range.first, sizeof range.first) ||
        !flatten_list(&flattener, type, cursor)) {
        map_put(converter->arena, &converter->opaque_initializers, &range.first, sizeof range.first, converter);
        struct expr *opaque =
            convert_opaque(converter, cursor, "an initializer with overlapping, repeated or vector parts");
        opaque->type = type;
        return opaque;
    }
    struct expr *expr = new_expr(converter, EXPR_INITIALIZER, type, range);
    designator_path *paths = arena_allocate(converter->arena, flattener.entries.count * sizeof *paths);
    FOR_EACH (entry, flattener.entries) {
        if (!entry.value)
            continue;
        paths[expr->operands.count] = entry.path;
        LIST_PUSH(converter->arena, expr->operands, entry.value);
    }
    expr->paths = paths;
    return expr;
}
