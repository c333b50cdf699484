/* Fuzzes the meaning of directives, through libclang and the passes to both targets' code. Each line of the input is
 * what follows `#pragma acc` at one place in a fixed program, so the C around the directives stays valid. */
#include "accc_abi.h"
#include "support/original.h"
#include "support/text.h"
#include "targets/translate.h"
#include "test/fuzz/target.h"

#include <assert.h>

/* Line n of the input goes after piece n. */
/* NOLINTBEGIN(bugprone-suspicious-missing-comma): a piece may have several lines. */
static const char *const pieces[] = {
    "typedef struct { int n; float *p, v[4]; struct { int k : 3; } in; } record;\n"
    "enum { N = 8 }; double g[N][N]; extern int e[]; record r; static const int c = 2; double sqrt(double);\n",
    "float h(float *p, int n) {\n float s = 0;\n",
    " for (int i = 0; i < n; i++) s += p[i];\n return s;\n}\n"
    "void f(int n, int m, float *restrict a, double **b, record *q, void *d, int w[n][m]) {\n"
    " int i, j = 0, t[4] = {0}; double s = 0; _Complex float z = 0; _Bool y = 0;\n",
    " {\n",
    " for (i = 0; i < n; i++)\n",
    "  for (int k = m; k > 0; k -= 2)\n",
    "   for (long l = 0; l < N; l++) {\n",
    "    t[k % 4] += w[i][k];\n",
    "    j = t[0]++;\n s += sqrt(b[i][k]) * g[l][c] + h(a, n); a[i] = q->p[l] + r.v[1];\n }\n",
    " }\n}\n",
};
/* NOLINTEND(bugprone-suspicious-missing-comma) */

const char *original_text(struct arena *arena, const char *path, size_t *length)
{
    (void)arena, (void)path;
    *length = 0;
    return "";
}

static struct text program_with(struct arena *arena, const char *lines)
{
    struct text program = {.arena = arena};
    for (size_t i = 0; i < COUNT_OF(pieces); i++) {
        text_add(&program, pieces[i]);
        int length = (int)strcspn(lines, "\r\n");
        if (length)
            text_format(&program, "#pragma acc %.*s\n", length, lines);
        lines += length + (lines[length] != '\0');
    }
    return program;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena *arena = arena_create();
    struct text program = program_with(arena, arena_substring(arena, (const char *)data, size));
    struct compile_options options = {.frontend.strict = size % 8 == 0,
                                      .targets = ACCC_TARGET_MULTICORE | ACCC_TARGET_OPENCL,
                                      .feedback = FEEDBACK_ACCEL,
                                      .find_parallelism = true,
                                      .optimize = true,
                                      .processor = PROCESSOR_AVX2,
                                      .host_version = 12};
    struct translation result = {0};
    if (translate(arena, text_string(&program), program.length, &options, &result))
        assert(!strstr(result.host_code, "\n#pragma acc "));
    arena_destroy(arena);
    return 0;
}
