/* Scalar replacement of small structs. A struct of scalars that a body declares becomes one variable for each member,
 * if the body only uses its members and copies it whole. A copy loads all the members before it stores any. */
#include "lowering/form/form.h"
#include "lowering/form/moving.h"
#include "lowering/rewrite.h"
#include "support/map.h"

enum { MOST_MEMBERS = 8 };

struct split_struct {
    bool has_other_use;
    variable_list members;
};

struct splitter {
    struct arena *arena;
    variable_list pinned;
    struct map *structs;
};

static bool is_flat(const struct type *type)
{
    if (type->kind != TYPE_RECORD || type->is_volatile || type->record->is_union || type->record->is_big_endian)
        return false;
    FOR_EACH (member, type->record->members)
        if (!type_is_scalar(member->type) || member->is_bit_field || member->type->is_volatile ||
            member->type->is_restrict || member->type->is_const)
            return false;
    return type->record->members.count <= MOST_MEMBERS;
}

static struct split_struct *named_struct(const struct splitter *splitter, const struct expr *expr)
{
    return expr && expr->kind == EXPR_VARIABLE ? map_find_at(splitter->structs, expr->variable) : NULL;
}

static struct split_struct *chosen_struct(const struct splitter *splitter, const struct expr *expr)
{
    struct split_struct *found = named_struct(splitter, expr);
    return found && !found->has_other_use ? found : NULL;
}

static bool has_members(const struct expr *value)
{
    if (value->kind == EXPR_LITERAL)
        value = value->operands.items[0];
    if (value->kind != EXPR_INITIALIZER)
        return value->kind != EXPR_CONDITIONAL && value->kind != EXPR_BINARY && value->kind != EXPR_CONVERT &&
               is_unchanged_by(&(struct changes){0}, value);
    FOR_EACH (operand, value->operands)
        if (value->paths[operand_at].count != 1 || !is_unchanged_by(&(struct changes){0}, operand))
            return false;
    return true;
}

static struct expr *member_of(struct arena *arena, const struct expr *value, const struct member *member)
{
    if (value->kind == EXPR_LITERAL)
        value = value->operands.items[0];
    if (value->kind != EXPR_INITIALIZER) {
        struct expr *part = build_member(arena, clone_expr(arena, value), member);
        part->span = value->span;
        part->may_alias = value->may_alias;
        return part;
    }
    struct expr *part = build_integer(arena, member->type, 0);
    FOR_EACH (operand, value->operands)
        if (value->paths[operand_at].items[0].member == member)
            part = operand;
    return part;
}

/* Whether the statement copies a flat struct in a way that can be done member by member. */
static bool is_copy(struct arena *arena, const struct stmt *stmt, struct expr **target, struct expr **source)
{
    const struct expr *value = stmt->value;
    if (stmt->kind == STMT_DECLARE) {
        *target = build_variable(arena, stmt->variable);
        *source = stmt->value;
        return is_flat(stmt->variable->type) && (!value || (has_members(value) && !expr_uses(value, stmt->variable)));
    }
    if (stmt->kind != STMT_EXPRESSION || value->kind != EXPR_ASSIGN || !is_flat(value->operands.items[0]->type))
        return false;
    *target = value->operands.items[0];
    *source = value->operands.items[1];
    /* Storing one member must not change the address of the next. */
    return has_members(*source) &&
           is_unchanged_by(&(struct changes){.is_unknown = true}, build_address(arena, *target));
}

static bool count_use(struct expr *expr, void *splitter)
{
    if (named_struct(splitter, expr))
        named_struct(splitter, expr)->has_other_use = true;
    return expr->kind != EXPR_MEMBER || expr->operands.items[0]->kind != EXPR_VARIABLE;
}

/* Whether the statement's children may each be replaced by several statements. */
static bool holds_free_statements(const struct stmt *stmt)
{
    return stmt->kind == STMT_BLOCK || stmt->kind == STMT_IF || stmt_is_loop(stmt);
}

static void survey(struct splitter *splitter, struct stmt *stmt, bool is_free)
{
    const struct visitor visitor = {.expr = count_use, .context = splitter};
    struct expr *target = NULL, *source = NULL;
    if (is_free && stmt && is_copy(splitter->arena, stmt, &target, &source)) {
        if (stmt->kind == STMT_DECLARE)
            map_put_at(splitter->arena, &splitter->structs, stmt->variable,
                       ARENA_NEW(splitter->arena, struct split_struct,
                                 .has_other_use = LIST_HAS(splitter->pinned, stmt->variable)));
        walk_expr(named_struct(splitter, target) ? NULL : target, &visitor);
        walk_expr(named_struct(splitter, source) ? NULL : source, &visitor);
    } else if (stmt && holds_free_statements(stmt)) {
        FOR_EACH (child, stmt->children)
            survey(splitter, child, stmt->kind == STMT_BLOCK);
        walk_expr(stmt->value, &visitor);
        walk_expr(stmt->step, &visitor);
        survey(splitter, stmt->body, true);
        survey(splitter, stmt->otherwise, true);
    } else {
        walk_stmt(stmt, &visitor);
    }
}

/* Replaces a struct copy by a block of member copies. The block's declarations belong to the enclosing block, into
 * which the caller flattens it. */
static bool split_copy(struct stmt *stmt, void *context)
{
    struct splitter *splitter = context;
    struct arena *arena = splitter->arena;
    struct expr *target = NULL, *source = NULL;
    if (!is_copy(arena, stmt, &target, &source) ||
        (!chosen_struct(splitter, target) && !chosen_struct(splitter, source)))
        return true;
    struct split_struct *declared = stmt->kind == STMT_DECLARE ? chosen_struct(splitter, target) : NULL;
    struct stmt *block = build_block(arena), *stores = build_block(arena);
    if (stmt->kind == STMT_DECLARE && !declared) {
        stmt->variable->type = target->type = type_writable(arena, stmt->variable->type);
        stmt_append(arena, block, build_declare(arena, stmt->variable, NULL));
    }
    FOR_EACH (member, target->type->record->members) {
        struct variable *part = build_temporary(arena, "member", type_unqualified(arena, member->type));
        struct stmt *load = build_declare(arena, part, source ? member_of(arena, source, member) : NULL);
        load->span = stmt->span;
        stmt_append(arena, block, load);
        if (declared) {
            *part = *variable_like(arena, stmt->variable, part->type);
            part->name = arena_format(arena, "%s_%s", stmt->variable->name, member->name);
            LIST_PUSH(arena, declared->members, part);
        } else {
            stmt_append(arena, stores,
                        build_initialization(arena, member_of(arena, target, member), build_variable(arena, part)));
            stores->children.items[member_at]->span = stmt->span;
        }
    }
    stmt_append(arena, block, stores);
    *stmt = *block;
    return false;
}

static bool name_member(struct expr *expr, void *context)
{
    struct splitter *splitter = context;
    const struct split_struct *split =
        expr->kind == EXPR_MEMBER ? chosen_struct(splitter, expr->operands.items[0]) : NULL;
    if (split) {
        size_t position = LIST_POSITION(expr->operands.items[0]->type->record->members, expr->member);
        replace_value(splitter->arena, expr, build_variable(splitter->arena, split->members.items[position]));
    }
    return true;
}

void split_structs(struct arena *arena, struct stmt *body, variable_list pinned)
{
    struct splitter splitter = {arena, pinned, NULL};
    survey(&splitter, body, true);
    walk_stmt(body, &(struct visitor){.stmt = split_copy, .context = &splitter});
    walk_stmt(body, &(struct visitor){.expr = name_member, .context = &splitter});
}
