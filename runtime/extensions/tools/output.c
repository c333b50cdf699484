/* Opens the tools' files. A process locks its file with flock until it ends, so that others can tell that it is in use.
 * Devices and pipes are not locked or renamed. */
#include "runtime/extensions/tools/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_special(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && !S_ISREG(status.st_mode);
}

static char *with_tag(const char *path, const char *tag, long number)
{
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path, *dot = strrchr(name, '.');
    int stem = (int)(dot && dot != name ? (size_t)(dot - path) : strlen(path));
    struct page result = {0};
    page_add(&result, "%.*s.%s%ld%s", stem, path, tag, number, path + stem);
    return result.bytes;
}

/* Negative on failure, with errno EWOULDBLOCK if another process has the file. */
static int claim(const char *path)
{
    int descriptor = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (descriptor < 0 || is_special(path))
        return descriptor;
    if ((flock(descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) && ftruncate(descriptor, 0) == 0)
        return descriptor;
    int error = errno;
    close(descriptor);
    errno = error;
    return -1;
}

static int claim_own(const char *path)
{
    if (is_special(path))
        return claim(path);
    char *own = with_tag(path, "", getpid());
    int descriptor = claim(own), error = errno;
    free(own);
    errno = error;
    return descriptor;
}

void output_start(struct output *output, const char *variable, const char *path)
{
    struct page absolute = {0};
    char *folder = *path == '/' ? NULL : realpath(".", NULL);
    page_add(&absolute, "%s%s%s", folder ? folder : "", folder ? "/" : "", path);
    free(folder);
    output->variable = tools_copy(variable, strlen(variable) + 1);
    output->path = absolute.bytes;
    if (tools_extension->rank() >= 0 && !is_special(path)) {
        output->path = with_tag(absolute.bytes, "rank", tools_extension->rank());
        page_free(&absolute);
    }
    output->descriptor = claim(output->path);
    if (output->descriptor < 0 && errno == EWOULDBLOCK)
        output->descriptor = claim_own(output->path);
    if (output->descriptor < 0)
        tools_fail(acc_error_system, "cannot write '%s', which %s names: %s", path, variable, strerror(errno));
}

static void fail(struct output *output)
{
    if (!atomic_exchange(&output->has_failed, true))
        (void)fprintf(stderr, "libacc: warning: cannot write '%s', which %s names: %s\n", output->path,
                      output->variable, strerror(errno));
}

void output_forget(struct output *output)
{
    if (output->path && output->descriptor >= 0)
        close(output->descriptor);
    output->descriptor = -1;
}

void output_reopen(struct output *output)
{
    if (output->descriptor < 0 && (output->descriptor = claim_own(output->path)) < 0)
        fail(output);
}

void output_write(struct output *output, struct page *page)
{
    if (!atomic_load(&output->has_failed) && !page_write(page, output->descriptor))
        fail(output);
    page->length = 0;
}
