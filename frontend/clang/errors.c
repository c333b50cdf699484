/* Decides which of libclang's errors to report. Host code goes to the host compiler as written, and may use extensions
 * that libclang does not know. So an error matters only if it affects a directive or code that runs on the device.
 * libclang also silently drops code that depends on a faulty declaration. The converter records each such place as a
 * hole, which is treated like an error. */
#include "frontend/clang/converter.h"

enum { MOST_ERRORS_SHOWN = 20 };

/* A construct's marker ends with `else`, so libclang reports a declaration after it as a bad expression. This
 * recognises that error and gives a clearer one. */
static bool is_declaration_after_construct(struct converter *converter, struct c_error error)
{
    struct written_directive *before = written_directive_at(converter->reader, error.token - 1);
    if (!before || !before->takes_statement || !strstr(error.message, "unexpected type name"))
        return false;
    reject_declaration_after(converter->reader, before);
    converter->has_given_up = true;
    return true;
}

void collect_errors(struct converter *converter, CXTranslationUnit translation)
{
    CXDiagnosticSet set = clang_getDiagnosticSetFromTU(translation);
    for (unsigned i = 0, count = clang_getNumDiagnosticsInSet(set); i < count; i++) {
        CXDiagnostic diagnostic = clang_getDiagnosticInSet(set, i);
        enum CXDiagnosticSeverity severity = clang_getDiagnosticSeverity(diagnostic);
        struct c_error error = {token_at_location(converter, clang_getDiagnosticLocation(diagnostic)),
                                take_string(converter, clang_getDiagnosticSpelling(diagnostic))};
        clang_disposeDiagnostic(diagnostic);
        if (severity < CXDiagnostic_Error)
            continue;
        struct written_directive *written = written_directive_at(converter->reader, error.token);
        if (severity == CXDiagnostic_Fatal || !error.token)
            give_up(converter, error.token, error.message);
        else if (written)
            reject(converter->reader, written, error.token, "%s", error.message);
        else if (!is_declaration_after_construct(converter, error))
            LIST_PUSH(converter->arena, converter->errors, error);
    }
    clang_disposeDiagnosticSet(set);
}

/* The dropped code could do anything with the local variables that it names, so they are marked as address-taken. */
void note_hole(struct converter *converter, struct token_range range)
{
    LIST_PUSH(converter->arena, converter->holes, range.first);
    for (size_t at = range.first; at <= range.last; at++) {
        struct span name = converter->tokens->at[at].span;
        const variable_list *named =
            map_find(converter->scope.names, converter->tokens->source->text + name.begin, name.end - name.begin);
        for (size_t i = 0; named && i < named->count; i++)
            named->items[i]->is_address_taken = true;
    }
}

void require_whole(struct converter *converter, struct token_range range)
{
    memset(converter->must_be_whole + range.first, true, range.last - range.first + 1);
}

void refuse_on_device(struct converter *converter, size_t token, const char *message)
{
    LIST_PUSH(converter->arena, converter->refusals, (struct c_error){token, message});
}

void give_up(struct converter *converter, size_t token, const char *message)
{
    diagnose_error(converter->diagnostics, token_offset(converter->tokens, token), "%s", message);
    converter->has_given_up = true;
}

/* Returns the first token at which a directive or device code is missing from the tree, or 0 if nothing is missing. */
static size_t first_loss(const struct converter *converter)
{
    FOR_EACH (error, converter->errors)
        if (converter->must_be_whole[error.token])
            return error.token;
    FOR_EACH (hole, converter->holes)
        if (converter->must_be_whole[hole])
            return hole;
    FOR_EACH (written, converter->reader->directives)
        if (written->has_marker && !written->was_reached && !written->has_failed)
            return written->token;
    return 0;
}

/* Reports libclang's errors, including those outside device code: the cause of missing code may be an earlier error,
 * such as a misspelt type name. Returns how many errors were chosen for reporting. */
static int show_errors(struct converter *converter, size_t loss, bool in_system_headers)
{
    int shown = 0;
    FOR_EACH (error, converter->errors) {
        size_t offset = token_offset(converter->tokens, error.token);
        bool is_wanted = converter->must_be_whole[error.token] ||
                         (source_position(converter->tokens->source, offset).in_system_header
                              ? in_system_headers && error.token < loss
                              : true);
        if (is_wanted && shown++ < MOST_ERRORS_SHOWN)
            diagnose_error(converter->diagnostics, offset, "%s", error.message);
    }
    return shown;
}

bool check_wholeness(struct converter *converter)
{
    FOR_EACH (refusal, converter->refusals)
        if (converter->must_be_whole[refusal.token])
            diagnose_error(converter->diagnostics, token_offset(converter->tokens, refusal.token), "%s",
                           refusal.message);
    size_t loss = converter->has_given_up ? 0 : first_loss(converter);
    if (!loss)
        return !converter->has_given_up;
    if (show_errors(converter, loss, false))
        return false;
    size_t offset = token_offset(converter->tokens, loss);
    if (converter->tokens->at[loss].kind == TOKEN_DIRECTIVE && !converter->must_be_whole[loss]) {
        diagnose_error(converter->diagnostics, offset,
                       "a directive cannot stand here; move it among the statements of a function");
    } else {
        show_errors(converter, loss, true);
        diagnose_error(
            converter->diagnostics, offset,
            "this depends on a declaration that accc cannot read; keep it out of device code and directives");
    }
    return false;
}
