/* Checks how device code uses OpenMP's `threadprivate` variables and its library routines. */
#include "frontend/openmp/device_code.h"
#include "frontend/openmp/openmp.h"
#include "frontend/tree/query.h"

/* Marks the variable that a `threadprivate` pragma names. Inside a function, that can only be a static local. */
static void mark_thread_local(struct arena *arena, const struct unit *unit, const char *name, size_t offset)
{
    bool is_local = false;
    FOR_EACH (function, unit->functions)
        is_local |= function->body->span.begin < offset && offset < function->body->span.end;
    FOR_EACH (function, unit->functions) {
        FOR_EACH_OF (use, find_expressions(arena, function->body, EXPR_VARIABLE)) {
            struct variable *variable = use->variable;
            bool is_in_reach = is_local ? variable->storage == STORAGE_STATIC_LOCAL && variable->scope.begin < offset &&
                                              offset < variable->scope.end
                                        : variable_is_global(variable);
            variable->is_thread_local |= is_in_reach && !strcmp(variable->name, name);
        }
    }
}

/* Whether this is an OpenMP routine that depends on OpenMP's threads. Locks and clocks work on any thread. */
static bool is_about_threads(const struct function *function)
{
    const char *name = function->name;
    return !function->body && !function->routine && !strncmp(name, "omp_", strlen("omp_")) && !strstr(name, "_lock") &&
           !omp_name_is_one_of(name, "omp_get_wtime omp_get_wtick omp_get_num_procs");
}

void openmp_check_names(const struct tokens *tokens, const struct unit *unit, struct diagnostics *diagnostics)
{
    struct arena *arena = tokens->arena;
    FOR_EACH_OF (pragma, omp_pragmas_read(tokens))
        if (!strcmp(pragma->words.items[0].name, "threadprivate"))
            FOR_EACH_OF (name, omp_items(arena, &pragma->words.items[0]))
                mark_thread_local(arena, unit, name, pragma->span.begin);
    FOR_EACH_OF (code, find_device_statements(arena, unit))
        FOR_EACH_OF (name, find_expressions(arena, code, EXPR_FUNCTION))
            if (is_about_threads(name->function))
                diagnose_error(diagnostics, name->span.begin,
                               "'%s' is about OpenMP's threads, which do not run regions and routines; call it before "
                               "the construct, and give iterations their own data with 'private'",
                               name->function->name);
}
