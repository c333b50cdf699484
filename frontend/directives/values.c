/* Completes a directive once its operands are typed: checks each clause's values, and builds the clause list. */
#include "frontend/directives/written.h"
#include "frontend/tree/build.h"
#include "frontend/tree/walk.h"

#include <limits.h>

enum { MOST_GANG_DIMENSIONS = 3 };

struct checker {
    struct directive_reader *reader;
    struct written_directive *written;
    struct written_clause *clause;
};

static bool reject_operand(const struct checker *checker, const struct operand *operand, const char *requirement)
{
    return reject(checker->reader, checker->written, operand->range.first,
                  "the argument of '%s' must be %s, but '%s' is not", checker->clause->syntax->name, requirement,
                  tokens_text(checker->reader->tokens, operand->range, " "));
}

static struct expr *integer_value(const struct checker *checker, const struct operand *operand)
{
    if (!operand)
        return NULL;
    if (operand->value->type->kind == TYPE_FLOATING) {
        note_dialect(
            checker->reader, checker->written, operand->range.first,
            arena_format(checker->reader->arena, "a floating-point argument of '%s'", checker->clause->syntax->name),
            NULL, "cast it to an integer");
        return build_cast(checker->reader->arena, &type_long, operand->value);
    }
    if (!type_is_integer(operand->value->type))
        reject_operand(checker, operand, "an integer");
    return operand->value;
}

static struct expr *positive_value(const struct checker *checker, const struct operand *operand)
{
    struct expr *value = integer_value(checker, operand);
    int64_t constant;
    if (expr_constant(value, &constant) && constant < 1)
        reject_operand(checker, operand, "positive");
    return value;
}

static struct expr *condition_value(const struct checker *checker, const struct operand *operand)
{
    struct expr *value = build_decay(checker->reader->arena, operand->value);
    if (!type_is_scalar(value->type))
        reject_operand(checker, operand, "a number or a pointer");
    return value;
}

/* A tile's size does not affect results, so a size that is not constant is treated as `*`: the compiler chooses. */
static struct expr *tile_size(const struct checker *checker, const struct operand *operand)
{
    struct expr *value = positive_value(checker, operand);
    int64_t constant;
    if (!value || expr_constant(value, &constant))
        return value;
    note_dialect(checker->reader, checker->written, operand->range.first, "a tile size that is not constant",
                 "is taken as '*'", "write a constant or '*'");
    return NULL;
}

static struct expr *clause_value(const struct checker *checker, const struct operand *operand)
{
    switch (checker->clause->clause->kind) {
    case CLAUSE_IF:
    case CLAUSE_SELF:
        return condition_value(checker, operand);
    case CLAUSE_TILE:
        return tile_size(checker, operand);
    case CLAUSE_ASYNC:
    case CLAUSE_WAIT:
    case CLAUSE_DEVICE_NUM:
    case CLAUSE_DEFAULT_ASYNC:
        return integer_value(checker, operand);
    default:
        return positive_value(checker, operand);
    }
}

static int constant_number(const struct checker *checker, const struct operand *operand)
{
    bool is_dimension = checker->clause->clause->kind == CLAUSE_GANG;
    int64_t number;
    if (expr_constant(operand->value, &number) && number >= 1 &&
        number <= (is_dimension ? MOST_GANG_DIMENSIONS : INT_MAX))
        return (int)number;
    reject_operand(checker, operand,
                   is_dimension ? "the constant 1, 2 or 3 after 'dim:'" : "a positive integer constant");
    return 0;
}

static void check_counts(const struct checker *checker, const struct directive_setting *setting)
{
    const struct directive *directive = checker->written->directive;
    const struct directive *compute = directive->kind == DIRECTIVE_LOOP ? setting->compute : directive;
    const struct written_clause *clause = checker->clause;
    enum clause_kind kind = clause->clause->kind;
    bool in_kernels = compute && compute->kind == DIRECTIVE_KERNELS;
    if (kind == CLAUSE_NUM_GANGS && clause->values.count > (in_kernels ? 1U : MOST_GANG_DIMENSIONS))
        reject(checker->reader, checker->written, clause->token, "'num_gangs' takes %s on '%s'",
               in_kernels ? "one argument" : "at most three arguments", directive_name(directive));
    if ((kind == CLAUSE_GANG || kind == CLAUSE_WORKER || kind == CLAUSE_VECTOR) && clause->values.count && !in_kernels)
        note_dialect(checker->reader, checker->written, clause->token,
                     arena_format(checker->reader->arena, "a size for '%s' outside 'kernels'", clause->syntax->name),
                     NULL, "use 'num_gangs', 'num_workers' or 'vector_length' on the compute construct");
}

static void complete_values(const struct checker *checker)
{
    const struct written_clause *written = checker->clause;
    struct clause *clause = written->clause;
    FOR_EACH (operand, written->values)
        LIST_PUSH(checker->reader->arena, clause->values, clause_value(checker, operand));
    clause->chunk = positive_value(checker, written->chunk);
    clause->device_number = integer_value(checker, written->device_number);
    if (written->number)
        clause->number = constant_number(checker, written->number);
}

/* Merges a second `wait` clause into the first, which then waits for the queues of both. Returns false if they are for
 * different devices. */
static bool join_wait(struct arena *arena, struct clause *first, const struct clause *second)
{
    if (!first || first->devices != second->devices || !expr_same(first->device_number, second->device_number))
        return false;
    if (!first->values.count || !second->values.count)
        first->values = (expr_list){0};
    else
        FOR_EACH (value, second->values)
            LIST_PUSH(arena, first->values, value);
    return true;
}

static void add_clause(const struct checker *checker, struct clause *last_wait)
{
    struct clause *clause = checker->clause->clause;
    struct directive *directive = checker->written->directive;
    if (clause->kind != CLAUSE_WAIT || !last_wait || !(last_wait->devices & clause->devices))
        LIST_PUSH(checker->reader->arena, directive->clauses, clause);
    else if (!join_wait(checker->reader->arena, last_wait, clause))
        reject(checker->reader, checker->written, checker->clause->token,
               "these 'wait' clauses name different devices; put a 'wait' directive before this one instead");
}

void complete_directive(struct directive_reader *reader, struct written_directive *written,
                        const struct directive_setting *setting)
{
    struct clause *last_wait = NULL;
    FOR_EACH (clause, written->clauses) {
        struct checker checker = {reader, written, clause};
        complete_values(&checker);
        check_counts(&checker, setting);
        complete_items(reader, written, clause, setting);
        if (!clause->clause->devices)
            continue;
        add_clause(&checker, last_wait);
        if (clause->clause->kind == CLAUSE_WAIT && !(last_wait && last_wait->devices & clause->clause->devices))
            last_wait = clause->clause;
    }
    if (!written->has_failed)
        merge_repeated_items(reader, written);
}
