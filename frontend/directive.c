/* Names of directives and clauses, and finding a clause. */
#include "frontend/directives/table.h"

const char *directive_name(const struct directive *directive)
{
    const struct directive_syntax *row = directive_table;
    while (row->name && (row->kind != directive->kind || row->is_combined != directive->is_combined))
        row++;
    return row->name;
}

const char *clause_name(enum clause_kind kind)
{
    const struct clause_syntax *row = clause_table;
    while (row->name && row->kind != (kind == CLAUSE_DEFAULT_PRESENT ? CLAUSE_DEFAULT_NONE : kind))
        row++;
    return row->name;
}

static struct clause *find_clause(const struct directive *directive, enum clause_kind kind, unsigned devices)
{
    for (size_t i = 0; directive && i < directive->clauses.count; i++) {
        struct clause *clause = directive->clauses.items[i];
        if (clause->kind == kind && (clause->devices & devices) == devices)
            return clause;
    }
    return NULL;
}

struct clause *directive_clause(const struct directive *directive, enum clause_kind kind)
{
    return find_clause(directive, kind, 0);
}

struct clause *directive_clause_for(const struct directive *directive, enum clause_kind kind, enum device_kind device)
{
    return find_clause(directive, kind, 1U << device);
}
