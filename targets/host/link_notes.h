/* Notes for the link. The linker finds a callee's host code and knows nothing of its OpenCL code, so each object says
 * which routines it defines for OpenCL and which it needs from other files. The notes go in a section that is not
 * loaded, which the linker concatenates. driver/steps/link_routines.c reads them from the linked file. */
#ifndef TARGETS_HOST_LINK_NOTES_H
#define TARGETS_HOST_LINK_NOTES_H

#define LINK_NOTES_SECTION ".accc.routines"

/* A note is one of these letters, then four strings that each end in a null byte: the routine that the note is about
 * (empty for a construct), its callee (empty for a definition), and the file and line of the call. */
enum link_note_kind {
    LINK_NOTE_DEFINITION = 'd',
    LINK_NOTE_ROUTINE_CALLS = 'r',
    LINK_NOTE_CONSTRUCT_CALLS = 'k',         /* in a file that was compiled for OpenCL alone */
    LINK_NOTE_PORTABLE_CONSTRUCT_CALLS = 'p' /* in a file that also has a target on the CPU */
};

struct printer;
struct device_code;
void host_print_link_notes(struct printer *printer, const struct device_code *code);

#endif
