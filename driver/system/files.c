/* Reads and writes whole files. It uses descriptors and not stdio, so that a full disk is noticed at the write that
 * fails. */
#include "driver/system/files.h"

#include "driver/report.h"
#include "driver/system/cleanup.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* A limit on reading, because a file such as /dev/zero has no end. */
enum { LARGEST_FILE = 512 << 20 };

bool file_read_descriptor(int descriptor, struct text *contents)
{
    char block[1 << 16];
    ssize_t count;
    while ((count = read(descriptor, block, sizeof block)) > 0) {
        if (contents->length + (size_t)count >= LARGEST_FILE) {
            errno = EFBIG;
            return false;
        }
        text_append(contents, block, (size_t)count);
    }
    return count == 0;
}

bool file_read(const char *path, struct text *contents)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    bool complete = file_read_descriptor(descriptor, contents);
    close(descriptor);
    return complete;
}

struct file_view file_map(const char *path)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return (struct file_view){0};
    struct stat status;
    void *bytes =
        fstat(descriptor, &status) ? MAP_FAILED : mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    close(descriptor);
    return bytes == MAP_FAILED ? (struct file_view){0} : (struct file_view){bytes, status.st_size};
}

void file_unmap(struct file_view view)
{
    if (view.length)
        munmap((void *)view.bytes, view.length);
}

bool file_write_descriptor(int descriptor, const char *bytes, size_t length)
{
    while (length) {
        ssize_t count = write(descriptor, bytes, length);
        if (count < 0)
            return false;
        bytes += count;
        length -= (size_t)count;
    }
    return true;
}

static bool create_and_write(const char *path, const char *bytes, size_t length)
{
    int descriptor = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (descriptor < 0)
        return false;
    bool complete = file_write_descriptor(descriptor, bytes, length);
    return close(descriptor) == 0 && complete;
}

bool file_write(const char *path, const char *bytes, size_t length)
{
    if (!strcmp(path, "-"))
        return file_write_descriptor(STDOUT_FILENO, bytes, length) ||
               report_error("cannot write to standard output: %s", strerror(errno));
    cleanup_begin_output(path);
    bool complete =
        create_and_write(path, bytes, length) || report_error("cannot write '%s': %s", path, strerror(errno));
    cleanup_end_output(complete);
    return complete;
}

void file_hold_standard_descriptors(void)
{
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0)
            (void)open("/dev/null", descriptor == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

/* After a failed write, stdio drops the bytes and a later flush may succeed. So the stream's error flag is checked
 * too, though errno then no longer gives the reason. */
bool file_flush_standard_output(void)
{
    const char *reason = fflush(stdout) ? strerror(errno) : ferror(stdout) ? "an earlier write failed" : NULL;
    clearerr(stdout);
    return !reason || report_error("cannot write to standard output: %s", reason);
}

bool file_is_regular(const char *path)
{
    struct stat status;
    return !stat(path, &status) && S_ISREG(status.st_mode);
}

bool file_is_pipe(const char *path)
{
    struct stat status;
    return !stat(path, &status) && S_ISFIFO(status.st_mode);
}

bool file_is_same(const char *first, const char *second)
{
    struct stat one, other;
    return !stat(first, &one) && !stat(second, &other) && one.st_dev == other.st_dev && one.st_ino == other.st_ino;
}
