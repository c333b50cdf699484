/* Statements, one to a line, with braces around every body. */
#include "frontend/tree/build.h"
#include "lowering/print/printer.h"

void print_line_marker(struct printer *printer, size_t offset, bool is_generated)
{
    struct position position = source_position(printer->plan->unit->source, offset);
    printer->marked = offset;
    PRINT(printer, "# %d %s%s", position.line, text_quote(printer->arena, position.file),
          is_generated || position.in_system_header ? " 3" : "");
}

static const char *declaration(struct printer *printer, const struct stmt *stmt)
{
    const struct variable *variable = stmt->variable;
    const char *name = print_bind(printer, variable);
    const char *text = print_declarator(printer, variable->type, name);
    if (variable->alignment)
        text =
            arena_format(printer->arena, "%s __attribute__((aligned(%lu)))", text, (unsigned long)variable->alignment);
    if (stmt->value)
        text = arena_format(printer->arena, "%s = %s", text, print_expr(printer, stmt->value, PRECEDENCE_ASSIGN));
    return text;
}

struct expr *print_named_value(struct printer *printer, const char *name, const struct type *type, struct expr *value)
{
    struct variable *variable = build_temporary(printer->arena, name, type);
    print_stmt(printer, build_declare(printer->arena, variable, value));
    return build_variable(printer->arena, variable);
}

static bool declares_only_temporaries(const struct stmt *block)
{
    FOR_EACH (child, block->children)
        if (child->kind == STMT_DECLARE &&
            !(child->variable->is_generated && type_is_arithmetic(child->variable->type)))
            return false;
    return true;
}

/* Prints a block without its braces where possible. No name hides another, so braces are needed only to end the
 * lifetimes of arrays, and to free the user's names for reuse. */
static void print_merged(struct printer *printer, const struct stmt *stmt, bool is_last)
{
    if (stmt->kind != STMT_BLOCK || !(is_last || declares_only_temporaries(stmt)))
        print_stmt(printer, stmt);
    else if (!printer->dialect->stmt || !printer->dialect->stmt(printer, stmt))
        FOR_EACH (child, stmt->children)
            print_merged(printer, child, is_last && child_at + 1 == stmt->children.count);
}

void print_in_place(struct printer *printer, const struct stmt *stmt)
{
    print_merged(printer, stmt, true);
}

void print_body(struct printer *printer, const struct stmt *stmt)
{
    size_t scope = print_enter_scope(printer);
    print_in_place(printer, stmt);
    print_leave_scope(printer, scope);
}

static void print_braced(struct printer *printer, const char *head, const struct stmt *body, const char *tail)
{
    PRINT(printer, "%s{", head);
    print_body(printer, body);
    PRINT(printer, "}%s", tail);
}

bool printer_is_c89(const struct printer *printer)
{
    static const char *const spellings[] = {"-ansi",      "-std=c89",          "-std=c90",           "-std=gnu89",
                                            "-std=gnu90", "-std=iso9899:1990", "-std=iso9899:199409"};
    bool found = false;
    FOR_EACH (flag, printer->plan->options->frontend.layout_flags)
        for (size_t i = 0; i < COUNT_OF(spellings); i++)
            found |= !strcmp(flag, spellings[i]);
    return found && !printer->dialect->is_foreign;
}

static void print_for(struct printer *printer, const struct stmt *stmt)
{
    size_t scope = print_enter_scope(printer);
    const struct stmt *first = stmt->children.count == 1 ? stmt->children.items[0] : NULL;
    bool fits = first && (first->kind == STMT_EXPRESSION ||
                          (first->kind == STMT_DECLARE && !first->variable->storage_plan && !printer_is_c89(printer)));
    const char *start = "";
    if (fits) {
        start = first->kind == STMT_DECLARE ? declaration(printer, first)
                                            : print_expr(printer, first->value, PRECEDENCE_COMMA);
    } else if (stmt->children.count) {
        PRINT(printer, "{");
        FOR_EACH (child, stmt->children)
            print_stmt(printer, child);
    }
    const char *test = stmt->value ? print_test(printer, stmt->value, PRECEDENCE_COMMA) : "";
    const char *step = stmt->step ? print_expr(printer, stmt->step, PRECEDENCE_COMMA) : "";
    print_braced(printer, arena_format(printer->arena, "for (%s; %s; %s) ", start, test, step), stmt->body, "");
    if (!fits && stmt->children.count)
        PRINT(printer, "}");
    print_leave_scope(printer, scope);
}

