/* Prints the tree for -dump=tree: a statement a line, and each expression as `(operation:type operands...)`. */
#include "frontend/frontend.h"
#include "support/text.h"

#include <inttypes.h>

struct dumper {
    struct text out;
    const struct source *source;
    int depth;
};

static void dump_expr(struct dumper *dumper, const struct expr *expr);
static void dump_stmt(struct dumper *dumper, const struct stmt *stmt);

static void start_line(struct dumper *dumper, const char *words)
{
    text_format(&dumper->out, "%s%*s%s", dumper->out.length ? "\n" : "", 2 * dumper->depth, "", words);
}

/* Reads from left to right: `*[4]const double` is a pointer to an array of four constants. */
static void dump_type(struct dumper *dumper, const struct type *type)
{
    struct text *out = &dumper->out;
    text_format(out, "%s%s%s", type->is_const ? "const " : "", type->is_volatile ? "volatile " : "",
                type->is_restrict ? "restrict " : "");
    if (type->kind == TYPE_RECORD) {
        text_add(out, type->record->spelling ? type->record->spelling : type->record->is_union ? "union" : "struct");
        return;
    }
    if (type->kind == TYPE_POINTER) {
        text_add(out, "*");
    } else if (type->kind == TYPE_ARRAY) {
        text_add(out, "[");
        if (type->extent)
            dump_expr(dumper, type->extent);
        else if (type->length >= 0)
            text_format(out, "%" PRId64, type->length);
        text_add(out, "]");
    } else if (type->kind == TYPE_FUNCTION) {
        text_add(out, "function ");
    } else {
        text_add(out, type->spelling);
        return;
    }
    dump_type(dumper, type->target);
}

static const char *operation_name(struct arena *arena, const struct expr *expr)
{
    static const char *const names[] = {
        [EXPR_CONDITIONAL] = "?",        [EXPR_DECAY] = "decay",        [EXPR_ADDRESS] = "address",
        [EXPR_DEREFERENCE] = "at",       [EXPR_INDEX] = "index",        [EXPR_CALL] = "call",
        [EXPR_SIZEOF] = "sizeof",        [EXPR_INITIALIZER] = "braces", [EXPR_LITERAL] = "literal",
        [EXPR_STATEMENT] = "statements", [EXPR_OPAQUE] = "opaque"};
    const char *op = operator_spelling(expr->op);
    switch (expr->kind) {
    case EXPR_UNARY:
    case EXPR_BINARY:
        return op;
    case EXPR_ASSIGN:
        return arena_format(arena, "%s=", op);
    case EXPR_INCREMENT:
        return arena_format(arena, "%s%s%s", expr->is_postfix ? "post" : "pre", op, op);
    case EXPR_CONVERT:
        return expr->is_implicit ? "convert" : "cast";
    case EXPR_MEMBER:
        return arena_format(arena, ".%s", expr->member->name ? expr->member->name : "");
    default:
        return names[expr->kind];
    }
}

static void dump_path(struct dumper *dumper, designator_path path)
{
    FOR_EACH (step, path) {
        if (step.member)
            text_format(&dumper->out, ".%s", step.member->name ? step.member->name : "");
        else
            text_format(&dumper->out, "[%" PRId64 "]", step.index);
    }
    text_add(&dumper->out, "=");
}

static void dump_pieces(struct dumper *dumper, const struct expr *expr)
{
    size_t next = 0;
    FOR_EACH (piece, expr->opaque.pieces) {
        text_format(&dumper->out, " %s", text_quote(dumper->out.arena, piece.text));
        if (piece.type || piece.has_operand)
            text_add(&dumper->out, " ");
        if (piece.type)
            dump_type(dumper, piece.type);
        if (piece.has_operand)
            dump_expr(dumper, expr->operands.items[next++]);
    }
}

static void dump_operation(struct dumper *dumper, const struct expr *expr)
{
    text_format(&dumper->out, "(%s:", operation_name(dumper->out.arena, expr));
    dump_type(dumper, expr->type);
    if (expr->kind == EXPR_SIZEOF || (expr->kind == EXPR_ASSIGN && expr->op)) {
        text_add(&dumper->out, expr->kind == EXPR_SIZEOF ? " of " : " in ");
        dump_type(dumper, expr->kind == EXPR_SIZEOF ? expr->measured : expr->computation);
    }
    if (expr->kind == EXPR_OPAQUE)
        dump_pieces(dumper, expr);
    for (size_t i = 0; expr->kind != EXPR_OPAQUE && i < expr->operands.count; i++) {
        text_add(&dumper->out, " ");
        if (expr->kind == EXPR_INITIALIZER)
            dump_path(dumper, expr->paths[i]);
        dump_expr(dumper, expr->operands.items[i]);
    }
    if (expr->kind == EXPR_STATEMENT)
        dump_stmt(dumper, expr->block);
    text_add(&dumper->out, ")");
}

static void dump_expr(struct dumper *dumper, const struct expr *expr)
{
    if (expr->kind == EXPR_INTEGER)
        text_format(&dumper->out, expr->type->is_signed ? "%" PRId64 : "%" PRIu64 "u", expr->integer);
    else if (expr->kind == EXPR_FLOATING || expr->kind == EXPR_STRING)
        text_add(&dumper->out, expr->text);
    else if (expr->kind == EXPR_VARIABLE || expr->kind == EXPR_FUNCTION)
        text_add(&dumper->out, expr->kind == EXPR_VARIABLE ? expr->variable->name : expr->function->name);
    else
        dump_operation(dumper, expr);
}

static void dump_labelled(struct dumper *dumper, const char *label, const struct expr *expr)
{
    if (!expr)
        return;
    text_add(&dumper->out, label);
    dump_expr(dumper, expr);
}

