/* The libraries beside libacc, such as libacc_split.so. libacc loads one when something asks for it. Only those
 * that generated code and the shims call are linked with the program, through the script libacc.so. libacc.a holds them
 * all. Either way a library does nothing until it starts, which fills in its section of hooks.h. */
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

/* Loads it if need be, and starts it. Any thread may call these, any number of times. */
void extension_start(enum extension extension);
/* The same, if one of its environment variables is set, or for the first if the program has a tool. */
void extension_start_if_wanted(enum extension extension);

/* Each library defines one of these. */
void accc_start_profile(void), accc_start_tools(void), accc_start_managed(void), accc_start_split(void),
    accc_start_parts(void), accc_start_packets(void);

#endif
