/* Prints calls to routines and to the C library in OpenCL C. OpenCL's built-in functions are overloaded, so every
 * argument is cast to the type that it has in C. */
#include "lowering/analysis/library.h"
#include "targets/opencl/dialect.h"

enum form {
    FORM_PLAIN,
    FORM_SUFFIXED, /* has a second version for float, whose name ends in `f` */
    FORM_HEAP,     /* takes the context first */
    FORM_CONSTANT, /* the text is its value */
    FORM_FIRST     /* its value is its first argument's */
};

/* How library functions are translated. A function of libm is listed under the name of its double version. One that is
 * not listed keeps its name, except for the complex functions and those that call_math lists. They are in the device
 * library, with the prefix `acc_`. */
static const struct translation {
    const char *name, *text;
    enum form form;
} translations[] = {
    {"nearbyint", "rint", FORM_PLAIN},
    {"lrint", "rint", FORM_PLAIN},
    {"llrint", "rint", FORM_PLAIN},
    {"lround", "round", FORM_PLAIN},
    {"llround", "round", FORM_PLAIN},
    {"scalbn", "ldexp", FORM_PLAIN},
    {"scalbln", "acc_scalbln", FORM_SUFFIXED},
    {"nexttoward", "acc_nexttoward", FORM_SUFFIXED},
    {"frexp", "acc_frexp", FORM_SUFFIXED},
    {"modf", "acc_modf", FORM_SUFFIXED},
    {"remquo", "acc_remquo", FORM_SUFFIXED},
    {"sincos", "acc_sincos", FORM_SUFFIXED},
    {"conj", "acc_conjugate_double", FORM_PLAIN},
    {"isnan", "isnan", FORM_PLAIN},
    {"isinf", "acc_isinf_sign", FORM_SUFFIXED},
    {"isinf_sign", "acc_isinf_sign", FORM_SUFFIXED},
    {"fpclassify", "acc_fpclassify", FORM_SUFFIXED},
    {"isfinite", "isfinite", FORM_PLAIN},
    {"isnormal", "isnormal", FORM_PLAIN},
    {"signbit", "signbit", FORM_PLAIN},
    {"signbitf", "signbit", FORM_PLAIN},
    {"signbitl", "signbit", FORM_PLAIN},
    {"isgreater", "isgreater", FORM_PLAIN},
    {"isgreaterequal", "isgreaterequal", FORM_PLAIN},
    {"isless", "isless", FORM_PLAIN},
    {"islessequal", "islessequal", FORM_PLAIN},
    {"islessgreater", "islessgreater", FORM_PLAIN},
    {"isunordered", "isunordered", FORM_PLAIN},
    {"inf", "INFINITY", FORM_CONSTANT},
    {"inff", "INFINITY", FORM_CONSTANT},
    {"infl", "INFINITY", FORM_CONSTANT},
    {"huge_val", "INFINITY", FORM_CONSTANT},
    {"huge_valf", "INFINITY", FORM_CONSTANT},
    {"huge_vall", "INFINITY", FORM_CONSTANT},
    {"nan", "NAN", FORM_CONSTANT},
    {"nanf", "NAN", FORM_CONSTANT},
    {"nanl", "NAN", FORM_CONSTANT},
    {"abs", "abs", FORM_PLAIN},
    {"labs", "abs", FORM_PLAIN},
    {"llabs", "abs", FORM_PLAIN},
    {"imaxabs", "abs", FORM_PLAIN},
    {"popcount", "popcount", FORM_PLAIN},
    {"popcountl", "popcount", FORM_PLAIN},
    {"popcountll", "popcount", FORM_PLAIN},
    {"clz", "clz", FORM_PLAIN},
    {"clzl", "clz", FORM_PLAIN},
    {"clzll", "clz", FORM_PLAIN},
    {"ctz", "acc_ctz", FORM_PLAIN},
    {"ctzl", "acc_ctz", FORM_PLAIN},
    {"ctzll", "acc_ctz", FORM_PLAIN},
    {"ffs", "acc_ffs", FORM_PLAIN},
    {"ffsl", "acc_ffs", FORM_PLAIN},
    {"ffsll", "acc_ffs", FORM_PLAIN},
    {"parity", "acc_parity", FORM_PLAIN},
    {"parityl", "acc_parity", FORM_PLAIN},
    {"parityll", "acc_parity", FORM_PLAIN},
    {"bswap16", "acc_bswap16", FORM_PLAIN},
    {"bswap32", "acc_bswap32", FORM_PLAIN},
    {"bswap64", "acc_bswap64", FORM_PLAIN},
    {"memcpy", "acc_memcpy", FORM_PLAIN},
    {"memmove", "acc_memmove", FORM_PLAIN},
    {"memset", "acc_memset", FORM_PLAIN},
    {"memcmp", "acc_memcmp", FORM_PLAIN},
    {"strlen", "acc_strlen", FORM_PLAIN},
    {"strnlen", "acc_strnlen", FORM_PLAIN},
    {"strcmp", "acc_strcmp", FORM_PLAIN},
    {"strncmp", "acc_strncmp", FORM_PLAIN},
    {"strcpy", "acc_strcpy", FORM_PLAIN},
    {"malloc", "acc_malloc_in", FORM_HEAP},
    {"calloc", "acc_calloc_in", FORM_HEAP},
    {"realloc", "acc_realloc_in", FORM_HEAP},
    {"free", "acc_free_in", FORM_HEAP},
    {"acc_on_device", "acc_on_device", FORM_PLAIN},
    {"__sync_synchronize", "acc_fence", FORM_PLAIN},
    {"acc_square", "acc_square", FORM_SUFFIXED},
    {"acc_rebase", "acc_rebase", FORM_PLAIN},
    {"__acc_steps_beyond", "__acc_steps_beyond", FORM_PLAIN},
    {"__acc_last_passing", "__acc_last_passing", FORM_PLAIN},
    {"__acc_last_passingf", "__acc_last_passingf", FORM_PLAIN},
    {"expect", NULL, FORM_FIRST},
    {"assume_aligned", NULL, FORM_FIRST},
    {"prefetch", NULL, FORM_FIRST},
    {"acc_fetch", "acc_fetch", FORM_PLAIN},
    {"acc_end_fetches", "acc_end_fetches", FORM_PLAIN},
    {"unreachable", "0", FORM_CONSTANT},
};