static void dump_clause(struct dumper *dumper, const struct clause *clause)
{
    static const char *const modifiers[] = {"zero", "readonly", "alwaysin", "alwaysout", "capture", "force"};
    static const char *const devices[] = {"", "@cpu", "@opencl", ""};
    struct text *out = &dumper->out;
    start_line(dumper, "  | ");
    text_format(out, "%s%s", clause_name(clause->kind), devices[clause->devices]);
    if (clause->kind == CLAUSE_DEFAULT_NONE || clause->kind == CLAUSE_DEFAULT_PRESENT)
        text_add(out, clause->kind == CLAUSE_DEFAULT_NONE ? " none" : " present");
    for (size_t i = 0; i < COUNT_OF(modifiers); i++)
        if (clause->modifiers & 1U << i)
            text_format(out, " %s:", modifiers[i]);
    if (clause->op)
        text_format(out, " %s:", operator_spelling(clause->op));
    FOR_EACH (item, clause->items) {
        dump_labelled(dumper, " ", item->base);
        FOR_EACH (range, item->ranges) {
            dump_labelled(dumper, "[", range.lower);
            dump_labelled(dumper, " : ", range.length);
            text_add(out, "]");
        }
    }
    FOR_EACH (value, clause->values) {
        text_add(out, value ? "" : " *");
        dump_labelled(dumper, " ", value);
    }
    FOR_EACH (name, clause->names)
        text_format(out, " %s", name);
    if (clause->number)
        text_format(out, clause->kind == CLAUSE_GANG ? " dim:%d" : " %d", clause->number);
    if (clause->bound)
        text_format(out, " %s", clause->bound->name);
    dump_labelled(dumper, " static:", clause->chunk);
    dump_labelled(dumper, " devnum:", clause->device_number);
}

static void dump_directive(struct dumper *dumper, const struct directive *directive)
{
    text_format(&dumper->out, " %s, line %d", directive_name(directive),
                source_position(dumper->source, directive->span.begin).line);
    FOR_EACH (clause, directive->clauses)
        dump_clause(dumper, clause);
}

static void dump_variable(struct dumper *dumper, const struct variable *variable)
{
    text_format(&dumper->out, " %s: %s", variable->name, variable->storage == STORAGE_STATIC_LOCAL ? "static " : "");
    dump_type(dumper, variable->type);
    if (variable->alignment)
        text_format(&dumper->out, ", aligned to %" PRIu64, variable->alignment);
    if (variable->is_address_taken)
        text_add(&dumper->out, ", address taken");
    if (variable->host_extent)
        text_format(&dumper->out, ", on the host %s", variable->host_extent);
}

static void dump_stmt(struct dumper *dumper, const struct stmt *stmt)
{
    static const char *const names[] = {[STMT_BLOCK] = "block",
                                        [STMT_DECLARE] = "declare",
                                        [STMT_EXPRESSION] = "evaluate",
                                        [STMT_IF] = "if",
                                        [STMT_FOR] = "for",
                                        [STMT_WHILE] = "while",
                                        [STMT_DO] = "do",
                                        [STMT_SWITCH] = "switch",
                                        [STMT_CASE] = "case",
                                        [STMT_LABEL] = "label",
                                        [STMT_GOTO] = "goto",
                                        [STMT_BREAK] = "break",
                                        [STMT_CONTINUE] = "continue",
                                        [STMT_RETURN] = "return",
                                        [STMT_DIRECTIVE] = "acc",
                                        [STMT_ATOMIC] = "atomic",
                                        [STMT_LAUNCH] = "launch"};
    if (!stmt)
        return;
    dumper->depth++;
    start_line(dumper, stmt->kind == STMT_CASE && !stmt->value ? "default" : names[stmt->kind]);
    if (stmt->kind == STMT_DECLARE)
        dump_variable(dumper, stmt->variable);
    else if (stmt->kind == STMT_LABEL || stmt->kind == STMT_GOTO)
        text_format(&dumper->out, " %s", stmt->label);
    else if (stmt->kind == STMT_DIRECTIVE)
        dump_directive(dumper, stmt->directive);
    dump_labelled(dumper, stmt->kind == STMT_DECLARE ? " = " : " ", stmt->value);
    dump_labelled(dumper, stmt->kind == STMT_CASE ? " ... " : " step ", stmt->step);
    FOR_EACH (child, stmt->children)
        dump_stmt(dumper, child);
    dump_stmt(dumper, stmt->body);
    if (stmt->otherwise)
        start_line(dumper, "else");
    dump_stmt(dumper, stmt->otherwise);
    dumper->depth--;
}

static void dump_function(struct dumper *dumper, const struct function *function)
{
    start_line(dumper, "function ");
    text_format(&dumper->out, "%s: %s%s", function->name, function->is_static ? "static " : "",
                function->is_bare_inline ? "inline " : "");
    dump_type(dumper, function->type->target);
    if (function->routine)
        text_format(&dumper->out, ", routine at line %d",
                    source_position(dumper->source, function->routine->span.begin).line);
    FOR_EACH (parameter, function->parameters) {
        start_line(dumper, "  parameter");
        dump_variable(dumper, parameter);
    }
    dump_stmt(dumper, function->body);
}

const char *frontend_dump(struct arena *arena, const struct unit *unit)
{
    struct dumper dumper = {.out = {.arena = arena}, .source = unit->source};
    FOR_EACH (directive, unit->file_directives) {
        start_line(&dumper, "acc");
        dump_directive(&dumper, directive);
    }
    FOR_EACH (function, unit->functions)
        dump_function(&dumper, function);
    text_add(&dumper.out, "\n");
    return text_string(&dumper.out);
}
