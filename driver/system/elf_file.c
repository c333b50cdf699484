/* Every offset comes from the file, so each is checked against its length. Structures are copied out, since they may
 * not be aligned. */
#include "driver/system/elf_file.h"

#include <elf.h>
#include <string.h>

static struct file_view part_of(struct file_view view, uint64_t offset, uint64_t length)
{
    return length && offset <= view.length && length <= view.length - offset
               ? (struct file_view){view.bytes + offset, length}
               : (struct file_view){0};
}

static bool read_at(struct file_view view, uint64_t offset, void *into, size_t size)
{
    struct file_view part = part_of(view, offset, size);
    if (part.length)
        memcpy(into, part.bytes, size);
    return part.length;
}

static bool has_string_at(struct file_view table, uint64_t offset, const char *string)
{
    struct file_view part = part_of(table, offset, strlen(string) + 1);
    return part.length && !memcmp(part.bytes, string, part.length);
}

static bool read_header(struct file_view file, Elf64_Ehdr *header)
{
    return read_at(file, 0, header, sizeof *header) && !memcmp(header->e_ident, ELFMAG, SELFMAG) &&
           header->e_ident[EI_CLASS] == ELFCLASS64;
}

struct file_view elf_section(struct file_view file, const char *name)
{
    Elf64_Ehdr header;
    Elf64_Shdr names, section;
    if (!read_header(file, &header) ||
        !read_at(file, header.e_shoff + header.e_shstrndx * sizeof names, &names, sizeof names))
        return (struct file_view){0};
    for (size_t i = 0;
         i < header.e_shnum && read_at(file, header.e_shoff + i * sizeof section, &section, sizeof section); i++)
        if (has_string_at(part_of(file, names.sh_offset, names.sh_size), section.sh_name, name))
            return part_of(file, section.sh_offset, section.sh_size);
    return (struct file_view){0};
}

bool elf_is_shared_library(struct file_view file)
{
    Elf64_Ehdr header;
    return read_header(file, &header) && header.e_type == ET_DYN;
}

enum elf_import elf_import_of(struct file_view file, const char *symbol)
{
    struct file_view symbols = elf_section(file, ".dynsym"), names = elf_section(file, ".dynstr");
    Elf64_Sym entry;
    for (size_t at = 0; read_at(symbols, at, &entry, sizeof entry); at += sizeof entry)
        if (entry.st_shndx == SHN_UNDEF && has_string_at(names, entry.st_name, symbol))
            return ELF64_ST_BIND(entry.st_info) == STB_WEAK ? ELF_IMPORTED_WEAKLY : ELF_IMPORTED;
    return ELF_NOT_IMPORTED;
}
