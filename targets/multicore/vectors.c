/* Prints vector types and instructions for gcc and clang. This is the only file that knows x86-64's builtins. On other
 * processors it uses only GNU C's generic vector operations. */
#include "lowering/rewrite.h"
#include "lowering/vector/instructions.h"
#include "targets/multicore/multicore.h"

enum { MOST_OPERANDS = 5, WIDEST = 512, CURRENT_ROUNDING = 4, NO_EXCEPTION = 8 };

struct instruction_text {
    struct printer *printer;
    const struct expr *call;
    const struct type *type; /* of the vector that it works on */
    const char *operands[MOST_OPERANDS];
    int bits;
    bool is_clang, has_mask_registers;
};

static bool is_new(struct printer *printer, const char *name)
{
    bool *is_known = map_slot(printer->arena, &printer->named, name, strlen(name), sizeof *is_known);
    return !*is_known && (*is_known = true);
}

/* The builtins want `long long` and plain `char`. */
const char *multicore_vector_type(struct printer *printer, const struct type *type)
{
    if (!type_is_vector(type))
        return NULL;
    const struct type *lane = type->target;
    const char *sign = lane->is_signed ? "" : "unsigned ";
    const char *element = lane->kind == TYPE_FLOATING ? lane->spelling
                          : lane->size == 1           ? (lane->is_signed ? "signed char" : "unsigned char")
                                                      : FORMAT("%s%s", sign,
                                                     lane->size == 2   ? "short"
                                                               : lane->size == 4 ? "int"
                                                                                 : "long long");
    if (printer->needs && is_new(printer, type->spelling))
        text_lines(printer->needs, "typedef %s %s __attribute__((vector_size(%d)%s%s));", element, type->spelling,
                   (int)type->size, type->alignment < type->size ? FORMAT(", aligned(%d)", (int)type->alignment) : "",
                   type->alignment == 1 ? ", may_alias" : "");
    return type->spelling;
}

/* ---- Pieces of names and operands ---- */

static bool is_floating(const struct instruction_text *text)
{
    return text->type->target->kind == TYPE_FLOATING;
}

static bool is_wide(const struct instruction_text *text)
{
    return text->type->target->size == type_long.size;
}

/* Picks the part of a builtin's name that depends on the lane type: `d` for double, `f` float, `l` long and `i` int. */
static const char *word(const struct instruction_text *text, const char *d, const char *f, const char *l, const char *i)
{
    return is_floating(text) ? (is_wide(text) ? d : f) : is_wide(text) ? l : i;
}

static const char *suffix(const struct instruction_text *text)
{
    return word(text, "pd", "ps", "q", "d");
}

/* The width in the name of a builtin older than AVX-512. Those for 128 bits have no number. */
static const char *old_width(const struct instruction_text *text)
{
    return text->bits == 128 ? "" : "256";
}

/* The vector type that the builtins expect in place of `type`. */
static const char *builtin_type(const struct instruction_text *text, const struct type *type)
{
    struct printer *printer = text->printer;
    if (type->target->kind == TYPE_FLOATING)
        return print_type(printer, type);
    if (type->target->size == 1)
        return FORMAT("char __attribute__((vector_size(%d)))", (int)type->size);
    struct type lane = {TYPE_INTEGER, .is_signed = true, .size = type->target->size};
    return print_type(printer, vector_type(printer->arena, &lane, (int)type->length));
}

static const char *as_builtin(const struct instruction_text *text, size_t position)
{
    struct printer *printer = text->printer;
    const struct expr *operand = text->call->operands.items[position + 1];
    if (operand->type->target->kind == TYPE_FLOATING ||
        (operand->type->target->is_signed && operand->type->target->size > 1))
        return text->operands[position];
    return FORMAT("(%s)(%s)", builtin_type(text, operand->type), text->operands[position]);
}

static const char *floating_type(const struct instruction_text *text)
{
    struct printer *printer = text->printer;
    return print_type(printer,
                      vector_type(printer->arena, is_wide(text) ? &type_double : &type_float, (int)text->type->length));
}

