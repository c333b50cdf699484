/* Where the host compiler and accc's own files are. */
#ifndef DRIVER_TOOLCHAIN_H
#define DRIVER_TOOLCHAIN_H

#include "support/list.h"

struct toolchain {
    string_list compiler;     /* a path, and any arguments that ACCC_CC gives it */
    bool is_cxx;              /* accc was run as accc++, or under another name with ++ in it */
    string_list cxx_compiler; /* set only then */
    const char *include_folder, *library_folder;
    const char *private_folder;     /* what accc adds to some links */
    const char *replacement_folder; /* stand-ins for the host compiler's headers that libclang misreads */
    const char *translator;         /* the module that defines translate() */
};

/* `own_name` is the name that accc was run under. Returns false after a message. */
bool toolchain_find(struct arena *arena, const char *own_name, struct toolchain *toolchain);

#endif
