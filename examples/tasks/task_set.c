/* Reads a task set. */
#define _GNU_SOURCE /* NOLINT: for getline and error_at_line */
#include "task_set.h"

#include <accc.h>
#include <errno.h>
#include <error.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char blanks[] = " \t\r\n", byte_order_mark[] = "\xEF\xBB\xBF";

struct place {
    const char *path;
    unsigned line;
};

static const struct kernel *parse_kernel(struct place at, const char *word)
{
    for (const struct kernel *kernel = kernels; kernel->name; kernel++)
        if (strcmp(word, kernel->name) == 0)
            return kernel;
    error_at_line(EXIT_FAILURE, 0, at.path, at.line, "the kernel is '%s', not scale, blur, square, potential or filter",
                  word);
    return NULL;
}

static int parse_number(struct place at, const char *what, const char *word, int least, int most)
{
    char *end;
    long value = strtol(word, &end, 10);
    if (*end || value < least || value > most)
        error_at_line(EXIT_FAILURE, 0, at.path, at.line, "the %s is '%s', not a whole number from %d to %d", what, word,
                      least, most);
    return (int)value;
}

/* Returns whether the line has a task. */
static int parse_line(struct place at, char *text, struct task *task)
{
    text[strcspn(text, "#")] = '\0';
    const char *name = strtok(text, blanks), *class = strtok(NULL, blanks), *size = strtok(NULL, blanks);
    if (!name)
        return 0;
    if (!class || !size || strtok(NULL, blanks)) {
        error_at_line(EXIT_FAILURE, 0, at.path, at.line, "a line needs a kernel, a class and a size, between blanks");
        return 0;
    }
    task->kernel = parse_kernel(at, name);
    task->tenths = strcmp(class, "auto") == 0 ? ACCC_SPLIT_AUTO : parse_number(at, "class", class, 0, 10);
    task->size = parse_number(at, "size", size, 1, task->kernel->largest);
    return 1;
}

int read_task_set(const char *path, struct task **tasks)
{
    FILE *file = fopen(path, "r");
    if (!file)
        error(EXIT_FAILURE, errno, "%s", path);
    char *text = NULL;
    size_t room = 0;
    int count = 0;
    *tasks = NULL;
    struct place at = {path, 1};
    for (ssize_t length; (length = getline(&text, &room, file)) >= 0; at.line++) {
        if (strlen(text) < (size_t)length)
            error_at_line(EXIT_FAILURE, 0, path, at.line, "this is not plain text; if it is UTF-16, save it as UTF-8");
        struct task *more = reallocarray(*tasks, count + 1, sizeof *more);
        if (!more)
            error(EXIT_FAILURE, errno, "%s", path);
        *tasks = more;
        size_t mark = strlen(byte_order_mark);
        count += parse_line(at, text + (strncmp(text, byte_order_mark, mark) == 0 ? mark : 0), &more[count]);
    }
    if (ferror(file) || count == 0)
        error(EXIT_FAILURE, ferror(file) ? errno : 0, "%s has no tasks", path);
    free(text);
    (void)fclose(file);
    return count;
}