static const char *zeros(const struct instruction_text *text)
{
    return arena_format(text->printer->arena, "(%s){0}", builtin_type(text, text->type));
}

/* ---- Instructions ---- */

static const char *list(struct printer *printer, const struct expr *call, size_t first)
{
    struct text text = {.arena = printer->arena};
    for (size_t i = first; i < call->operands.count; i++)
        text_format(&text, "%s%s", i > first ? ", " : "",
                    print_expr(printer, call->operands.items[i], PRECEDENCE_ASSIGN));
    return text_string(&text);
}

/* The name of the instruction that widens the lanes of `from` to the result's, or null if there is none. */
static const char *widening(const struct instruction_text *text, const struct type *from)
{
    const struct type *lane = from->target;
    if (text->type->size <= from->size || text->bits < 128 || text->printer->plan->options->processor < PROCESSOR_AVX2)
        return NULL;
    if (lane->kind != TYPE_FLOATING && !is_floating(text))
        return arena_format(text->printer->arena, "pmov%cx%c%s", lane->is_signed ? 's' : 'z',
                            lane->size == 1   ? 'b'
                            : lane->size == 2 ? 'w'
                                              : 'd',
                            suffix(text));
    if (!is_floating(text) || lane->size != type_int.size || text->bits == 128)
        return NULL;
    return lane->kind == TYPE_FLOATING ? "cvtps2pd" : lane->is_signed ? "cvtdq2pd" : NULL;
}

/* Builtins take no vector shorter than 16 bytes, so a shorter one is padded with zeros. */
static const char *padded(const struct instruction_text *text, const struct type *from)
{
    struct printer *printer = text->printer;
    if (from->size >= 16)
        return as_builtin(text, 0);
    const struct type *whole = from->size == type_long.size ? &type_long : &type_int;
    return FORMAT("(%s)(%s){(%s)(%s)}",
                  builtin_type(text, vector_type(printer->arena, from->target, 16 / (int)from->target->size)),
                  print_type(printer, vector_type(printer->arena, whole, 16 / (int)whole->size)),
                  print_type(printer, whole), text->operands[0]);
}

/* gcc's __builtin_convertvector widens only half a vector at a time, so x86's own builtins are used where they can be.
 * Converting lane by lane is not an option: gcc 12 then wrongly removes a round trip from double through float. */
static const char *convert(const struct instruction_text *text)
{
    struct printer *printer = text->printer;
    const struct type *from = text->call->operands.items[1]->type;
    const char *name = text->is_clang ? NULL : widening(text, from), *type = print_type(printer, text->type);
    if (!name)
        return FORMAT("__builtin_convertvector(%s, %s)", text->operands[0], type);
    if (text->bits < WIDEST)
        return FORMAT("(%s)__builtin_ia32_%s%d(%s)", type, name, text->bits, padded(text, from));
    return FORMAT("(%s)__builtin_ia32_%s512_mask(%s, %s, -1%s)", type, name, padded(text, from), zeros(text),
                  from->target->kind == TYPE_FLOATING ? FORMAT(", %d", CURRENT_ROUNDING) : "");
}

/* gcc has had __builtin_shufflevector only since version 12. For older ones the lanes are listed one by one. */
static const char *shuffle(const struct instruction_text *text)
{
    struct printer *printer = text->printer;
    const struct expr *call = text->call;
    if (text->is_clang || printer->plan->options->host_version >= 12)
        return FORMAT("__builtin_shufflevector(%s)", list(printer, call, 1));
    struct text lanes = {.arena = printer->arena};
    int length = (int)call->operands.items[1]->type->length;
    for (size_t i = 3; i < call->operands.count; i++) {
        int pick = (int)call->operands.items[i]->integer;
        text_format(&lanes, "%s%s[%d]", i > 3 ? ", " : "", text->operands[pick >= length], pick % length);
    }
    return FORMAT("(%s){%s}", print_type(printer, call->type), lanes.data);
}

