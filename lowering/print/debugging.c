/* Makes generated code debuggable under -g. Each generated line must count as the user's line that it comes from, and
 * the user's names must refer to the objects that the code really works on. */
#include "lowering/print/printer.h"
#include "lowering/rewrite.h"

#include <ctype.h>
#include <stdlib.h>

static bool is_marker(const char *line)
{
    return line[0] == '#' && line[1] == ' ' && isdigit((unsigned char)line[2]);
}

/* A marker is not needed if it repeats the one before, or gives the number that its line would have had anyway. */
static const char *without_needless_markers(struct arena *arena, const char *code)
{
    struct text kept = {.arena = arena};
    const char *last_file = "";
    long last_line = 0, line = 0;
    for (size_t length; *code; code += length) {
        length = strcspn(code, "\n");
        length += code[length] == '\n';
        if (is_marker(code)) {
            char *file = NULL;
            long wanted = strtol(code + 2, &file, 10);
            bool is_needless = code[length] && (wanted == last_line || wanted == line) &&
                               !strncmp(file, last_file, length - (size_t)(file - code));
            last_line = wanted;
            last_file = file;
            if (is_needless)
                continue;
            line = wanted - 1;
        }
        line++;
        text_append(&kept, code, length);
    }
    return text_string(&kept);
}

const char *print_hold_lines(const struct plan *plan, const char *code)
{
    static const char own_marker[] = "# 1 \"<accc>\"";
    if (!plan->options->debug)
        return without_needless_markers(plan->arena, code);
    struct text held = {.arena = plan->arena};
    const char *marker = NULL;
    size_t marker_length = 0;
    bool is_marked = false;
    for (size_t length; *code; code += length) {
        length = strcspn(code, "\n");
        length += code[length] == '\n';
        if (is_marker(code)) {
            marker = strncmp(code, own_marker, strlen(own_marker)) != 0 ? code : NULL;
            marker_length = length;
        } else if (marker && !is_marked) {
            text_append(&held, marker, marker_length);
        }
        is_marked = is_marker(code);
        text_append(&held, code, length);
    }
    return text_string(&held);
}

struct scope {
    struct printer *printer;
    variable_list variables;
};

static bool find_copies(struct stmt *stmt, void *context)
{
    struct scope *scope = context;
    struct arena *arena = scope->printer->arena;
    if (stmt->kind == STMT_DECLARE) {
        /* A copy has its original's name and source offset. */
        FOR_EACH (outer, scope->variables)
            if (!outer->is_generated && outer->offset == stmt->variable->offset &&
                !strcmp(outer->name, stmt->variable->name))
                LIST_ADD(arena, scope->printer->copied, outer);
        LIST_PUSH(arena, scope->variables, stmt->variable);
        return false;
    }
    size_t count = scope->variables.count;
    const struct visitor visitor = {.stmt = find_copies, .context = scope};
    FOR_EACH (child, stmt->children)
        walk_stmt(child, &visitor);
    walk_stmt(stmt->body, &visitor);
    walk_stmt(stmt->otherwise, &visitor);
    scope->variables.count = count;
    return false;
}

void print_leave_names_to_copies(struct printer *printer, const struct kernel *kernel, const struct stmt *body)
{
    struct scope scope = {printer, {0}};
    printer->copied = (variable_list){0};
    FOR_EACH (parameter, kernel->parameters)
        LIST_PUSH(printer->arena, scope.variables, parameter->variable);
    if (printer->plan->options->debug)
        walk_stmt((struct stmt *)body, &(struct visitor){.stmt = find_copies, .context = &scope});
}
