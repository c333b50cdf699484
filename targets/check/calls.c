/* Prints the calls in a reference (check.h). The kernel runs too, so the reference must not repeat a call's side
 * effects, such as output. Nor may it pass device addresses to code that would dereference them. So it calls only pure
 * functions, the references of routines, and the checker's replacements for library functions. Any other call makes it
 * give up checking the launch. */
#include "lowering/analysis/library.h"
#include "lowering/rewrite.h"
#include "targets/check/check.h"

enum form {
    FORM_STAND_IN, /* call accc_check_TEXT with the same arguments */
    FORM_BYTES,    /* likewise, but describe an access before each pointer, and add a limit if one is needed */
    FORM_SILENT,   /* evaluate the arguments, and skip the call */
    FORM_FINAL,    /* ends the program */
    FORM_PURE,
    FORM_UPDATES /* pure, except that it changes the objects that its arguments point to */
};

static const struct treatment {
    const char *name;
    enum form form;
    const char *text;
} treatments[] = {
    {"memcpy", FORM_BYTES, "memmove"},
    {"memmove", FORM_BYTES, "memmove"},
    {"memset", FORM_BYTES, "memset"},
    {"memcmp", FORM_BYTES, "memcmp"},
    {"strcmp", FORM_BYTES, "strncmp"},
    {"strncmp", FORM_BYTES, "strncmp"},
    {"strlen", FORM_BYTES, "strnlen"},
    {"strnlen", FORM_BYTES, "strnlen"},
    {"strcpy", FORM_BYTES, "strcpy"},
    {"realloc", FORM_BYTES, "realloc"},
    {"malloc", FORM_STAND_IN, "malloc"},
    {"calloc", FORM_STAND_IN, "calloc"},
    {"free", FORM_STAND_IN, "free"},
    {"rand", FORM_STAND_IN, "lrand48"},
    {"random", FORM_STAND_IN, "lrand48"},
    {"lrand48", FORM_STAND_IN, "lrand48"},
    {"drand48", FORM_STAND_IN, "drand48"},
    {"acc_on_device", FORM_STAND_IN, "on_device"},
    {"printf", FORM_SILENT, NULL},
    {"fprintf", FORM_SILENT, NULL},
    {"puts", FORM_SILENT, NULL},
    {"fputs", FORM_SILENT, NULL},
    {"putchar", FORM_SILENT, NULL},
    {"fflush", FORM_SILENT, NULL},
    {"prefetch", FORM_SILENT, NULL},
    {"sleep", FORM_SILENT, NULL},
    {"usleep", FORM_SILENT, NULL},
    {"accc_post", FORM_SILENT, NULL},
    {"accc_standard_stream", FORM_PURE, NULL},
    {"accc_abort", FORM_FINAL, NULL},
    {"accc_exit", FORM_FINAL, NULL},
    {"_exit", FORM_FINAL, NULL},
    {"__assert_fail", FORM_FINAL, NULL},
    {"unreachable", FORM_FINAL, NULL},
    {"assume_aligned", FORM_PURE, NULL},
    {"rand_r", FORM_UPDATES, NULL},
};

static bool is_among(const char *name, const char *const *names)
{
    while (name && *names && strcmp(name, *names) != 0)
        names++;
    return name && *names;
}

/* Wraps `action`, which does not return, in an expression that has the type of `expr`. */
static const char *in_place_of(struct printer *printer, const struct expr *expr, const char *action)
{
    if (expr->type->kind == TYPE_VOID)
        return action;
    return FORMAT("(*(%s)(%s, (void *)0))", print_type(printer, type_pointer_to(printer->arena, expr->type)), action);
}

static const char *give_up_call(struct printer *printer, const struct expr *expr, const char *reason)
{
    return FORMAT("accc_check_give_up(%s, %s)", check_position(printer, expr), text_quote(printer->arena, reason));
}

const char *check_give_up(struct printer *printer, const struct expr *expr, const char *reason)
{
    return in_place_of(printer, expr, give_up_call(printer, expr, reason));
}

static const char *print_arguments(struct printer *printer, const struct expr *call, bool describes_pointers)
{
    struct text list = {.arena = printer->arena};
    for (size_t i = 1; i < call->operands.count; i++) {
        const struct expr *argument = call->operands.items[i];
        text_add(&list, i > 1 ? ", " : "");
        if (describes_pointers && argument->type->kind == TYPE_POINTER)
            text_format(&list, "%s, ", check_print_byte_access(printer, argument));
        text_add(&list, print_expr(printer, argument, PRECEDENCE_ASSIGN));
    }
    return text_string(&list);
}

/* ---- The library ---- */

