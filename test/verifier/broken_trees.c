/* Breaks a small loop nest in one way after another, and prints what the verifier says of each. */
#include "lowering/form/verify.h"
#include "lowering/rewrite.h"

#include <stdio.h>

static struct arena *arena;
static struct stmt *code, *outer, *inner, *store;
static struct variable *i, *j;

/* { for (i...) for (j...) { a[i] = j; } }, a group of two loops */
static void make_nest(void)
{
    struct variable *a = build_temporary(arena, "a", type_pointer_to(arena, &type_int));
    i = build_temporary(arena, "i", &type_int);
    j = build_temporary(arena, "j", &type_int);
    outer = build_counted_loop(arena, i, build_integer(arena, &type_int, 8));
    inner = build_counted_loop(arena, j, build_integer(arena, &type_int, 8));
    struct expr *element = build_index(arena, build_variable(arena, a), build_variable(arena, i));
    store = build_evaluate(arena, build_assign(arena, element, build_variable(arena, j)));
    code = build_block(arena);
    stmt_append(arena, inner->body, store);
    stmt_append(arena, outer->body, inner);
    stmt_append(arena, code, outer);
    outer->loop->is_parallel = inner->loop->is_parallel = true;
    outer->loop->depth = 2;
}

static void report(const char *name)
{
    size_t offset = 0;
    const char *defect = form_defect(arena, code, &offset);
    printf("%s: %s\n", name, defect ? defect : "well formed");
    make_nest();
}

static void break_nodes(void)
{
    stmt_append(arena, inner->body, store);
    report("shared statement");
    stmt_append(arena, inner->body, build_evaluate(arena, store->value));
    report("shared expression");
    store->value->operands.count = 1;
    report("missing operand");
    store->value->operands.items[1] = build_integer(arena, &type_double, 1);
    report("missing conversion");
    store->value->operands.items[0] = build_integer(arena, &type_int, 1);
    report("assigned constant");
    inner->body = NULL;
    report("missing body");
    store->kind = STMT_DIRECTIVE;
    report("directive");
}

static void break_scopes(void)
{
    stmt_append(arena, code, build_evaluate(arena, build_variable(arena, j)));
    report("late use");
    stmt_prepend(arena, code, build_evaluate(arena, build_variable(arena, j)));
    report("early use");
    stmt_append(arena, inner->body, build_declare(arena, i, NULL));
    report("second declaration");
    stmt_append(arena, code, ARENA_NEW(arena, struct stmt, .kind = STMT_BREAK));
    report("break");
    stmt_append(arena, code, ARENA_NEW(arena, struct stmt, .kind = STMT_CONTINUE));
    report("continue");
}

static void break_loops(void)
{
    inner->loop = NULL;
    report("no plan");
    stmt_append(arena, code, clone_stmt(arena, outer));
    report("shared plan");
    inner->step = NULL;
    report("no step");
    stmt_append(arena, outer->body, build_block(arena));
    report("loose group");
    inner->value->operands.items[1] = build_variable(arena, i);
    report("triangle");
}

int main(void)
{
    arena = arena_create();
    make_nest();
    stmt_append(arena, code, clone_code(arena, outer));
    report("copied nest");
    break_nodes();
    break_scopes();
    break_loops();
    arena_destroy(arena);
    return 0;
}
