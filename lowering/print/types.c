/* Prints types as C declarators. If the printed code cannot refer to a struct or union by the user's name, this file
 * also prints a definition of it. Such a definition has explicit padding, so that every member is at the host's offset
 * and data means the same on every device. A "foreign" dialect is one that the host compiler does not compile: OpenCL
 * C. */
#include "lowering/print/printer.h"
#include "support/hash.h"

static const char *declare(struct printer *printer, const struct type *type, const char *inner, bool is_pointee,
                           bool keeps_const);

bool type_is_flattened(const struct type *type)
{
    return type->kind == TYPE_ARRAY && (type->extent || type->length <= 0 || type_is_flattened(type->target));
}

/* Strips array levels from the type for as long as `is_dropped` holds. */
static const struct type *element_below(const struct type *type, bool (*is_dropped)(const struct type *))
{
    while (is_dropped(type))
        type = type->target;
    return type;
}

const char *print_member_name(struct printer *printer, const struct member *member)
{
    return arena_format(printer->arena, "%s%s", printer->dialect->prefix ? printer->dialect->prefix : "", member->name);
}

const char *print_unpacked(const struct plan *plan, const char *definitions)
{
    if (!plan->options->frontend.packs_records && !plan->options->frontend.pack_limit)
        return definitions;
    const char *text = arena_format(plan->arena, "#pragma pack(push, 16)\n%s\n#pragma pack(pop)\n", definitions);
    if (plan->options->frontend.host_is_clang)
        return text;
    /* gcc ignores `#pragma pack` while -fpack-struct without a size is in force. */
    return arena_format(
        plan->arena, "#pragma GCC push_options\n#pragma GCC optimize(\"no-pack-struct\")\n%s#pragma GCC pop_options\n",
        text);
}

static bool needs_packing(const struct record *record)
{
    FOR_EACH (member, record->members) {
        uint64_t alignment = member->type->alignment ? member->type->alignment : 1;
        if (member->is_bit_field || member->bit_offset % (8 * alignment) || alignment > record->alignment)
            return true;
    }
    return false;
}

static void print_padding(struct text *out, uint64_t from_bit, uint64_t to_bit, int *fillers)
{
    if (from_bit % 8 && from_bit < to_bit) {
        uint64_t bits = 8 - from_bit % 8 < to_bit - from_bit ? 8 - from_bit % 8 : to_bit - from_bit;
        text_lines(out, "unsigned char : %d;", (int)bits);
        from_bit += bits;
    }
    if (to_bit / 8 > from_bit / 8)
        text_lines(out, "unsigned char __acc_padding_%d[%lu];", ++*fillers, (unsigned long)(to_bit / 8 - from_bit / 8));
    if (to_bit % 8 && to_bit > from_bit)
        text_lines(out, "unsigned char : %d;", (int)(to_bit % 8));
}

static void print_members(struct printer *printer, struct text *out, const struct record *record, const char *head,
                          int *fillers)
{
    text_lines(out, "%s {", head);
    uint64_t end = 0;
    FOR_EACH (member, record->members) {
        /* Keep a zero-width bit-field, since it lets different threads store the bit-fields on either side of it. As an
         * unsigned char, it only rounds the offset up to a byte. */
        if (member->is_bit_field && !member->bit_width && !printer->dialect->is_foreign) {
            text_lines(out, "unsigned char : 0;");
            end = (end + 7) / 8 * 8;
        }
        if (member->is_bit_field && (!member->name || printer->dialect->is_foreign))
            continue;
        if (printer->dialect->is_foreign && type_is_flattened(member->type))
            continue;
        print_padding(out, end, member->bit_offset, fillers);
        if (!member->name) {
            print_members(printer, out, member->type->record, member->type->record->is_union ? "union" : "struct",
                          fillers);
        } else {
            const char *declarator = print_declarator(printer, member->type, print_member_name(printer, member));
            if (member->is_bit_field) /* A plain bit-field would be unsigned under -funsigned-bitfields. */
                text_lines(out, "%s%s : %u;",
                           member->type->is_signed && !strstr(declarator, "signed ") ? "signed " : "", declarator,
                           member->bit_width);
            else
                text_lines(out, "%s;", declarator);
        }
        if (!record->is_union)
            end = member->bit_offset + (member->is_bit_field ? member->bit_width : 8 * member->type->size);
    }
    /* Avoid tail padding that alignment gives anyway. An array that is used as a flexible member must stay last, or the
     * compiler assumes that its declared length is real. */
    if (printer->dialect->is_foreign || record->is_union || end + 8 * record->alignment <= 8 * record->size)
        print_padding(out, end, 8 * record->size, fillers);
    bool is_big_endian = record->is_big_endian && !printer->dialect->is_foreign;
    text_lines(out, "} __attribute__((%s%saligned(%lu)));", needs_packing(record) ? "packed, " : "",
               is_big_endian ? "scalar_storage_order(\"big-endian\"), " : "", (unsigned long)record->alignment);
}

