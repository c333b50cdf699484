/* Prints data clauses as arrays of struct accc_map, and prints the `if`, `async` and `wait` clauses. If device_type
 * restricts a clause to one kind of device, the code tests the current device at run time. */
#include "targets/host/clauses.h"

#include "accc_abi.h"
#include "lowering/directives/constructs.h"
#include "lowering/rewrite.h"
#include "targets/host/deep.h"

enum { EVERY_DEVICE = (1U << DEVICE_KIND_COUNT) - 1 };

const char *host_site(struct printer *printer, const struct construct *construct)
{
    return FORMAT("&__acc_site_%d", construct->number);
}

static size_t rank_of(const struct mapping *mapping)
{
    return mapping->inferred ? 1 : mapping->item->ranges.count;
}

static size_t dimensions_before(const struct construct *construct, size_t count)
{
    size_t dimensions = 0;
    for (size_t i = 0; i < count; i++)
        dimensions += rank_of(construct->mappings.items[i]);
    return dimensions;
}

static const char *first_dimension(struct printer *printer, const struct mapping *mapping)
{
    return FORMAT("__acc_dimensions_%d[%zu]", mapping->construct->number,
                  dimensions_before(mapping->construct, (size_t)mapping->number));
}

const char *host_declare_layout(struct printer *printer, const struct layout *layout, const char *name)
{
    if (!layout->runs.count)
        return "0";
    PRINT(printer, "static const struct accc_pointer_run __acc_runs_%s[] = {", name);
    FOR_EACH (run, layout->runs)
        PRINT(printer, "{%luUL, %luUL, %luUL, %d},", (unsigned long)run.offset, (unsigned long)run.count,
              (unsigned long)run.stride, run.is_followed);
    PRINT(printer, "{0, 0, 0, 0}\n};");
    PRINT(printer, "static const struct accc_layout __acc_layout_%s = {%luUL, __acc_runs_%s, %d};", name,
          (unsigned long)layout->element_bytes, name, layout->is_assigned);
    return FORMAT("&__acc_layout_%s", name);
}

void host_declare_maps(struct printer *printer, const struct construct *construct)
{
    size_t dimensions = dimensions_before(construct, construct->mappings.count);
    /* The construct's launches read the maps even if `if` or `self` kept them from being filled, so zero them. */
    bool is_conditional =
        directive_clause(construct->directive, CLAUSE_IF) || directive_clause(construct->directive, CLAUSE_SELF);
    if (construct->mappings.count)
        PRINT(printer, "struct accc_map __acc_maps_%d[%zu]%s;", construct->number, construct->mappings.count,
              is_conditional ? " = {{0}}" : "");
    if (dimensions)
        PRINT(printer, "struct accc_dimension __acc_dimensions_%d[%zu];", construct->number, dimensions);
    FOR_EACH (mapping, construct->mappings)
        host_declare_layout(printer, &mapping->layout, FORMAT("%d_%d", construct->number, mapping->number));
}

const char *host_maps(struct printer *printer, const struct construct *construct)
{
    return construct->mappings.count ? FORMAT("__acc_maps_%d, %zu", construct->number, construct->mappings.count)
                                     : "0, 0";
}

static const char *flag_names(struct printer *printer, unsigned flags)
{
    static const char *const names[] = {"IN",         "OUT",         "PRESENT",         "NO_CREATE", "ATTACH",
                                        "ZERO",       "ALWAYS_IN",   "ALWAYS_OUT",      "CAPTURE",   "FINALIZE",
                                        "IF_PRESENT", "IMPLICIT",    "DEVICE_RESIDENT", "LINK",      "DEVICEPTR",
                                        "LOOSE",      "SPARSE",      "CONSTANT",        "UNBOUNDED", "REMAINDER",
                                        "NEAR",       "BARE_POINTER"};
    struct text text = {.arena = printer->arena};
    for (size_t bit = 0; bit < COUNT_OF(names); bit++)
        if (flags >> bit & 1)
            text_format(&text, "%sACCC_MAP_%s", text.length ? " | " : "", names[bit]);
    return text.length ? text.data : "0";
}

static void fill_dimensions(struct printer *printer, const struct mapping *mapping)
{
    const struct construct *construct = mapping->construct;
    size_t first = dimensions_before(construct, (size_t)mapping->number);
    const struct type *type = mapping->item->base->type;
    FOR_EACH (range, mapping->item->ranges) {
        type = type->target;
        const char *lower = print_expr(printer, range.lower, PRECEDENCE_ASSIGN);
        struct expr *length = range.length;
        if (mapping->is_implicit)
            length = build_binary(printer->arena, OPERATOR_MAX, length, build_integer(printer->arena, &type_long, 0));
        struct expr *stride =
            type->kind == TYPE_VOID ? build_integer(printer->arena, &type_int, 1) : build_size_of(printer->arena, type);
        PRINT(printer, "__acc_dimensions_%d[%zu] = (struct accc_dimension){%s, %s, %s, %d};", construct->number,
              first + range_at, lower, print_expr(printer, length, PRECEDENCE_ASSIGN),
              print_expr(printer, stride, PRECEDENCE_ASSIGN),
              type->kind == TYPE_POINTER && range_at + 1 < mapping->item->ranges.count);
    }
}

/* An array's size is printed as a number, because `sizeof` fails if the array gets its length later in the file. */
static const char *size_of(struct printer *printer, const struct expr *object)
{
    return object->type->kind == TYPE_ARRAY && object->type->size
               ? FORMAT("%luUL", (unsigned long)object->type->size)
               : FORMAT("sizeof(%s)", print_expr(printer, object, PRECEDENCE_UNARY));
}