static const char *compare(const struct instruction_text *text)
{
    /* AVX-512's comparison codes, for floating-point numbers and for integers. With a NaN, only `!=` is true. */
    static const int predicates[][2] = {
        [OPERATOR_LESS] = {17, 1},          [OPERATOR_LESS_EQUAL] = {18, 2}, [OPERATOR_GREATER] = {30, 6},
        [OPERATOR_GREATER_EQUAL] = {29, 5}, [OPERATOR_EQUAL] = {0, 0},       [OPERATOR_NOT_EQUAL] = {4, 4}};
    struct printer *printer = text->printer;
    if (!text->has_mask_registers)
        return FORMAT("(%s)((%s) %s (%s))", print_type(printer, text->call->type), text->operands[0],
                      operator_spelling(text->call->op), text->operands[1]);
    return FORMAT("__builtin_ia32_%scmp%s%d_mask(%s, %s, %d, -1%s)",
                  is_floating(text) || text->type->target->is_signed ? "" : "u", suffix(text), text->bits,
                  as_builtin(text, 0), as_builtin(text, 1), predicates[text->call->op][!is_floating(text)],
                  is_floating(text) && text->bits == WIDEST ? ", 4" : "");
}

static const char *select_lanes(const struct instruction_text *text)
{
    struct printer *printer = text->printer;
    const char *const *operands = text->operands;
    if (text->has_mask_registers && text->is_clang)
        return FORMAT("__builtin_ia32_select%s_%d(%s, %s, %s)", suffix(text), text->bits, operands[0],
                      as_builtin(text, 1), as_builtin(text, 2));
    if (text->has_mask_registers)
        return FORMAT("__builtin_ia32_%s%d_mask(%s, %s, %s)", word(text, "movapd", "movaps", "movdqa64_", "movdqa32_"),
                      text->bits, as_builtin(text, 1), as_builtin(text, 2), operands[0]);
    const char *as = floating_type(text);
    return FORMAT("__builtin_ia32_blendv%s%s((%s)(%s), (%s)(%s), (%s)(%s))", is_wide(text) ? "pd" : "ps",
                  old_width(text), as, operands[2], as, operands[1], as, operands[0]);
}

static const char *mask_bits(const struct instruction_text *text)
{
    struct printer *printer = text->printer;
    if (printer->plan->options->processor >= PROCESSOR_SSE2)
        return FORMAT("__builtin_ia32_movmsk%s%s((%s)%s)", is_wide(text) ? "pd" : "ps", old_width(text),
                      floating_type(text), text->operands[0]);
    struct text sum = {.arena = printer->arena};
    for (int i = 0; i < text->type->length; i++)
        text_format(&sum, "%s(%s[%d] & %d)", i ? " | " : "", text->operands[0], i, 1 << i);
    return FORMAT("(int)(%s)", sum.data);
}

static const char *stream(const struct instruction_text *text)
{
    struct printer *printer = text->printer;
    const char *const *operands = text->operands;
    if (printer->plan->options->processor < PROCESSOR_SSE2)
        return FORMAT("__builtin_memcpy(%s, &%s, %d)", operands[0], operands[1], text->bits / 8);
    if (text->is_clang)
        return FORMAT("__builtin_nontemporal_store(%s, (%s *)(%s))", operands[1], print_type(printer, text->type),
                      operands[0]);
    return FORMAT("__builtin_ia32_movntdq%s((void *)(%s), (%s)(%s))", text->bits == WIDEST ? "512" : old_width(text),
                  operands[0], print_type(printer, vector_type(printer->arena, &type_long, text->bits / 64)),
                  operands[1]);
}

static const char *memory_word(const struct instruction_text *text)
{
    uint64_t size = text->type->target->size;
    return size == 1 ? "dquqi" : size == 2 ? "dquhi" : word(text, "upd", "ups", "dqudi", "dqusi");
}