static void print_if(struct printer *printer, const struct stmt *stmt)
{
    PRINT(printer, "if (%s) {", print_test(printer, stmt->value, PRECEDENCE_COMMA));
    print_body(printer, stmt->body);
    if (stmt->otherwise) {
        PRINT(printer, "} else {");
        print_body(printer, stmt->otherwise);
    }
    PRINT(printer, "}");
}

static void print_label(struct printer *printer, const struct stmt *stmt)
{
    const char *prefix = printer->dialect->prefix ? printer->dialect->prefix : "";
    if (stmt->kind == STMT_LABEL)
        PRINT(printer, "%s%s:;", prefix, stmt->label);
    else if (!stmt->value)
        PRINT(printer, "default:;");
    else if (!stmt->step)
        PRINT(printer, "case %s:;", print_expr(printer, stmt->value, PRECEDENCE_CONDITIONAL));
    else
        PRINT(printer, "case %s ... %s:;", print_expr(printer, stmt->value, PRECEDENCE_CONDITIONAL),
              print_expr(printer, stmt->step, PRECEDENCE_CONDITIONAL));
    if (stmt->body)
        print_stmt(printer, stmt->body);
}

static void print_jump(struct printer *printer, const struct stmt *stmt)
{
    if (stmt->kind == STMT_GOTO)
        PRINT(printer, "goto %s%s;", printer->dialect->prefix ? printer->dialect->prefix : "", stmt->label);
    else if (stmt->value)
        PRINT(printer, "return %s;", print_expr(printer, stmt->value, PRECEDENCE_COMMA));
    else
        PRINT(printer, "%s;", stmt->kind == STMT_BREAK ? "break" : stmt->kind == STMT_CONTINUE ? "continue" : "return");
}

static void print_unmarked(struct printer *printer, const struct stmt *stmt)
{
    struct arena *arena = printer->arena;
    if (printer->dialect->stmt && printer->dialect->stmt(printer, stmt))
        return;
    switch (stmt->kind) {
    case STMT_BLOCK:
        if (stmt->children.count)
            print_braced(printer, "", stmt, "");
        break;
    case STMT_DECLARE:
        PRINT(printer, "%s;", declaration(printer, stmt));
        break;
    case STMT_EXPRESSION:
        PRINT(printer, "%s;", print_expr(printer, stmt->value, PRECEDENCE_COMMA));
        break;
    case STMT_IF:
        print_if(printer, stmt);
        break;
    case STMT_FOR:
        print_for(printer, stmt);
        break;
    case STMT_WHILE:
        print_braced(printer, arena_format(arena, "while (%s) ", print_test(printer, stmt->value, PRECEDENCE_COMMA)),
                     stmt->body, "");
        break;
    case STMT_DO:
        print_braced(printer, "do ", stmt->body,
                     arena_format(arena, " while (%s);", print_test(printer, stmt->value, PRECEDENCE_COMMA)));
        break;
    case STMT_SWITCH:
        print_braced(printer, arena_format(arena, "switch (%s) ", print_expr(printer, stmt->value, PRECEDENCE_COMMA)),
                     stmt->body, "");
        break;
    case STMT_CASE:
    case STMT_LABEL:
        print_label(printer, stmt);
        break;
    case STMT_ATOMIC:
        print_atomic(printer, stmt);
        break;
    case STMT_STREAM:
        print_stmt(printer, stmt->body);
        break;
    case STMT_GOTO:
    case STMT_BREAK:
    case STMT_CONTINUE:
    case STMT_RETURN:
        print_jump(printer, stmt);
        break;
    default: /* the targets print lowering's own statements */
        break;
    }
}

void print_stmt(struct printer *printer, const struct stmt *stmt)
{
    size_t outer = printer->marked;
    bool is_marked = printer->marks_lines && stmt->span.end && stmt->kind != STMT_BLOCK;
    if (is_marked)
        print_line_marker(printer, stmt->span.begin, true);
    print_unmarked(printer, stmt);
    /* Code that is generated after this statement belongs to the enclosing statement's line. */
    if (is_marked && outer && printer->plan->options->debug)
        print_line_marker(printer, outer, true);
}