/* Fills in a section that accc inferred, with a run-time test of what the bounds depend on. If the test fails, a
 * pointer is left without bounds, and an object is used as a whole. */
static void fill_inferred(struct printer *printer, const struct mapping *mapping, const char *map)
{
    struct arena *arena = printer->arena;
    const struct inferred_range *range = mapping->inferred;
    struct text test = {.arena = arena};
    FOR_EACH (scalar, range->doubted) {
        const char *name = print_variable(printer, scalar);
        text_format(&test, "%saccc_scalar_is_current(%s, __acc_queue, (const void *)&%s, sizeof %s, &%s)",
                    test.length ? " && " : "", host_site(printer, mapping->construct), name, name, map);
    }
    if (range->assumption)
        text_format(&test, "%s%s", test.length ? " && " : "", print_test(printer, range->assumption, PRECEDENCE_UNARY));
    struct expr *length = build_binary(arena, OPERATOR_MAX, range->length, build_integer(arena, &type_long, 0));
    const char *fill =
        FORMAT("%s = (struct accc_dimension){%s, %s, %s, 0};", first_dimension(printer, mapping),
               print_expr(printer, range->lower, PRECEDENCE_ASSIGN), print_expr(printer, length, PRECEDENCE_ASSIGN),
               print_expr(printer, range->stride, PRECEDENCE_ASSIGN));
    if (range->doubted.count)
        PRINT(printer, "%s", fill);
    if (test.length)
        PRINT(printer, "if (%s) {", test.data);
    PRINT(printer, "%s", fill);
    if (test.length)
        PRINT(printer, "} else {\n%s.rank = 0;\n%s.flags = %s;\n}", map, map,
              flag_names(printer, mapping_is_of_object(mapping) ? mapping->flags | ACCC_MAP_LOOSE
                                                                : ACCC_MAP_IMPLICIT | ACCC_MAP_UNBOUNDED));
}

static void fill_map(struct printer *printer, const struct mapping *mapping)
{
    const struct clause_item *item = mapping->item;
    const char *map = FORMAT("__acc_maps_%d[%d]", mapping->construct->number, mapping->number);
    const char *object = print_expr(printer, item->base, PRECEDENCE_UNARY);
    bool is_through = !mapping_is_of_object(mapping);
    fill_dimensions(printer, mapping);
    PRINT(printer, "%s = (struct accc_map){%s, %s, %zu, %s, (void *)%s%s, %s, %s, %s, %s, %u, %s};", map,
          text_quote(printer->arena, item->text), flag_names(printer, mapping->flags), rank_of(mapping),
          rank_of(mapping) ? FORMAT("&%s", first_dimension(printer, mapping)) : "0", is_through ? "" : "&", object,
          is_through ? "0" : size_of(printer, item->base), mapping->may_attach ? FORMAT("(void *)&%s", object) : "0",
          mapping->layout.runs.count ? FORMAT("&__acc_layout_%d_%d", mapping->construct->number, mapping->number) : "0",
          mapping->is_inside_target ? FORMAT("(const void *)%s", print_variable(printer, item->variable)) : "0",
          mapping->inferred ? mapping->inferred->grain : 0, host_deep_type(printer, mapping->deep));
    if (mapping->inferred)
        fill_inferred(printer, mapping, map);
}

void host_fill_maps(struct printer *printer, const struct construct *construct)
{
    FOR_EACH (mapping, construct->mappings)
        fill_map(printer, mapping);
}

const char *host_condition(struct printer *printer, const struct construct *construct)
{
    const struct clause *clause = directive_clause(construct->directive, CLAUSE_IF);
    return clause ? print_test(printer, clause->values.items[0], PRECEDENCE_UNARY) : NULL;
}

static const char *is_on_opencl(struct printer *printer, const struct construct *construct)
{
    return FORMAT("accc_current_target(%s) == ACCC_TARGET_OPENCL", host_site(printer, construct));
}

static const char *queue_of(struct printer *printer, const struct clause *async)
{
    if (!async)
        return "ACCC_ASYNC_SYNC";
    return async->values.count ? print_expr(printer, async->values.items[0], PRECEDENCE_CONDITIONAL)
                               : "ACCC_ASYNC_NOVAL";
}

const char *host_queue(struct printer *printer, const struct construct *construct)
{
    const struct clause *cpu = directive_clause_for(construct->directive, CLAUSE_ASYNC, DEVICE_CPU);
    const struct clause *opencl = directive_clause_for(construct->directive, CLAUSE_ASYNC, DEVICE_OPENCL);
    if (cpu == opencl)
        return queue_of(printer, cpu);
    return FORMAT("%s ? %s : %s", is_on_opencl(printer, construct), queue_of(printer, opencl), queue_of(printer, cpu));
}

void host_print_waits(struct printer *printer, const struct construct *construct, const char *queue)
{
    FOR_EACH (clause, construct->directive->clauses) {
        if (clause->kind != CLAUSE_WAIT || !clause->devices)
            continue;
        struct text queues = {.arena = printer->arena};
        FOR_EACH (value, clause->values)
            text_format(&queues, "%s%s", value_at ? ", " : "", print_expr(printer, value, PRECEDENCE_ASSIGN));
        if (clause->devices != EVERY_DEVICE)
            PRINT(printer, "if (%s(%s))", clause->devices & 1U << DEVICE_OPENCL ? "" : "!",
                  is_on_opencl(printer, construct));
        PRINT(printer, "accc_wait(%s, %s, %s, %s, %zu);", host_site(printer, construct), queue,
              clause->device_number ? print_expr(printer, clause->device_number, PRECEDENCE_ASSIGN) : "-1",
              queues.length ? FORMAT("(const int[]){%s}", queues.data) : "0", clause->values.count);
    }
}