const char *check_print_inexact(struct printer *printer, const struct type *type, const char *value)
{
    const struct type *part = type->kind == TYPE_COMPLEX ? type->target : type;
    struct block block;
    check_open_block(printer, &block);
    PRINT(printer, "%s = %s;", print_declarator(printer, type_unqualified(printer->arena, type), "__acc_inexact"),
          value);
    PRINT(printer, "accc_check_inexact(__real__ __acc_inexact, %d);", part->size < type_double.size);
    if (part != type)
        PRINT(printer, "accc_check_inexact(__imag__ __acc_inexact, %d);", part->size < type_double.size);
    PRINT(printer, "__acc_inexact;");
    return check_close_block(printer, &block);
}

static const char *print_pure_call(struct printer *printer, const struct expr *call)
{
    static const char *const exact[] = {"fabs",       "fmax",   "fmin",    "fdim",  "copysign", "sqrt",  "fma",
                                        "ldexp",      "scalbn", "scalbln", "frexp", "logb",     "ilogb", "nextafter",
                                        "nexttoward", "creal",  "cimag",   "conj",  "cproj",    NULL};
    static const char *const rounding[] = {"floor", "ceil",  "trunc",  "round",     "lround", "llround",
                                           "rint",  "lrint", "llrint", "nearbyint", "modf",   NULL};
    const char *name = library_math_name(expr_callee(call));
    if (is_among(name, rounding) && call->operands.count > 1) {
        struct block block;
        struct expr *plain = clone_expr(printer->arena, call), *argument = plain->operands.items[1];
        check_open_block(printer, &block);
        plain->operands.items[1] =
            print_named_value(printer, "side", type_unqualified(printer->arena, argument->type), argument);
        PRINT(printer, "accc_check_round(%s);", print_variable(printer, plain->operands.items[1]->variable));
        PRINT(printer, "%s;", print_plain_expr(printer, plain, PRECEDENCE_COMMA));
        return check_close_block(printer, &block);
    }
    const char *text = print_plain_expr(printer, call, PRECEDENCE_POSTFIX);
    bool is_number = call->type->kind == TYPE_FLOATING || call->type->kind == TYPE_COMPLEX;
    return name && is_number && !is_among(name, exact) ? check_print_inexact(printer, call->type, text) : text;
}

/* Calls a function that stores through its pointer arguments, such as frexp. It is given pointers to temporaries, and
 * their values are then stored through the checker. */
static const char *print_storing_call(struct printer *printer, const struct expr *call, bool reads)
{
    struct arena *arena = printer->arena;
    struct expr *plain = clone_expr(arena, call);
    stmt_list stores = {0};
    struct block block;
    check_open_block(printer, &block);
    FOR_EACH (argument, plain->operands) {
        if (argument_at == 0 || argument->type->kind != TYPE_POINTER)
            continue;
        const struct variable *root = lvalue_root(argument);
        struct expr *pointer = print_named_value(printer, "pointer", type_unqualified(arena, argument->type), argument);
        pointer->variable->name = root ? root->name : pointer->variable->name;
        struct expr *object = build_dereference(arena, pointer);
        struct expr *copy = print_named_value(printer, "copy", object->type, reads ? object : NULL);
        plain->operands.items[argument_at] = build_address(arena, copy);
        LIST_PUSH(arena, stores, build_evaluate(arena, build_assign(arena, object, copy)));
    }
    bool has_result = call->type->kind != TYPE_VOID;
    const char *result = print_temporary(printer, "result"), *text = print_pure_call(printer, plain);
    PRINT(printer, "%s%s%s;", has_result ? print_declarator(printer, call->type, result) : "", has_result ? " = " : "",
          text);
    FOR_EACH (store, stores) {
        const struct expr *copy = store->value->operands.items[1];
        if (!has_result)
            PRINT(printer, "%s;",
                  check_print_inexact(printer, copy->type, print_expr(printer, copy, PRECEDENCE_ASSIGN)));
        print_stmt(printer, store);
    }
    PRINT(printer, "%s;", has_result ? result : "(void)0");
    return check_close_block(printer, &block);
}

static const char *print_silent_call(struct printer *printer, const struct expr *call)
{
    bool is_used = call != ((const struct reference *)printer->context)->discarded;
    struct text text = {.arena = printer->arena};
    for (size_t i = 1; i < call->operands.count; i++)
        text_format(&text, "(void)%s, ", print_expr(printer, call->operands.items[i], PRECEDENCE_UNARY));
    return FORMAT("(%s%s(%s)0)", text_string(&text), is_used ? "accc_check_unordered(), " : "",
                  print_type(printer, call->type));
}

