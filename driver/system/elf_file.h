/* Reads the little that the driver needs from a 64-bit ELF file. Any other file has no sections and no symbols. */
#ifndef DRIVER_SYSTEM_ELF_FILE_H
#define DRIVER_SYSTEM_ELF_FILE_H

#include "driver/system/files.h"

/* The bytes of the section with that name. Their length is 0 if there is none. */
struct file_view elf_section(struct file_view file, const char *name);

bool elf_is_shared_library(struct file_view file);

/* Whether the file leaves a symbol to the dynamic linker, and whether it can do without it. */
enum elf_import { ELF_NOT_IMPORTED, ELF_IMPORTED, ELF_IMPORTED_WEAKLY };
enum elf_import elf_import_of(struct file_view file, const char *symbol);

#endif
