/* The linked file holds the notes of exactly those objects that the linker took (targets/host/link_notes.h). The search
 * starts at each construct's callees, and follows the routines' own calls. Shared libraries are read only if a callee
 * is imported. */
#include "driver/steps/link_routines.h"

#include "driver/report.h"
#include "driver/steps/link_inputs.h"
#include "driver/strings.h"
#include "driver/system/elf_file.h"
#include "targets/host/link_notes.h"

#include <unistd.h>

struct note {
    enum link_note_kind kind;
    const char *name, *callee, *file, *line;
};
typedef LIST(struct note) note_list;

struct search {
    const struct job *job;
    struct file_view output;
    note_list notes;
    string_list visited;
    bool has_failed;
};

static note_list read_notes(struct arena *arena, struct file_view file)
{
    struct file_view section = elf_section(file, LINK_NOTES_SECTION);
    note_list notes = {0};
    for (size_t at = 0; at < section.length;) {
        struct note note = {(enum link_note_kind)section.bytes[at++]};
        const char **fields[] = {&note.name, &note.callee, &note.file, &note.line};
        for (size_t i = 0; i < COUNT_OF(fields); i++) {
            size_t length = strnlen(section.bytes + at, section.length - at);
            *fields[i] = arena_substring(arena, section.bytes + at, length);
            at += length + (at + length < section.length);
        }
        LIST_PUSH(arena, notes, note);
    }
    return notes;
}

static bool defines(note_list notes, const char *name)
{
    FOR_EACH (note, notes)
        if (note.kind == LINK_NOTE_DEFINITION && !strcmp(note.name, name))
            return true;
    return false;
}

/* A shared library may leave a callee to whatever loads it, and any file may leave a weak one undefined. */
static bool may_come_from_elsewhere(const struct search *search, const char *name)
{
    enum elf_import import = elf_import_of(search->output, name);
    if (import != ELF_IMPORTED || search->job->line.shared)
        return import != ELF_NOT_IMPORTED;
    FOR_EACH_OF (path, link_inputs_find(search->job)) {
        struct file_view file = file_map(path);
        bool is_there = elf_is_shared_library(file) && defines(read_notes(search->job->arena, file), name);
        file_unmap(file);
        if (is_there)
            return true;
    }
    return false;
}

static void follow(struct search *search, struct note call, bool is_portable)
{
    struct arena *arena = search->job->arena;
    if (words_contain(search->visited, call.callee))
        return;
    LIST_PUSH(arena, search->visited, call.callee);
    FOR_EACH (note, search->notes)
        if (note.kind == LINK_NOTE_ROUTINE_CALLS && !strcmp(note.name, call.callee))
            follow(search, note, is_portable);
    if (defines(search->notes, call.callee) || may_come_from_elsewhere(search, call.callee))
        return;
    const char *message = arena_format(arena,
                                       "%s:%s: device code calls '%s', which has no OpenCL code%s; give its definition "
                                       "'#pragma acc routine', and compile that file with -acc",
                                       call.file, call.line, call.callee,
                                       is_portable ? ", so the construct can run only on the CPU" : "");
    const struct compile_options *options = &search->job->line.compile;
    if (!is_portable)
        search->has_failed = !report_error("%s", message);
    else if (!options->warnings_are_off)
        report_warning("%s", message);
}

bool link_routines_check(const struct job *job, const char *output)
{
    if (job->line.relocatable || job->line.static_program || !file_is_regular(output))
        return true;
    struct search search = {job, file_map(output)};
    search.notes = read_notes(job->arena, search.output);
    /* Each callee is reported once, so the errors come first. */
    FOR_EACH (note, search.notes)
        if (note.kind == LINK_NOTE_CONSTRUCT_CALLS)
            follow(&search, note, false);
    FOR_EACH (note, search.notes)
        if (note.kind == LINK_NOTE_PORTABLE_CONSTRUCT_CALLS)
            follow(&search, note, true);
    file_unmap(search.output);
    if (search.has_failed)
        unlink(output);
    return !search.has_failed;
}
