/* Detects use of the floating-point environment by searching the file's text. The tree would not do, because the
 * functions that call fenv.h need not be among those for which a tree is built. */
#include "lowering/analysis/fenv_use.h"

#include <string.h>

static int count_pairs(const char *text, const char *first, const char *second)
{
    int count = 0;
    for (const char *at = text; (at = strstr(at, first));) {
        at += strlen(first);
        count += !strncmp(at + strspn(at, " \t"), second, strlen(second));
    }
    return count;
}

/* fenv.h's own declaration accounts for one occurrence. */
static bool calls(const char *text, const char *function)
{
    return count_pairs(text, function, "(") > 1;
}

struct fenv_use fenv_use_of(const char *text)
{
    bool has_pragma = count_pairs(text, "FENV_ACCESS", "ON");
    bool reads_flags = calls(text, "fetestexcept") || calls(text, "fegetexceptflag");
    bool sets_modes = calls(text, "feenableexcept") || calls(text, "fesetround") || calls(text, "fesetenv") ||
                      calls(text, "fesetmode");
    return (struct fenv_use){has_pragma || reads_flags || sets_modes, has_pragma && reads_flags};
}
