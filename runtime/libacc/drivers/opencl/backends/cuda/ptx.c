/* Adds launch bounds to each kernel that the device library has marked with ACC_FIT_TWO_GROUPS. These are the PTX
 * directives that __launch_bounds__ produces in CUDA C, and they go between a kernel's parameters and its body. */
#include "runtime/libacc/drivers/opencl/backends/cuda/ptx.h"

#include "runtime/libacc/base/text.h"
#include "runtime/libacc/drivers/opencl/work/convention.h"

#include <stdlib.h>
#include <string.h>

static const char mark[] = "// acc: fit two groups", entry_word[] = ".entry ";

static char *add_launch_bounds(const char *ptx)
{
    struct text text;
    text_open(&text);
    for (const char *entry = strstr(ptx, entry_word), *next; entry; entry = next) {
        next = strstr(entry + 1, entry_word);
        const char *body = strchr(entry, '{');
        if (!body || (next && body > next) ||
            !memmem(body, next ? (size_t)(next - body) : strlen(body), mark, strlen(mark)))
            continue;
        text_add(&text, "%.*s.maxntid %d\n.minnctapersm 2\n", (int)(body - ptx), ptx, MOST_LANES);
        ptx = body;
    }
    text_add(&text, "%s", ptx);
    return text_close(&text);
}

char *ptx_prepare(struct binary binary)
{
    char *ptx = text_format("%.*s", (int)binary.bytes, binary.data ? (const char *)binary.data : "");
    char *ready = strstr(ptx, "%envreg") ? NULL : add_launch_bounds(ptx);
    free(ptx);
    return ready;
}