static const char *print_treated_call(struct printer *printer, const struct expr *call,
                                      const struct treatment *treatment)
{
    switch (treatment->form) {
    case FORM_SILENT:
        return print_silent_call(printer, call);
    case FORM_FINAL:
        return in_place_of(printer, call, "accc_check_leave()");
    case FORM_PURE:
        return print_pure_call(printer, call);
    case FORM_UPDATES:
        return print_storing_call(printer, call, true);
    default: {
        bool lacks_limit =
            strncmp(treatment->text, "strn", strlen("strn")) == 0 && strcmp(treatment->name, treatment->text) != 0;
        return FORMAT("((%s)accc_check_%s(%s%s))", print_type(printer, call->type), treatment->text,
                      print_arguments(printer, call, treatment->form == FORM_BYTES), lacks_limit ? ", -1UL" : "");
    }
    }
}

/* Returns null for a function that the checker knows nothing about. */
static const char *print_library_call(struct printer *printer, const struct expr *call)
{
    const struct function *callee = expr_callee(call);
    /* A program may declare these itself, or call them undeclared. */
    const char *name = library_name(callee) ? library_name(callee) : callee->name;
    if (library_is_pure(callee))
        return print_pure_call(printer, call);
    if (library_stores_results(callee))
        return print_storing_call(printer, call, false);
    for (size_t i = 0; i < COUNT_OF(treatments); i++)
        if (!strcmp(name, treatments[i].name))
            return print_treated_call(printer, call, &treatments[i]);
    return NULL;
}

/* ---- Routines ---- */

const char *check_routine_name(struct printer *printer, const struct function *routine)
{
    bool has_reference = routine->plan ? routine->plan->unscheduled != NULL
                                       : !routine->is_static && !library_name(routine) && routine->type->has_prototype;
    return has_reference && !routine->type->is_variadic ? FORMAT("__acc_reference_%s", routine->name) : NULL;
}

const struct type *check_routine_type(struct arena *arena, const struct function *routine)
{
    struct type *type = arena_copy(arena, routine->type, sizeof *type);
    size_t count = routine->body ? routine->parameters.count : routine->type->parameters.count;
    type->parameters.count = 0;
    type->has_prototype = true;
    for (size_t i = 0; i < count; i++) {
        const struct type *parameter =
            routine->body ? routine->parameters.items[i]->type : routine->type->parameters.items[i];
        const struct type *inner = parameter;
        while (inner && !type_is_variable_array(inner))
            inner = inner->kind == TYPE_FUNCTION ? NULL : inner->target;
        LIST_PUSH(arena, type->parameters, inner ? type_pointer_to(arena, &type_void) : parameter);
    }
    return type;
}

/* Declares the reference of a routine in another file. The symbol is weak, so it is null if that file was compiled
 * without -acc=check. */
static void declare_foreign_reference(struct printer *printer, const struct function *routine, const char *name)
{
    const void *key = &routine->plan;
    if (LIST_HAS(printer->declared, key))
        return;
    LIST_PUSH(printer->arena, printer->declared, key);
    const char *declarator = print_declarator(printer, check_routine_type(printer->arena, routine), name);
    text_lines(printer->needs, "extern %s __attribute__((weak));", declarator);
}

const char *check_print_call(struct printer *printer, const struct expr *call)
{
    const struct function *callee = expr_callee(call);
    if (!callee)
        return check_give_up(printer, call, "calls a function through a pointer");
    const char *text = callee->plan && !callee->is_library ? NULL : print_library_call(printer, call);
    if (text)
        return text;
    const char *name = check_routine_name(printer, callee);
    if (!name || check_routine_type(printer->arena, callee)->parameters.count != call->operands.count - 1)
        return check_give_up(printer, call,
                             FORMAT("calls '%s', whose effects the checker cannot follow", callee->name));
    text = FORMAT("%s(%s)", name, print_arguments(printer, call, false));
    /* A bind clause does not apply on the host device, so give up there. Type 2 is acc_device_host. The multicore
     * device, type 7, also counts as type 2, which is why both are tested. */
    if (call->function)
        text = FORMAT("(accc_check_on_device(2) && !accc_check_on_device(7) ? %s : (void)0, %s)",
                      give_up_call(printer, call, "calls a routine with a bind clause on the host"), text);
    if (callee->plan)
        return text;
    declare_foreign_reference(printer, callee, name);
    const char *reason = FORMAT("calls '%s', which was not compiled as a routine with -acc=check", callee->name);
    return FORMAT("(%s ? (void)0 : %s, %s)", name, give_up_call(printer, call, reason), text);
}
