/* A call is bound to the library whose symbol version it names, or else to the first that was loaded. */
#include "runtime/libacc/base/bindings.h"

#include "runtime/libacc/base/error.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdatomic.h>
#include <string.h>

static atomic_bool has_warned;

static const struct link_map *file_of(const void *address)
{
    Dl_info info;
    void *file = NULL;
    return address && dladdr1(address, &info, &file, RTLD_DL_LINKMAP) ? file : NULL;
}

/* 0 if the file has no such entry. The loader has relocated DT_STRTAB, but not DT_VERNEED. */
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

void bindings_check(const void *address)
{
    const struct link_map *first = file_of(dlsym(RTLD_DEFAULT, "acc_is_present"));
    if (!first || first != file_of(dlsym(RTLD_DEFAULT, "GOMP_parallel")))
        return;
    const struct link_map *file = file_of(address);
    if (!file || file == file_of(&has_warned)) /* -static-libacc */
        return;
    bool calls_libgomp = needs_version(file, "OACC_") || (!needs_version(file, "ACCC_") && names_routines(file));
    if (calls_libgomp && !atomic_exchange(&has_warned, true))
        error_warn("the OpenACC routines that '%s' calls are libgomp's, which know nothing of libacc's data and "
                   "queues; link it again, with accc or with -lacc before -lgomp",
                   file->l_name[0] ? file->l_name : program_invocation_name);
}
