/* Prints a constant struct accc_deep_type for each struct that needs a deep copy. Each member with bounds also gets a
 * small function that computes them. */
#include "targets/host/deep.h"

#include "lowering/directives/deep.h"

const char *host_deep_type(struct printer *printer, const struct deep_type *table)
{
    return table ? FORMAT("&__acc_deep_%d", table->number) : "0";
}

void host_declare_deep_types(struct printer *printer)
{
    FOR_EACH (table, printer->plan->deep_types)
        PRINT(printer, "static const struct accc_deep_type __acc_deep_%d;", table->number);
}

/* The line markers make the host compiler blame the directive for a bound that is not valid C. */
static void print_bounds(struct printer *printer, const struct deep_member *member, const char *function)
{
    const struct shaped_member *section = member->section;
    PRINT(printer, "static void %s(const char *__acc_element, struct accc_dimension *__acc_out)\n{", function);
    PRINT(printer, "%s = (void *)(__acc_element + %lu);",
          print_declarator(printer, type_pointer_to(printer->arena, member->owner), SHAPE_SELF),
          (unsigned long)member->owner_offset);
    const struct type *type = section->member->type;
    FOR_EACH (range, section->ranges) {
        type = type->target;
        print_line_marker(printer, section->offset, true);
        PRINT(printer, "__acc_out[%zu] = (struct accc_dimension){1 * (%s), 1 * (%s), %luUL, %d};", range_at,
              range.lower, range.length, (unsigned long)type->size,
              type->kind == TYPE_POINTER && range_at + 1 < section->ranges.count);
    }
    PRINT(printer, "# 1 \"<accc>\" 3\n}");
}

/* For libacc's messages. */
static const char *section_name(struct printer *printer, const struct deep_type *table,
                                const struct deep_member *member)
{
    const struct record *record = table->type->record;
    const char *type = record->tag ? record->tag : record->spelling;
    return text_quote(printer->arena, FORMAT("%s%s%s", type ? type : "", type ? "." : "", member->section->text));
}

static void define_table(struct printer *printer, const struct deep_type *table)
{
    FOR_EACH (member, table->members)
        if (member.section)
            print_bounds(printer, &member, FORMAT("__acc_bounds_%d_%zu", table->number, member_at));
    PRINT(printer, "static const struct accc_deep_member __acc_deep_members_%d[] = {", table->number);
    FOR_EACH (member, table->members)
        PRINT(printer, "{%luUL, %luUL, %u, %zu, %s, %s, %s},", (unsigned long)member.offset,
              (unsigned long)member.bytes, member.flags, member.section ? member.section->ranges.count : 0,
              member.section ? FORMAT("__acc_bounds_%d_%zu", table->number, member_at) : "0",
              member.section ? section_name(printer, table, &member) : "0", host_deep_type(printer, member.inner));
    PRINT(printer, "{0}\n};");
    PRINT(printer, "static const struct accc_deep_type __acc_deep_%d = {%luUL, __acc_deep_members_%d, %zu};",
          table->number, (unsigned long)table->type->size, table->number, table->members.count);
}

void host_define_deep_types(struct printer *printer)
{
    FOR_EACH (table, printer->plan->deep_types)
        define_table(printer, table);
}