/* Converts `text` to the call's C type. `text` has the type `computed`, or one that OpenCL converts to it. */
static const char *result(struct printer *printer, const struct expr *call, const struct type *computed,
                          const char *text)
{
    if (computed->kind != TYPE_COMPLEX && computed->kind != TYPE_RECORD)
        text = FORMAT("((%s)%s)", print_type(printer, computed), text);
    struct expr *value = build_cast(printer->arena, call->type, opencl_verbatim(printer, computed, text));
    value->span = call->span;
    return print_expr(printer, value, PRECEDENCE_POSTFIX);
}

/* The library's complex functions take and return doubles. */
static const struct type *library_type(struct arena *arena, const struct type *type)
{
    return type->kind == TYPE_COMPLEX ? type_complex_double(arena) : type_computed(arena, type);
}

static const char *call_library(struct printer *printer, const struct expr *call, struct translation translation,
                                size_t count)
{
    struct text list = {.arena = printer->arena};
    const struct type *real = NULL;
    if (translation.form == FORM_HEAP)
        text_format(&list, "%s, ", opencl_heap_context(printer));
    for (size_t i = 1; i <= count; i++) {
        const struct expr *argument = call->operands.items[i];
        const struct type *type = library_type(printer->arena, argument->type);
        if (type->kind == TYPE_POINTER && type->target->kind == TYPE_FLOATING && type_is_emulated(type->target))
            return opencl_refuse(printer, call, FORMAT("'%s'", expr_callee(call)->name), "use its double version");
        real = !real && type->kind == TYPE_FLOATING ? type : real;
        text_format(&list, "%s%s", i > 1 ? ", " : "", opencl_argument(printer, type, argument));
    }
    bool is_float = translation.form == FORM_SUFFIXED && real && real->size == type_float.size;
    const char *text = FORMAT("%s%s(%s)", translation.text, is_float ? "f" : "", text_string(&list));
    return real && type_same(real, call->type) ? text
                                               : result(printer, call, library_type(printer->arena, call->type), text);
}

static const char *call_math(struct printer *printer, const struct expr *call, const char *name)
{
    size_t count = call->operands.count - 1;
    if (!strcmp(name, "creal") || !strcmp(name, "cimag")) {
        struct expr *part =
            build_unary(printer->arena, name[1] == 'r' ? OPERATOR_REAL : OPERATOR_IMAGINARY, call->operands.items[1]);
        return print_expr(printer, part, PRECEDENCE_POSTFIX);
    }
    /* OpenCL lacks these, or rounds them too loosely, so the device library has its own. */
    static const char *const own[] = {"pow", "exp10", "log2", "log10", "hypot", "sin", "cos",
                                      "j0",  "j1",    "jn",   "y0",    "y1",    "yn"};
    for (size_t i = 0; i < COUNT_OF(own); i++)
        if (!strcmp(name, own[i]))
            return call_library(printer, call, (struct translation){name, FORMAT("acc_%s", name), FORM_SUFFIXED},
                                count);
    bool is_complex = call->operands.items[1]->type->kind == TYPE_COMPLEX;
    return call_library(printer, call,
                        (struct translation){name, FORMAT(is_complex ? "acc_%s" : "%s", name), FORM_PLAIN}, count);
}