/* A hash of the type's layout. Records that are only pointed to are left out, so the hash is the same in files that
 * define the record alike, whether or not they define those others. */
static uint64_t hash_layout(const struct type *type, uint64_t hash, bool is_pointee)
{
    hash = hash_bytes(hash, &type->kind, sizeof type->kind);
    if (type->kind == TYPE_RECORD && is_pointee)
        return hash;
    uint64_t facts[] = {type->size, type->is_signed};
    hash = hash_bytes(hash, facts, sizeof facts);
    if (type->kind != TYPE_RECORD)
        return type->target ? hash_layout(type->target, hash, is_pointee || type->kind == TYPE_POINTER) : hash;
    FOR_EACH (member, type->record->members) {
        hash = hash_bytes(hash, &member->bit_offset, sizeof member->bit_offset);
        hash = hash_layout(member->type, hash_string(hash, member->name ? member->name : ""), false);
    }
    return hash;
}

uint64_t print_hash_passed_type(const struct type *type, uint64_t hash)
{
    if (type->kind == TYPE_POINTER)
        return hash_string(hash, "*");
    if (type->kind == TYPE_RECORD && type->record->tag)
        hash = hash_string(hash, type->record->tag);
    return hash_layout(type, hash, false);
}

static const char *define_record(struct printer *printer, const struct type *type)
{
    const struct record *record = type->record;
    struct arena *arena = printer->arena;
    bool is_foreign = printer->dialect->is_foreign;
    const char *tag = arena_format(arena, "__acc_%s_%lx", record->tag ? record->tag : "record",
                                   is_foreign ? (unsigned long)hash_layout(type, HASH_START, false)
                                              : (unsigned long)printer->records.count);
    const char *name = arena_format(arena, "%s %s", record->is_union ? "union" : "struct", tag);
    LIST_PUSH(arena, printer->records, (struct named_record){record, name});
    text_lines(printer->needs, "%s;", name);
    return name;
}

static void complete_record(struct printer *printer, const struct record *record, const char *name)
{
    if (!record->is_complete || LIST_HAS(printer->declared, record))
        return;
    LIST_PUSH(printer->arena, printer->declared, record);
    struct text definition = {.arena = printer->arena};
    int fillers = 0;
    printer->record_depth++;
    print_members(printer, &definition, record, name, &fillers);
    printer->record_depth--;
    const char *tag = strchr(name, ' ') + 1;
    if (printer->dialect->is_foreign)
        text_format(printer->needs, "#ifndef %s_defined\n#define %s_defined\n%s#endif\n", tag, tag, definition.data);
    else
        text_add(printer->needs, definition.data);
    /* Now define the records that its members point to. They come afterwards because they may contain this one by
     * value. */
    for (size_t i = 0; !printer->record_depth && i < printer->records.count; i++)
        if (strchr(printer->records.items[i].name, ' '))
            complete_record(printer, printer->records.items[i].record, printer->records.items[i].name);
}

static const char *record_name(struct printer *printer, const struct type *type, bool is_pointee)
{
    const struct record *record = type->record;
    if (!printer->needs)
        return record->spelling ? record->spelling : "void";
    bool is_visible = record->spelling && !record->is_local && !printer->dialect->is_foreign && !printer->is_apart;
    if (is_visible && record->tag)
        return record->spelling;
    const char *name = NULL;
    FOR_EACH (known, printer->records)
        if (known.record == record)
            name = known.name;
    if (!name && is_visible) {
        /* Use a new typedef, because a variable may hide the user's typedef name. */
        name = arena_format(printer->arena, "__acc_type_%s", record->spelling);
        LIST_PUSH(printer->arena, printer->records, (struct named_record){record, name});
        text_lines(printer->needs, "typedef %s %s;", record->spelling, name);
    }
    if (!name)
        name = define_record(printer, type);
    if (!is_visible && !(is_pointee && printer->record_depth))
        complete_record(printer, record, name);
    return name;
}

