/* Chooses which kernels go in which part, balancing the parts by length of code. The choice does not depend on the
 * machine, so neither does the object file. */
#include "targets/host/parts.h"

#include "lowering/analysis/library.h"
#include "lowering/rewrite.h"

#include <stdlib.h>

/* The host compiler takes about ten times as long to compile this much code as it takes to start. */
enum { SHORTEST_PART = 16 << 10 };

/* Whether a call means the same without the user's headers. That holds for builtins, accc's helpers and the library's
 * math-like functions. For others, a header may supply an inline body or a different symbol. */
static bool needs_no_header(const struct function *function)
{
    if (!library_name(function) || function->is_static)
        return false;
    if (!strncmp(function->name, "__acc_", strlen("__acc_")) ||
        !strncmp(function->name, "__builtin_", strlen("__builtin_")))
        return true;
    return !function->body && (library_is_pure(function) || library_stores_results(function));
}

static bool is_self_contained(struct arena *arena, const struct kernel *kernel, const struct stmt *code)
{
    struct effects effects = effects_of_stmt(arena, code);
    bool is_contained = !effects.has_opaque;
    FOR_EACH (callee, effects.called)
        is_contained &= needs_no_header(callee);
    FOR_EACH_OF (variable, free_variables(arena, &effects)) {
        bool is_passed = false;
        for (size_t i = 0; variable_is_static(variable) && i < kernel->parameters.count; i++)
            is_passed |= kernel->parameters.items[i]->variable == variable;
        is_contained &= is_passed || !variable_is_static(variable);
    }
    return is_contained;
}

static int longest_first(const void *left, const void *right)
{
    const struct placed_kernel *a = *(struct placed_kernel *const *)left, *b = *(struct placed_kernel *const *)right;
    return a->length != b->length ? (a->length < b->length) - (a->length > b->length) : (a > b) - (a < b);
}

int parts_assign(const struct plan *plan, placed_kernel_list kernels)
{
    struct arena *arena = plan->arena;
    LIST(struct placed_kernel *) movable = {0};
    size_t total = 0;
    for (size_t i = 0; plan->options->most_parts && i < kernels.count; i++) {
        const struct kernel *kernel = kernels.items[i].kernel;
        const struct schedule *cpu = kernel->schedules[DEVICE_CPU];
        if (is_self_contained(arena, kernel, cpu->body) && is_self_contained(arena, kernel, cpu->finish)) {
            LIST_PUSH(arena, movable, &kernels.items[i]);
            total += kernels.items[i].length;
        }
    }
    size_t count = (total + SHORTEST_PART / 2) / SHORTEST_PART;
    count = count < movable.count ? count : movable.count;
    count = count < (size_t)plan->options->most_parts ? count : (size_t)plan->options->most_parts;
    if (!count || !movable.count)
        return 0;
    qsort((void *)movable.items, movable.count, sizeof(void *), longest_first);
    size_t *lengths = arena_allocate(arena, count * sizeof *lengths);
    FOR_EACH (placed, movable) {
        size_t shortest = 0;
        for (size_t part = 1; part < count; part++)
            shortest = lengths[part] < lengths[shortest] ? part : shortest;
        lengths[shortest] += placed->length;
        placed->part = (int)shortest + 1;
    }
    return (int)count;
}

static int function_count(const struct kernel *kernel)
{
    return kernel->schedules[DEVICE_CPU]->finish ? 2 : 1;
}

static const char *function_name(struct printer *printer, const struct kernel *kernel, int number)
{
    return FORMAT("__acc_%s_%s", number ? "finish" : "run", kernel->name);
}

/* The symbols are weak because a program may link two objects that were compiled from the same text. */
void parts_print_export(struct printer *printer, const struct kernel *kernel, uint64_t hash)
{
    for (int i = 0; i < function_count(kernel); i++) {
        const char *name = function_name(printer, kernel, i);
        PRINT(printer, "extern __typeof__(%s) %s_%lx __attribute__((weak, visibility(\"hidden\"), alias(\"%s\")));",
              name, name, (unsigned long)hash, name);
    }
}

void parts_print_import(struct printer *printer, const struct kernel *kernel, uint64_t hash)
{
    for (int i = 0; i < function_count(kernel); i++) {
        const char *name = function_name(printer, kernel, i);
        PRINT(printer,
              "extern __typeof__(*__acc_kernel_%s.%s) %s __asm__(\"%s_%lx\") __attribute__((visibility(\"hidden\")));",
              kernel->name, i ? "finish" : "run", name, name, (unsigned long)hash);
    }
}