static const char *load(const struct instruction_text *text)
{
    struct printer *printer = text->printer;
    if (text->has_mask_registers)
        return FORMAT("__builtin_ia32_load%s%d_mask((void *)(%s), %s, %s)", memory_word(text), text->bits,
                      text->operands[0], zeros(text), text->operands[1]);
    return FORMAT("__builtin_ia32_maskload%s%s((void *)(%s), %s)", suffix(text), old_width(text), text->operands[0],
                  text->operands[1]);
}

static const char *store(const struct instruction_text *text)
{
    struct printer *printer = text->printer;
    if (text->has_mask_registers)
        return FORMAT("__builtin_ia32_store%s%d_mask((void *)(%s), %s, %s)", memory_word(text), text->bits,
                      text->operands[0], as_builtin(text, 2), text->operands[1]);
    return FORMAT("__builtin_ia32_maskstore%s%s((void *)(%s), %s, %s)", suffix(text), old_width(text),
                  text->operands[0], text->operands[1], as_builtin(text, 2));
}

/* The end of the name of a gather or a scatter. */
static const char *indexed_name(const struct instruction_text *text)
{
    struct printer *printer = text->printer;
    const struct type *index = text->call->operands.items[3]->type;
    bool has_wide_index = index->target->size == type_long.size, is_mixed = has_wide_index && !is_wide(text);
    if (text->is_clang && !text->has_mask_registers)
        return FORMAT("%s_%s%s", has_wide_index ? "q" : "d", suffix(text),
                      text->bits > 128 || index->size > 16 ? "256" : "");
    return FORMAT("%siv%d%s%s", has_wide_index ? "d" : "s",
                  (int)text->type->length << (is_mixed && text->has_mask_registers), word(text, "df", "sf", "di", "si"),
                  is_mixed && !text->has_mask_registers ? "256" : "");
}

static const char *gather(const struct instruction_text *text)
{
    struct printer *printer = text->printer;
    const char *const *operands = text->operands;
    bool is_half =
        text->has_mask_registers && text->bits < WIDEST && text->call->operands.items[3]->type->size < WIDEST / 8;
    return FORMAT("__builtin_ia32_gather%s%s(%s, (void *)(%s), %s, %s, %s)", is_half ? "3" : "", indexed_name(text),
                  zeros(text), operands[0], as_builtin(text, 2),
                  text->has_mask_registers ? operands[1]
                                           : FORMAT("(%s)(%s)", builtin_type(text, text->type), operands[1]),
                  operands[3]);
}

static const char *scatter(const struct instruction_text *text)
{
    struct printer *printer = text->printer;
    return FORMAT("__builtin_ia32_scatter%s((void *)(%s), %s, %s, %s, %s)", indexed_name(text), text->operands[0],
                  text->operands[1], as_builtin(text, 2), as_builtin(text, 4), text->operands[3]);
}

static const char *square_root(const struct instruction_text *text)
{
    struct printer *printer = text->printer;
    if (text->is_clang && printer->plan->options->host_version >= 18)
        return FORMAT("__builtin_elementwise_sqrt(%s)", text->operands[0]);
    if (text->bits < WIDEST)
        return FORMAT("__builtin_ia32_sqrt%s%s(%s)", suffix(text), old_width(text), text->operands[0]);
    return FORMAT("__builtin_ia32_sqrt%s512%s(%s, %s%d)", suffix(text), text->is_clang ? "" : "_mask",
                  text->operands[0], text->is_clang ? "" : FORMAT("%s, -1, ", zeros(text)), CURRENT_ROUNDING);
}

static const char *round_lanes(const struct instruction_text *text)
{
    struct printer *printer = text->printer;
    int way = (int)text->call->operands.items[2]->integer | NO_EXCEPTION;
    if (text->bits < WIDEST)
        return FORMAT("__builtin_ia32_round%s%s(%s, %d)", suffix(text), old_width(text), text->operands[0], way);
    return FORMAT("__builtin_ia32_rndscale%s_mask(%s, %d, %s, -1, %d)", suffix(text), text->operands[0], way,
                  zeros(text), CURRENT_ROUNDING);
}