static const char *qualifiers(struct printer *printer, const struct type *type, bool is_pointee, bool keeps_const)
{
    const struct dialect *dialect = printer->dialect;
    return arena_format(
        printer->arena, "%s%s%s%s", type->is_const && keeps_const && !dialect->is_foreign ? "const " : "",
        type->is_volatile ? "volatile " : "", type->is_restrict && !dialect->is_foreign ? "__restrict " : "",
        is_pointee && dialect->pointee ? dialect->pointee : "");
}

/* OpenCL has no option like -fno-strict-aliasing. To get its effect, every pointer there points to a typedef with the
 * may_alias attribute. */
static const char *aliasing_name(struct printer *printer, const char *base)
{
    const char *space = strchr(base, ' ');
    const char *name = FORMAT("__acc_aliasing_%s", space ? space + 1 : base);
    if (!strstr(text_string(printer->needs), FORMAT("%s;", name)))
        text_lines(printer->needs,
                   "#ifndef %s_defined\n#define %s_defined\ntypedef %s __attribute__((may_alias)) %s;\n#endif", name,
                   name, base, name);
    return name;
}

static const char *declare_function(struct printer *printer, const struct type *type, const char *inner)
{
    struct text list = {.arena = printer->arena};
    FOR_EACH (parameter, type->parameters) {
        /* The lengths of a variable-length array parameter are out of scope here. A pointer to an array of unknown
         * length is a compatible type. */
        bool has_extents = parameter->kind == TYPE_POINTER && type_is_variable_array(parameter->target);
        text_format(&list, "%s%s", parameter_at ? ", " : "",
                    has_extents ? declare(printer, element_below(parameter->target, type_is_variable_array), "(*)[]",
                                          true, true)
                                : print_type(printer, parameter));
    }
    if (type->has_prototype)
        text_add(&list, type->is_variadic ? ", ..." : type->parameters.count ? "" : "void");
    return declare(printer, type->target, arena_format(printer->arena, "%s(%s)", inner, text_string(&list)), false,
                   false);
}

static const char *declare_array(struct printer *printer, const struct type *type, const char *inner, bool is_pointee,
                                 bool keeps_const)
{
    struct arena *arena = printer->arena;
    /* A variable with no elements gets one in a foreign dialect, since it still needs an address. */
    long count = printer->dialect->is_foreign && type->length == 0 ? 1 : type->length;
    const char *length = type->extent ? print_expr(printer, type->extent, PRECEDENCE_ASSIGN)
                         : count >= 0 ? arena_format(arena, "%ld", count)
                                      : "";
    if (printer->needs && type_innermost(type)->kind == TYPE_RECORD)
        record_name(printer, type_innermost(type), false);
    return declare(printer, type->target, arena_format(arena, "%s[%s]", inner, length), is_pointee, keeps_const);
}

static const char *declare(struct printer *printer, const struct type *type, const char *inner, bool is_pointee,
                           bool keeps_const)
{
    struct arena *arena = printer->arena;
    if (type->kind == TYPE_ARRAY)
        return declare_array(printer, type, inner, is_pointee, keeps_const);
    if (type->kind == TYPE_FUNCTION)
        return declare_function(printer, type, inner);
    const char *words = qualifiers(printer, type, is_pointee, keeps_const);
    if (type->kind == TYPE_POINTER && (!type_is_nullptr(type) || printer->dialect->is_foreign)) {
        const struct type *target =
            printer->dialect->is_foreign ? element_below(type->target, type_is_flattened) : type->target;
        if (printer->dialect->is_foreign && target->kind == TYPE_FUNCTION)
            target = &type_void;
        bool needs_parentheses = target->kind == TYPE_ARRAY || target->kind == TYPE_FUNCTION;
        return declare(printer, target, arena_format(arena, needs_parentheses ? "(*%s%s)" : "*%s%s", words, inner),
                       true, true);
    }
    const char *base = printer->dialect->type ? printer->dialect->type(printer, type) : NULL;
    if (!base)
        base = type->kind == TYPE_RECORD ? record_name(printer, type, is_pointee) : type->spelling;
    if (is_pointee && printer->dialect->is_foreign && printer->plan->unit->has_lax_aliasing && type->kind != TYPE_VOID)
        base = aliasing_name(printer, base);
    return arena_format(arena, "%s%s%s%s", words, base, *inner ? " " : "", inner);
}

const char *print_declarator(struct printer *printer, const struct type *type, const char *name)
{
    return declare(printer, type, name, false, false);
}

const char *print_type(struct printer *printer, const struct type *type)
{
    return print_declarator(printer, type, "");
}