static const char *call_div(struct printer *printer, const struct expr *call)
{
    struct arena *arena = printer->arena;
    struct stmt *block = build_block(arena);
    struct expr *left = opencl_keep(arena, block, "dividend", call->operands.items[1]);
    struct expr *right = opencl_keep(arena, block, "divisor", call->operands.items[2]);
    struct expr *both = build_variable(arena, build_temporary(arena, "division", call->type));
    LIST_PUSH(arena, block->children, build_declare(arena, both->variable, NULL));
    FOR_EACH (member, call->type->record->members) {
        enum operator_kind op = strcmp(member->name, "quot") ? OPERATOR_REMAINDER : OPERATOR_DIVIDE;
        LIST_PUSH(arena, block->children,
                  build_initialization(arena, build_member(arena, both, member), build_binary(arena, op, left, right)));
    }
    return opencl_sequence(printer, block, both);
}

static const char *call_translated(struct printer *printer, const struct expr *call, struct translation translation)
{
    if (translation.form == FORM_CONSTANT)
        return result(printer, call, library_type(printer->arena, call->type), translation.text);
    if (translation.form == FORM_FIRST)
        return FORMAT("(%s)", opencl_argument(printer, call->type, call->operands.items[1]));
    return call_library(printer, call, translation, call->operands.count - 1);
}

/* A kernel that asks for its position is launched in one dimension, and has one worker: see
 * lowering/regions/positions.h. */
static const char *call_position(struct printer *printer, const struct expr *call, enum position_kind position)
{
    const char *index = position == POSITION_GANG   ? "get_group_id(0)"
                        : position == POSITION_LANE ? "get_local_id(0)"
                                                    : "0";
    if (call->operands.count > 1)
        index = FORMAT("(%s == 1 ? %s : 0)", opencl_argument(printer, &type_int, call->operands.items[1]), index);
    return result(printer, call, &type_int, index);
}

static const char *call_by_name(struct printer *printer, const struct expr *call, const struct function *callee)
{
    if (library_position(callee))
        return call_position(printer, call, library_position(callee));
    const char *math = library_math_name(callee);
    const char *name = math ? math : library_name(callee);
    bool is_builtin = library_name(callee) != callee->name;
    if ((callee->type->has_prototype || is_builtin) && call->operands.count > callee->type->parameters.count) {
        for (size_t i = 0; i < COUNT_OF(translations); i++)
            if (!strcmp(translations[i].name, name))
                return call_translated(printer, call, translations[i]);
        if (math)
            return call_math(printer, call, name);
        if (!strcmp(name, "complex"))
            return call_library(printer, call, (struct translation){name, "acc_make_double", FORM_PLAIN}, 2);
        if (!strcmp(name, "div") || !strcmp(name, "ldiv") || !strcmp(name, "lldiv"))
            return call_div(printer, call);
        if (opencl_stop_kind(name))
            return opencl_stop(printer, call, opencl_stop_kind(name));
        if (!strcmp(name, "accc_post"))
            return opencl_post(printer, call);
        if (!strcmp(name, "accc_spawn"))
            return opencl_refuse(printer, call, "'accc_spawn'", "post a host function that notes the work to do");
    }
    const char *output = opencl_output(printer, call, name);
    if (output)
        return output;
    if (call->may_be_dead)
        return opencl_failing_call(printer, call,
                                   FORMAT("this OpenCL device cannot run the library function '%s'; call it only where "
                                          "'acc_on_device(acc_device_host)' is true",
                                          name));
    return opencl_refuse(printer, call, FORMAT("the library function '%s'", name),
                         "call it outside the region, or only where 'acc_on_device(acc_device_host)' is true");
}

/* Prints a call of a routine. Pointer arguments are passed as `void *` where the types may not match: the callee's file
 * may see a more or less complete version of the type that they point to. */
static const char *call_routine(struct printer *printer, const struct expr *call, const struct function *callee)
{
    if (callee->type->is_variadic)
        return opencl_refuse(printer, call, FORMAT("'%s', which takes a variable number of arguments,", callee->name),
                             "give it a fixed list");
    struct text text = {.arena = printer->arena};
    text_format(&text, "%s(%s", device_routine_symbol(opencl_current(printer)->code, callee), opencl_context(printer));
    if (opencl_is_lane_version(callee))
        text_format(&text, ", %s", opencl_lend_memory(printer));
    for (size_t i = 1; i < call->operands.count; i++) {
        const struct expr *argument = call->operands.items[i];
        const struct type *wanted = i <= callee->parameters.count ? callee->parameters.items[i - 1]->type : NULL;
        if (argument->type->kind == TYPE_POINTER && !(wanted && type_same(wanted, argument->type)))
            text_format(&text, ", (acc_any void *)%s", print_expr(printer, argument, PRECEDENCE_UNARY));
        else
            text_format(&text, ", %s", opencl_argument(printer, wanted ? wanted : argument->type, argument));
    }
    text_add(&text, ")");
    return opencl_checked_call(
        printer, call, call->type->kind == TYPE_POINTER ? result(printer, call, call->type, text.data) : text.data);
}

const char *opencl_call(struct printer *printer, const struct expr *call)
{
    const struct function *callee = expr_callee(call);
    if (!callee)
        return opencl_call_through_pointer(printer, call);
    return callee->plan || !library_name(callee) ? call_routine(printer, call, callee)
                                                 : call_by_name(printer, call, callee);
}
