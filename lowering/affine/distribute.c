/* Loop distribution. A sequential loop may hold some statements that would be parallel on their own. The statements are
 * grouped by the cycles in their dependence graph (its strongly connected components), and each group gets its own copy
 * of the loop. */
#include "lowering/affine/tiling.h"

struct graph {
    size_t count;
    statement_set reached[MOST_NEST_STATEMENTS]; /* for each statement, those that depend on it, directly or not */
    /* those that depend on it directly, through a dependence that the outermost loop carries */
    statement_set carried[MOST_NEST_STATEMENTS];
};

struct group {
    statement_set members;
    bool is_parallel;
};
typedef LIST(struct group) group_list;

static isl_stat add_edge(isl_map *pairs, void *edges)
{
    isl_id *source = isl_map_get_tuple_id(pairs, isl_dim_in), *sink = isl_map_get_tuple_id(pairs, isl_dim_out);
    const struct affine_statement *from = isl_id_get_user(source), *to = isl_id_get_user(sink);
    if (from && to && !surely(isl_map_is_empty(pairs)))
        ((statement_set *)edges)[from->number] |= 1U << to->number;
    isl_id_free(source);
    isl_id_free(sink);
    isl_map_free(pairs);
    return isl_stat_ok;
}

/* Whether the statement depends on the variable: by using it, or through a loop header or a condition around the
 * statement. This looks at the source, because the model folds headers and conditions into the statement's
 * instances. */
static bool needs(const struct stmt *code, const struct stmt *statement, const struct variable *variable)
{
    if (!code || !stmt_contains(code, statement))
        return false;
    if (code == statement)
        return stmt_uses(code, variable) || (code->kind == STMT_DECLARE && code->variable == variable);
    if (code->kind == STMT_BLOCK) {
        FOR_EACH (child, code->children)
            if (needs(child, statement, variable))
                return true;
        return false;
    }
    struct stmt header = *code;
    header.body = header.otherwise = NULL;
    return stmt_uses(&header, variable) || needs(code->body, statement, variable) ||
           needs(code->otherwise, statement, variable);
}

/* Statements that share a scalar depend on each other in both directions. Constants create no dependence, because their
 * declarations go into every copy of the loop. */
static struct graph graph_of(struct tiling *tiling)
{
    struct affine_nest *nest = tiling->nest;
    struct graph graph = {nest->statements.count};
    isl_union_map_foreach_map(nest->dependences, add_edge, graph.reached);
    isl_union_map_foreach_map(carried_by(nest, tiling->main->loops.items[0], nest->dependences), add_edge,
                              graph.carried);
    FOR_EACH (variable, nest->changing) {
        statement_set users = 0;
        FOR_EACH (statement, nest->statements)
            users |= (unsigned)needs(nest->root, statement->source, variable) << statement->number;
        for (size_t i = 0; i < graph.count; i++)
            graph.reached[i] |= users >> i & 1 ? users : 0;
    }
    for (size_t via = 0; via < graph.count; via++)
        for (size_t i = 0; i < graph.count; i++)
            graph.reached[i] |= graph.reached[i] >> via & 1 ? graph.reached[via] : 0;
    return graph;
}

static bool is_parallel(const struct graph *graph, statement_set members)
{
    for (size_t i = 0; i < graph->count; i++)
        if (members >> i & 1 && graph->carried[i] & members)
            return false;
    return true;
}

/* The strongly connected component that holds the statement. It is empty if the statement has already been placed, or
 * if it depends on another component that is still in `left`. */
static statement_set component_of(const struct graph *graph, size_t number, statement_set left)
{
    statement_set ancestors = 0;
    for (size_t i = 0; i < graph->count; i++)
        ancestors |= (graph->reached[i] >> number & 1) << i;
    return left >> number & 1 && !(ancestors & left & ~graph->reached[number]) ? (ancestors & left) | 1U << number : 0;
}

/* Statements stay together unless that would cost some of them their parallelism. */
static bool can_join(const struct graph *graph, struct group group, statement_set members)
{
    return !group.members || (is_parallel(graph, members) == group.is_parallel &&
                              is_parallel(graph, group.members | members) == group.is_parallel);
}

static group_list groups_of(struct arena *arena, const struct graph *graph)
{
    group_list groups = {0};
    for (statement_set left = (1U << graph->count) - 1; left;) {
        struct group group = {0};
        for (size_t attempt = 0; attempt < graph->count * graph->count; attempt++) {
            statement_set members = component_of(graph, attempt % graph->count, left);
            if (!members || !can_join(graph, group, members))
                continue;
            group = (struct group){group.members | members, is_parallel(graph, members)};
            left &= ~members;
        }
        LIST_PUSH(arena, groups, group);
    }
    return groups;
}

static const struct affine_statement *statement_of(const struct affine_nest *nest, const struct stmt *stmt)
{
    FOR_EACH (candidate, nest->statements)
        if (candidate->source == stmt)
            return candidate;
    return NULL;
}

/* A copy of the code with only those statements, and the declarations that are not statements. Null if it has none of
 * the statements. */
static struct stmt *copy_part(struct tiling *tiling, const struct stmt *stmt, statement_set members)
{
    struct arena *arena = tiling->arena;
    const struct affine_statement *statement = statement_of(tiling->nest, stmt);
    if (statement)
        return members >> statement->number & 1 ? clone_code(arena, stmt) : NULL;
    if (!stmt || stmt->kind == STMT_DECLARE)
        return NULL;
    if (stmt->kind == STMT_BLOCK) {
        struct stmt *block = build_block(arena);
        bool has_statement = false;
        FOR_EACH (child, stmt->children) {
            struct stmt *part = copy_part(tiling, child, members);
            has_statement |= part != NULL;
            if (part || (child->kind == STMT_DECLARE && !statement_of(tiling->nest, child)))
                LIST_PUSH(arena, block->children, part ? part : clone_code(arena, child));
        }
        return has_statement ? block : NULL;
    }
    struct stmt *body = copy_part(tiling, stmt->body, members),
                *otherwise = copy_part(tiling, stmt->otherwise, members);
    if (!body && !otherwise)
        return NULL;
    struct stmt *copy = clone_code(arena, stmt);
    copy->body = body ? body : build_block(arena);
    copy->otherwise = otherwise;
    return copy;
}

struct stmt *distributed_loops(struct tiling *tiling)
{
    struct arena *arena = tiling->arena;
    struct graph graph = graph_of(tiling);
    group_list groups = groups_of(tiling->nest->algebra.arena, &graph);
    bool gains = false;
    FOR_EACH (group, groups)
        FOR_EACH (statement, tiling->nest->statements)
            gains |= group.is_parallel && group.members >> statement->number & 1 &&
                     statement->loops.count == tiling->main->loops.count;
    if (!gains || groups.count < 2)
        return NULL;
    struct stmt *block = build_block(arena);
    FOR_EACH (group, groups)
        LIST_PUSH(arena, block->children, copy_part(tiling, tiling->nest->root, group.members));
    drop_unused_declarations(arena, block);
    return block;
}