static const char *multiply_and_add(const struct instruction_text *text)
{
    struct printer *printer = text->printer;
    const char *operands = list(printer, text->call, 1);
    if (text->is_clang && printer->plan->options->host_version >= 17)
        return FORMAT("__builtin_elementwise_fma(%s)", operands);
    if (text->bits < WIDEST)
        return FORMAT("__builtin_ia32_vfmadd%s%s(%s)", suffix(text), old_width(text), operands);
    return FORMAT("__builtin_ia32_vfmadd%s512_mask(%s, -1, %d)", suffix(text), operands, CURRENT_ROUNDING);
}

/* Calls glibc's vector version of a math function, whose name follows x86-64's vector function ABI. */
static const char *call_libmvec(const struct instruction_text *text)
{
    struct printer *printer = text->printer;
    bool has_two = text->call->operands.count > 2;
    const char *type = print_type(printer, text->type);
    const char *name = FORMAT("_ZGV%cN%dv%s_%s",
                              text->bits == WIDEST ? 'e'
                              : text->bits == 128  ? 'b'
                                                   : 'd',
                              (int)text->type->length, has_two ? "v" : "", expr_callee(text->call)->name);
    if (printer->needs && is_new(printer, name))
        text_lines(printer->needs, "extern %s %s(%s%s%s) __attribute__((const, nothrow));", type, name, type,
                   has_two ? ", " : "", has_two ? type : "");
    return FORMAT("%s(%s)", name, list(printer, text->call, 1));
}

const char *multicore_print_instruction(struct printer *printer, const struct expr *call)
{
    static const struct {
        const char *(*print)(const struct instruction_text *text);
        size_t typed; /* the operand, from 1, that has the type of the vectors; 0 for the result */
        size_t printed;
        bool loses_sign;
    } table[] = {[INSTRUCTION_SHUFFLE] = {shuffle, 0, 2},      [INSTRUCTION_CONVERT] = {convert, 0, 1},
                 [INSTRUCTION_COMPARE] = {compare, 1, 2},      [INSTRUCTION_SELECT] = {select_lanes, 0, 3, true},
                 [INSTRUCTION_BITS] = {mask_bits, 1, 1},       [INSTRUCTION_STREAM] = {stream, 2, 2},
                 [INSTRUCTION_SQRT] = {square_root, 0, 1},     [INSTRUCTION_LIBM] = {call_libmvec, 0, 0},
                 [INSTRUCTION_LOAD] = {load, 0, 2, true},      [INSTRUCTION_STORE] = {store, 3, 3},
                 [INSTRUCTION_GATHER] = {gather, 0, 4, true},  [INSTRUCTION_ROUND] = {round_lanes, 0, 1},
                 [INSTRUCTION_FMA] = {multiply_and_add, 0, 0}, [INSTRUCTION_SCATTER] = {scatter, 5, 5}};
    enum instruction kind = instruction_of(call);
    if (kind == INSTRUCTION_LIST)
        return FORMAT("(%s){%s}", print_type(printer, call->type), list(printer, call, 1));
    if (!table[kind].print)
        return NULL;
    const struct compile_options *options = printer->plan->options;
    const struct type *type = table[kind].typed ? call->operands.items[table[kind].typed]->type : call->type;
    struct instruction_text text = {printer,
                                    call,
                                    type,
                                    .bits = 8 * (int)type->size,
                                    options->frontend.host_is_clang,
                                    options->processor == PROCESSOR_AVX512};
    for (size_t i = 0; i < table[kind].printed; i++)
        text.operands[i] = print_expr(printer, call->operands.items[i + 1], PRECEDENCE_ASSIGN);
    const char *result = table[kind].print(&text);
    return table[kind].loses_sign && !is_floating(&text)   ? FORMAT("((%s)%s)", print_type(printer, type), result)
           : *result == '(' && kind != INSTRUCTION_SHUFFLE ? FORMAT("(%s)", result)
                                                           : result;
}

const char *multicore_store_fence(const struct plan *plan)
{
    return plan->options->processor >= PROCESSOR_SSE2 ? "__builtin_ia32_sfence()" : "(void)0";
}
