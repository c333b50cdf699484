/* Finds out how calls are bound by reading the ELF dynamic sections of the loaded files. The loader binds a call to the
 * library whose symbol version the call names. A call that names no version goes to the first loaded library that
 * defines the symbol. */
#include "runtime/libacc/base/bindings.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static const struct link_map *file_of(const void *address)
{
    Dl_info info;
    void *file = NULL;
    return address && dladdr1(address, &info, &file, RTLD_DL_LINKMAP) ? file : NULL;
}

/* The value of an entry in the file's dynamic section, or 0 if there is none. The loader has turned DT_STRTAB into an
 * address, but DT_VERNEED is still an offset from the file's load address. */
static Elf64_Addr dynamic_entry(const struct link_map *file, Elf64_Sxword tag)
{
    for (const Elf64_Dyn *entry = file->l_ld; entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == tag)
            return entry->d_un.d_ptr;
    return 0;
}

static bool needs_version(const struct link_map *file, const char *prefix)
{
    const char *names = (const char *)dynamic_entry(file, DT_STRTAB);
    const char *at = (const char *)(file->l_addr + dynamic_entry(file, DT_VERNEED));
    for (size_t libraries = dynamic_entry(file, DT_VERNEEDNUM); libraries; libraries--) {
        const Elf64_Verneed *library = (const Elf64_Verneed *)at;
        const Elf64_Vernaux *version = (const Elf64_Vernaux *)(at + library->vn_aux);
        for (unsigned versions = library->vn_cnt; versions; versions--) {
            if (!strncmp(names + version->vna_name, prefix, strlen(prefix)))
                return true;
            version = (const Elf64_Vernaux *)((const char *)version + version->vna_next);
        }
        at += library->vn_next;
    }
    return false;
}

static bool names_routines(const struct link_map *file)
{
    static const char start[] = "\0acc_";
    const char *names = (const char *)dynamic_entry(file, DT_STRTAB);
    return names && memmem(names, dynamic_entry(file, DT_STRSZ), start, sizeof start - 1);
}

static const struct link_map *definer_of(const char *name)
{
    return file_of(dlsym(RTLD_DEFAULT, name));
}

/* Whether the file's OpenACC calls go to libgomp. A file linked with libgomp names its symbol version, OACC_. A file
 * linked with neither library names no version, so its calls go to whichever was loaded first. */
static bool calls_libgomp(const struct link_map *file)
{
    const struct link_map *first = definer_of("acc_is_present");
    return needs_version(file, "OACC_") ||
           (first && first == definer_of("GOMP_parallel") && !needs_version(file, "ACCC_") && names_routines(file));
}

/* Whether libgomp is linked statically into the file. The only sign is that the file defines the OpenACC routines
 * itself. Several are tested, so that a file that only wraps one or two is not mistaken for libgomp. */
static bool holds_libgomp(const struct link_map *file)
{
    return definer_of("acc_get_num_devices") == file && definer_of("acc_get_property") == file &&
           definer_of("acc_set_device_num") == file && definer_of("accc_register") != file;
}

/* Prints the error directly. error_fatal would first load profiling tools, by a routine that may also be bound to
 * libgomp. */
static _Noreturn void fail(const struct link_map *file)
{
    (void)fprintf(stderr,
                  "libacc: error: the OpenACC routines that '%s' calls are libgomp's, which know nothing of libacc's "
                  "data and queues\n"
                  "  note: link it again with accc, or with the shared libgomp and -lacc before -lgomp\n",
                  file->l_name[0] ? file->l_name : program_invocation_name);
    (void)fflush(NULL);
    _exit(1);
}

/* The main program is checked too, since it may call the OpenACC routines on behalf of a library's regions. But if GCC
 * compiled the program's own regions (symbol version GOACC_), its calls are meant for libgomp. */
void bindings_check(const void *address)
{
    const struct link_map *file = file_of(address), *runtime = file_of((const void *)bindings_check), *program = file;
    if (!file)
        return;
    if (file != runtime && (calls_libgomp(file) || holds_libgomp(file)))
        fail(file);
    while (program->l_prev)
        program = program->l_prev;
    if (program != runtime && needs_version(program, "OACC_") && !needs_version(program, "GOACC_"))
        fail(program);
}

/* ---- Libraries and imports ---- */

static int is_library(struct dl_phdr_info *file, size_t bytes, void *prefixes)
{
    (void)bytes;
    for (const char *const *prefix = prefixes; *prefix; prefix++)
        if (!strncmp(basename(file->dlpi_name), *prefix, strlen(*prefix)))
            return true;
    return false;
}

bool bindings_have_library(const char *const *prefixes)
{
    return dl_iterate_phdr(is_library, (void *)prefixes);
}

static const Elf64_Rela *find_in_table(const struct link_map *file, Elf64_Sxword table, Elf64_Sxword table_bytes,
                                       const char *const *names)
{
    const Elf64_Rela *relocations = (const Elf64_Rela *)dynamic_entry(file, table);
    const Elf64_Sym *symbols = (const Elf64_Sym *)dynamic_entry(file, DT_SYMTAB);
    const char *strings = (const char *)dynamic_entry(file, DT_STRTAB);
    if (!relocations || !symbols || !strings)
        return NULL;
    for (size_t i = dynamic_entry(file, table_bytes) / sizeof *relocations; i-- > 0;) {
        const Elf64_Sym *symbol = &symbols[ELF64_R_SYM(relocations[i].r_info)];
        for (const char *const *name = names; *name && symbol->st_name && symbol->st_shndx == SHN_UNDEF; name++)
            if (!strcmp(strings + symbol->st_name, *name))
                return &relocations[i];
    }
    return NULL;
}

/* The relocation by which a file reaches one of these functions, or null. */
static const Elf64_Rela *find_import(const struct link_map *file, const char *const *names)
{
    const Elf64_Rela *call = find_in_table(file, DT_JMPREL, DT_PLTRELSZ, names);
    return call ? call : find_in_table(file, DT_RELA, DT_RELASZ, names);
}

/* Skips a file whose dynamic section is read-only, such as the vDSO, because the loader does not relocate the addresses
 * in such a section. */
static int has_import(struct dl_phdr_info *info, size_t bytes, void *names)
{
    (void)bytes;
    struct link_map file = {0};
    for (unsigned i = 0; i < info->dlpi_phnum; i++)
        if (info->dlpi_phdr[i].p_type == PT_DYNAMIC && info->dlpi_phdr[i].p_flags & PF_W)
            file.l_ld = (Elf64_Dyn *)(info->dlpi_addr + info->dlpi_phdr[i].p_vaddr);
    return file.l_ld && find_import(&file, names);
}

bool bindings_have_import(const char *const *names)
{
    return dl_iterate_phdr(has_import, (void *)names);
}

/* Overwrites the function's slot in the library's global offset table. The page is left writable, since the loader may
 * still have to bind other calls in it lazily. */
void bindings_redirect(void *library, const char *name, void *replacement)
{
    struct link_map *file = NULL;
    const Elf64_Rela *import =
        dlinfo(library, RTLD_DI_LINKMAP, &file) == 0 ? find_import(file, (const char *[]){name, NULL}) : NULL;
    if (!import)
        return;
    uintptr_t slot = file->l_addr + import->r_offset, page_bytes = (uintptr_t)sysconf(_SC_PAGESIZE);
    if (mprotect((void *)(slot - slot % page_bytes), page_bytes, PROT_READ | PROT_WRITE) == 0)
        *(void **)slot = replacement;
}
