/* Prints the indivisible step of an atomic construct in OpenCL C. It uses one atomic instruction if there is a suitable
 * one, and otherwise a compare-and-swap loop. Complex numbers and other wide types use a lock. */
#include "targets/opencl/dialect.h"

static const char *word_type(struct printer *printer, const struct type *type)
{
    return opencl_type(printer, &(struct type){.kind = TYPE_INTEGER, .size = type->size});
}

static const char *as_word(struct printer *printer, const struct type *type, const char *value)
{
    return FORMAT(type->kind == TYPE_FLOATING ? "as_%s(%s)" : "(%s)%s", word_type(printer, type), value);
}

static const char *from_word(struct printer *printer, const struct type *type, const char *word)
{
    return FORMAT(type->kind == TYPE_FLOATING ? "as_%s(%s)" : "(%s)%s", print_type(printer, type), word);
}

/* The library's 4-heap.cl says why the loop must have this form. */
static void print_locked(struct printer *printer, const struct atomic_text *atomic)
{
    const char *context = opencl_heap_context(printer);
    const char *object = FORMAT("*(volatile acc_any %s *)%s", print_type(printer, atomic->type), atomic->at);
    PRINT(printer, "uint acc_state;\ndo {\nacc_state = acc_take_lock(%s, %s);", context, atomic->at);
    PRINT(printer, "if (acc_state == ACC_LOCK_TAKEN) {");
    PRINT(printer, "%s = %s;", atomic->old, object);
    if (atomic->update)
        PRINT(printer, "%s = %s = %s;", object, atomic->new, atomic->update);
    PRINT(printer, "acc_state = acc_release_lock(%s, %s);\n}", context, atomic->at);
    PRINT(printer, "} while (acc_state != ACC_LOCK_RELEASED);");
}

static void print_fetch(struct printer *printer, const struct atomic_text *atomic)
{
    static const char *const names[] = {[OPERATOR_ADD] = "add",
                                        [OPERATOR_SUBTRACT] = "add",
                                        [OPERATOR_BIT_AND] = "and",
                                        [OPERATOR_BIT_OR] = "or",
                                        [OPERATOR_BIT_XOR] = "xor"};
    const struct type *type = atomic->type;
    const char *carrier = type->kind == TYPE_FLOATING ? print_type(printer, type) : word_type(printer, type);
    const char *operand = FORMAT("%s(%s)%s", atomic->op == OPERATOR_SUBTRACT ? "-" : "", carrier, atomic->operand);
    const struct variable *root = atomic->root;
    if (root && variable_is_local_memory(root) && type->size == type_int.size && type->kind == TYPE_INTEGER &&
        type_is_integer(type_innermost(root->storage_plan->object)))
        PRINT(printer, "%s = atomic_%s(ACC_LOCAL(uint, %s), %s);", atomic->old, names[atomic->op], atomic->at, operand);
    else
        PRINT(printer, "%s = acc_fetch_%s_%s(%s, %s);", atomic->old, names[atomic->op], carrier, atomic->at, operand);
    PRINT(printer, "%s = %s;", atomic->new, atomic->update);
}

void opencl_print_atomic(struct printer *printer, const struct atomic_text *atomic)
{
    const struct type *type = atomic->type;
    if (type_is_emulated(type) || type->size > type_long.size) {
        print_locked(printer, atomic);
        return;
    }
    const char *word = word_type(printer, type);
    const char *load = FORMAT("acc_load_%s(%s)", word, atomic->at);
    if (!atomic->update) {
        PRINT(printer, "%s = %s;", atomic->old, from_word(printer, type, load));
    } else if (atomic->op != OPERATOR_NONE && type->size >= type_int.size) {
        print_fetch(printer, atomic);
    } else if (!atomic->needs_old) {
        PRINT(printer, "%s = %s;\nacc_store_%s(%s, %s);", atomic->new, atomic->update, word, atomic->at,
              as_word(printer, type, atomic->new));
    } else {
        PRINT(printer, "%s acc_expected, acc_seen = %s;\ndo {\nacc_expected = acc_seen;", word, load);
        PRINT(printer, "%s = %s;\n%s = %s;", atomic->old, from_word(printer, type, "acc_seen"), atomic->new,
              atomic->update);
        PRINT(printer, "acc_seen = acc_compare_swap_%s(%s, acc_seen, %s);", word, atomic->at,
              as_word(printer, type, atomic->new));
        PRINT(printer, "} while (acc_seen != acc_expected);");
    }
}
