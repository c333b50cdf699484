/* Stores each entry in one file, named by a hash of its key. The file holds a header, the whole key, and the binary.
 * Comparing the key rules out a hash collision. A checksum keeps a damaged binary from reaching the driver, which might
 * crash on it. A file is written under a temporary name and then renamed, so readers never see half of one. When there
 * are too many entries, the least recently used are removed. */
#include "runtime/libacc/drivers/cache.h"

#include "runtime/libacc/base/environment.h"
#include "runtime/libacc/base/error.h"
#include "runtime/libacc/base/memory.h"
#include "runtime/libacc/base/text.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define SUFFIX ".accprogram"

enum { ENTRY_LIMIT = 2000, ENTRIES_AFTER_PRUNING = 1500 };

struct header {
    uint64_t key_bytes, binary_bytes, checksum;
};

/* FNV-1a. */
static uint64_t hash(const void *data, size_t bytes)
{
    uint64_t value = 0xcbf29ce484222325;
    for (size_t i = 0; i < bytes; i++)
        value = (value ^ ((const unsigned char *)data)[i]) * 0x100000001b3;
    return value;
}

static char *entry_path(const char *folder, const char *key)
{
    return text_format("%s/%016" PRIx64 SUFFIX, folder, hash(key, strlen(key)));
}

char *cache_folder(bool by_default)
{
    const char *chosen = environment_text("ACC_OPENCL_CACHE");
    if (chosen)
        return strcmp(chosen, "off") == 0 || strcmp(chosen, "0") == 0 ? NULL : text_format("%s", chosen);
    if (!by_default)
        return NULL;
    /* The XDG specification says to ignore a relative path. */
    const char *root = environment_text("XDG_CACHE_HOME");
    if (root && root[0] == '/')
        return text_format("%s/accc/opencl", root);
    const char *home = environment_text("HOME");
    return home ? text_format("%s/.cache/accc/opencl", home) : NULL;
}

/* ---- Permissions. This process runs the binaries, so no other user may be able to write them ---- */

static bool is_private(const struct stat *status)
{
    return status->st_uid == geteuid() && !(status->st_mode & (S_IWGRP | S_IWOTH));
}

/* Opens the folder, or returns -1 if it is missing or another user can write to it. Entries are read through this
 * descriptor, so the folder cannot be replaced after the check. */
static int open_private_folder(const char *folder)
{
    static atomic_flag has_warned = ATOMIC_FLAG_INIT;
    struct stat status;
    int directory = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (directory < 0 || (fstat(directory, &status) == 0 && is_private(&status)))
        return directory;
    if (!atomic_flag_test_and_set(&has_warned))
        error_warn("the cache '%s' is not used, because another user owns it or can write to it\n"
                   "  note: run 'chmod go-w' on it, or set ACC_OPENCL_CACHE to another folder or to 'off'",
                   folder);
    close(directory);
    return -1;
}

/* ---- Loading ---- */

static bool read_key(FILE *file, const char *key, size_t bytes)
{
    char *stored = memory_allocate(bytes + 1, 1);
    bool matches = fread(stored, 1, bytes, file) == bytes && memcmp(stored, key, bytes) == 0;
    free(stored);
    return matches;
}

static unsigned char *read_entry(FILE *file, const char *key, size_t *bytes)
{
    struct stat status;
    struct header header;
    if (fstat(fileno(file), &status) != 0 || !S_ISREG(status.st_mode) || !is_private(&status) ||
        fread(&header, sizeof header, 1, file) != 1)
        return NULL;
    if (header.key_bytes != strlen(key) || !read_key(file, key, header.key_bytes))
        return NULL;
    if (header.binary_bytes == 0 || header.binary_bytes != status.st_size - sizeof header - header.key_bytes)
        return NULL;

    *bytes = header.binary_bytes;
    unsigned char *binary = memory_allocate(*bytes, 1);
    if (fread(binary, 1, *bytes, file) == *bytes && hash(binary, *bytes) == header.checksum)
        return binary;
    free(binary);
    return NULL;
}

/* O_NONBLOCK keeps the open from hanging if the entry is a named pipe. */
static FILE *open_entry(const char *folder, const char *key)
{
    int directory = open_private_folder(folder);
    if (directory < 0)
        return NULL;
    char *name = entry_path(".", key);
    int descriptor = openat(directory, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    free(name);
    close(directory);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "rb");
    if (descriptor >= 0 && !file)
        close(descriptor);
    return file;
}

unsigned char *cache_load(const char *folder, const char *key, size_t *bytes)
{
    FILE *file = open_entry(folder, key);
    if (!file)
        return NULL;
    unsigned char *binary = read_entry(file, key, bytes);
    if (binary)
        futimens(fileno(file), NULL);
    (void)fclose(file);
    return binary;
}

bool cache_has(const char *folder, const char *key)
{
    FILE *file = open_entry(folder, key);
    if (file)
        (void)fclose(file);
    return file;
}

/* ---- Pruning ---- */

struct aged_entry {
    const char *name;
    time_t used;
};

/* This matches temporary files too, so that those left by killed processes are removed in time. */
static int is_entry(const struct dirent *file)
{
    return strstr(file->d_name, SUFFIX) != NULL;
}

static int compare_ages(const void *left, const void *right)
{
    time_t a = ((const struct aged_entry *)left)->used, b = ((const struct aged_entry *)right)->used;
    return (a > b) - (a < b);
}

static void remove_oldest(const char *folder, struct dirent *const *files, int count)
{
    int directory = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (directory < 0)
        return;
    struct aged_entry *entries = memory_allocate(count, sizeof *entries);
    for (int i = 0; i < count; i++) {
        struct stat status;
        entries[i].name = files[i]->d_name;
        entries[i].used = fstatat(directory, entries[i].name, &status, 0) == 0 ? status.st_mtime : 0;
    }
    qsort(entries, count, sizeof *entries, compare_ages);
    for (int i = 0; i < count - ENTRIES_AFTER_PRUNING; i++)
        unlinkat(directory, entries[i].name, 0);
    free(entries);
    close(directory);
}

static void prune(const char *folder)
{
    struct dirent **files;
    int count = scandir(folder, &files, is_entry, NULL);
    if (count < 0)
        return;
    if (count > ENTRY_LIMIT)
        remove_oldest(folder, files, count);
    for (int i = 0; i < count; i++)
        free(files[i]);
    free(files);
}

/* ---- Storing ---- */

static void make_folders(const char *folder)
{
    char *path = text_format("%s/", folder);
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    free(path);
}

static bool write_all(int descriptor, const void *data, size_t bytes)
{
    return write(descriptor, data, bytes) == (ssize_t)bytes;
}

void cache_store(const char *folder, const char *key, const unsigned char *binary, size_t bytes)
{
    make_folders(folder);
    int directory = open_private_folder(folder);
    if (directory < 0)
        return;
    close(directory);
    const struct header header = {strlen(key), bytes, hash(binary, bytes)};
    char *path = entry_path(folder, key);
    char *temporary = text_format("%s.XXXXXX", path);
    int descriptor = mkostemp(temporary, O_CLOEXEC);
    if (descriptor >= 0) {
        bool is_whole = write_all(descriptor, &header, sizeof header) && write_all(descriptor, key, header.key_bytes) &&
                        write_all(descriptor, binary, bytes);
        if (close(descriptor) != 0 || !is_whole || rename(temporary, path) != 0)
            unlink(temporary);
        prune(folder);
    }
    free(temporary);
    free(path);
}
