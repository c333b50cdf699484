/* Loads and starts the extensions: optional libraries that are installed beside libacc, such as libacc_split.so.
 *
 * libacc opens an extension with dlopen when something first asks for it. The exceptions are those that generated code
 * or the shims call directly, which the linker script libacc.so links with the program. The static libacc.a contains
 * them all. However it got there, an extension does nothing until it is started, when it fills in its section of the
 * table in hooks.h. */
#ifndef LIBACC_BASE_EXTENSIONS_H
#define LIBACC_BASE_EXTENSIONS_H

enum extension {
    EXTENSION_PROFILE,
    EXTENSION_TOOLS,
    EXTENSION_MANAGED,
    EXTENSION_SPLIT,
    EXTENSION_PARTS,
    EXTENSION_PACKETS,
    EXTENSION_COUNT
};

/* Loads the extension if necessary, and starts it. Any thread may call this or the next function, any number of
 * times. */
void extension_start(enum extension extension);
/* Starts the extension only if one of its environment variables is set. EXTENSION_PROFILE also starts if the program
 * contains a profiling tool, that is, if it defines acc_register_library. */
void extension_start_if_wanted(enum extension extension);

/* The extensions' entry points. Each extension defines one. */
void accc_start_profile(void), accc_start_tools(void), accc_start_managed(void), accc_start_split(void),
    accc_start_parts(void), accc_start_packets(void);

#endif
