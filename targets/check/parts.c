/* Describes a type to the checker as a list of parts: the numbers and pointers in it. The checker compares values part
 * by part. */
#include "accc_check.h"
#include "targets/check/check.h"

/* A type with more parts than this is treated as opaque bytes. */
enum { MOST_PARTS = 256 };

struct parts {
    struct arena *arena;
    string_list rows;
};

static void add_part(struct parts *parts, const char *name, const char *kind, uint64_t offset, uint64_t bytes,
                     uint64_t count)
{
    if (bytes && count)
        LIST_PUSH(parts->arena, parts->rows,
                  arena_format(parts->arena, "{%s, ACCC_CHECK_%s, %luUL, %luUL, %luUL}", text_quote(parts->arena, name),
                               kind, (unsigned long)offset, (unsigned long)bytes, (unsigned long)count));
}

static const char *kind_of(const struct type *type)
{
    if (type_is_integer(type))
        return type->is_signed ? "SIGNED" : "UNSIGNED";
    return type->kind == TYPE_FLOATING ? "FLOATING" : type->kind == TYPE_POINTER ? "POINTER" : "OPAQUE";
}

static void add_type(struct parts *parts, const struct type *type, const char *name, uint64_t offset);

static void add_members(struct parts *parts, const struct record *record, const char *name, uint64_t offset)
{
    uint64_t end = 0;
    FOR_EACH (member, record->members) {
        const char *path = member->name ? arena_format(parts->arena, "%s.%s", name, member->name) : name;
        uint64_t first = member->bit_offset / 8;
        if (!member->is_bit_field) {
            add_type(parts, member->type, path, offset + first);
            continue;
        }
        /* Adjacent bit-fields share bytes, which may also have padding bits. So list each byte once, as opaque. */
        first = first > end ? first : end;
        end = (member->bit_offset + member->bit_width + 7) / 8;
        add_part(parts, path, "OPAQUE", offset + first, end > first ? end - first : 0, 1);
    }
}

static void add_type(struct parts *parts, const struct type *type, const char *name, uint64_t offset)
{
    const struct type *element = type->target;
    if (type->kind == TYPE_RECORD && !type->record->is_union) {
        add_members(parts, type->record, name, offset);
    } else if (type->kind == TYPE_COMPLEX) {
        add_part(parts, arena_format(parts->arena, "%s (real part)", name), kind_of(element), offset, element->size, 1);
        add_part(parts, arena_format(parts->arena, "%s (imaginary part)", name), kind_of(element),
                 offset + element->size, element->size, 1);
    } else if (type->kind != TYPE_ARRAY) {
        add_part(parts, name, kind_of(type), offset, type->size, 1);
    } else if (type_is_scalar(element) && element->kind != TYPE_COMPLEX) {
        add_part(parts, name, kind_of(element), offset, element->size, type->length > 0 ? (uint64_t)type->length : 0);
    } else {
        for (int64_t i = 0; i < type->length && element->size && parts->rows.count <= MOST_PARTS; i++)
            add_type(parts, element, arena_format(parts->arena, "%s[%ld]", name, (long)i),
                     offset + (uint64_t)i * element->size);
    }
}

const char *check_declare_parts(struct printer *printer, const struct type *type)
{
    struct parts parts = {printer->arena, {0}};
    add_type(&parts, type, "", 0);
    if (parts.rows.count > MOST_PARTS) {
        parts.rows.count = 0;
        add_part(&parts, "", "OPAQUE", 0, type->size, 1);
    }
    if (!parts.rows.count)
        return "0, 0";
    struct text list = {.arena = printer->arena};
    FOR_EACH (row, parts.rows)
        text_format(&list, "%s%s", row_at ? ", " : "", row);
    const char *name = print_temporary(printer, "parts");
    PRINT(printer, "static const struct accc_check_part %s[] = {%s};", name, list.data);
    return FORMAT("%s, %zu", name, parts.rows.count);
}
