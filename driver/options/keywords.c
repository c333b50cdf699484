/* Most of nvc's words tune its CUDA back end, or ask for reports on passes that the host compiler runs here. Those have
 * no effect, but they are listed so that a misspelling is caught. */
#include "driver/options/keywords.h"

#include "accc_abi.h"
#include "driver/report.h"
#include "driver/strings.h"
#include "lowering/options.h"
#include "support/spelling.h"

#include <ctype.h>

struct keyword_group {
    const char *words; /* separated by spaces; a final # stands for a number, as in cc80 or cuda10.1 */
    unsigned meaning;
    const char *remedy; /* if not null, the words are refused */
};

/* What a target keyword may mean, besides ACCC_TARGET_ bits. */
enum {
    TARGET_BITS = ACCC_TARGET_HOST | ACCC_TARGET_MULTICORE | ACCC_TARGET_OPENCL,
    WORD_NOT_MANAGED = 1 << 8,
    WORD_STRICT = 1 << 9,
    WORD_AUTOPAR = 1 << 10,
    WORD_NO_AUTOPAR = 1 << 11,
    WORD_NO_FMA = 1 << 12,
    WORD_KEEP = 1 << 13,
    WORD_CHECK = 1 << 14,
    WORD_NARROW = 1 << 15,
    WORD_LITERAL = 1 << 16,
    WORD_FMA = 1 << 17,
};

static const struct keyword_group target_words[] = {
    {"opencl gpu tesla nvidia radeon", ACCC_TARGET_OPENCL},
    {"multicore", ACCC_TARGET_MULTICORE},
    {"host", ACCC_TARGET_HOST},
    {"separate", ACCC_TARGET_SEPARATE},
    {"managed unified", ACCC_TARGET_MANAGED},
    {"nomanaged nounified", WORD_NOT_MANAGED},
    {"strict verystrict", WORD_STRICT},
    {"autopar", WORD_AUTOPAR},
    {"noautopar", WORD_NO_AUTOPAR},
    {"fma", WORD_FMA},
    {"nofma", WORD_NO_FMA},
    {"narrow_long_double", WORD_NARROW},
    {"literal", WORD_LITERAL},
    {"check autocompare", WORD_CHECK},
    {"keep keepgpu keepptx keepbin", WORD_KEEP},
    /* A program that was built with one of these may depend on it. */
    {"zeroinit", 0, "write create(zero: ...) or copyout(zero: ...) for the data that must start as zeros"},
    {"sync", 0, "remove it, and add a 'wait' directive wherever the host uses the results of an async construct"},
    {"# cc# sm_# cuda# O# ccall ccall-major ccnative ccnone fermi fermi+ kepler kepler+ maxwell maxwell+ pascal "
     "volta tesla+ capeverde hawaii spectre tahiti autocollapse noautocollapse beta buffercount cache "
     "debug nodebug deepcopy defdefnone defdefpresent fastmath flushz noflushz implicitsections "
     "noimplicitsections intercept nointercept interceptdeallocations nointerceptdeallocations L1 L2 noL1 legacy "
     "lineinfo nolineinfo llc llvm nollvm loadcache lto nolto managedalloc nomanagedalloc math_uniform maxregcount "
     "mem nonvvm nvlamath nvvm pin pinned pinnedalloc nopinnedalloc ptxinfo rdc nordc redundant required norequired "
     "routineseq noroutineseq safecache stacklimit nostacklimit time tripcount unroll nounroll wait nowait",
     0},
    {0},
};

static const struct keyword_group feedback_words[] = {
    {"accel acc", FEEDBACK_ACCEL},
    {"intensity", FEEDBACK_INTENSITY},
    {"split", FEEDBACK_SPLIT},
    {"all", FEEDBACK_ACCEL | FEEDBACK_INTENSITY | FEEDBACK_SPLIT},
    {"json", FEEDBACK_JSON},
    {"ccff ftn inline ipa loop lre mp opt par pfo stat stdpar time unified vect", 0},
    {0},
};

/* The bits are those of x86's control words. */
static const struct keyword_group trap_words[] = {
    {"inv", 1},      {"denorm", 2},     {"divz", 4},       {"ovf", 8}, {"unf", 16},
    {"inexact", 32}, {"fp", 1 | 4 | 8}, {"align none", 0}, {0},
};

static const struct {
    const char *vendor, *host;
} processors[] = {
    {"native", "native"},
    {"host", "native"},
    {"px", "x86-64"},
    {"x64", "x86-64"},
    {"x86", "x86-64"},
    {"amd64", "x86-64"},
    {"p7", "x86-64"},
    {"k8", "k8"},
    {"x86-64-v2", "x86-64-v2"},
    {"x86-64-v3", "x86-64-v3"},
    {"x86-64-v4", "x86-64-v4"},
    {"core2", "core2"},
    {"penryn", "core2"},
    {"nehalem", "nehalem"},
    {"sandybridge", "sandybridge"},
    {"ivybridge", "ivybridge"},
    {"haswell", "haswell"},
    {"broadwell", "broadwell"},
    {"skylake", "skylake-avx512"},
    {"cannonlake", "cannonlake"},
    {"cooperlake", "cooperlake"},
    {"cascadelake", "cascadelake"},
    {"icelake", "icelake-server"},
    {"rocketlake", "rocketlake"},
    {"alderlake", "alderlake"},
    {"sapphirerapids", "sapphirerapids"},
    {"emeraldrapids", "sapphirerapids"},
    {"graniterapids", "graniterapids"},
    {"knl", "knl"},
    {"barcelona", "barcelona"},
    {"shanghai", "amdfam10"},
    {"istanbul", "amdfam10"},
    {"bulldozer", "bdver1"},
    {"piledriver", "bdver2"},
    {"zen", "znver1"},
    {"zen2", "znver2"},
    {"zen3", "znver3"},
    {"zen4", "znver4"},
    {"zen5", "znver5"},
};

static bool matches(const char *pattern, const char *word)
{
    size_t fixed = strcspn(pattern, "#");
    if (!pattern[fixed])
        return !strcmp(pattern, word);
    return !strncmp(pattern, word, fixed) && isdigit((unsigned char)word[fixed]);
}

static bool report_unknown(const char *option, const char *word, string_list known)
{
    const char *nearest = spelling_nearest(word, known);
    int option_length = (int)strcspn(option, "=");
    if (nearest)
        return report_error("unknown word '%s' after '%.*s='; did you mean '%s'?", word, option_length, option,
                            nearest);
    return report_error("unknown word '%s' after '%.*s='", word, option_length, option);
}

static bool look_up(struct arena *arena, const struct keyword_group *groups, const char *option, const char *word,
                    unsigned *meanings)
{
    string_list known = {0};
    for (const struct keyword_group *group = groups; group->words; group++) {
        string_list patterns = words_split(arena, group->words, " ");
        FOR_EACH (pattern, patterns) {
            if (matches(pattern, word)) {
                *meanings |= group->meaning;
                return !group->remedy || report_error("accc does not support '%s' after '%.*s='; %s", word,
                                                      (int)strcspn(option, "="), option, group->remedy);
            }
            if (!strchr(pattern, '#'))
                LIST_PUSH(arena, known, pattern);
        }
    }
    return report_unknown(option, word, known);
}

static bool read_list(struct arena *arena, const struct keyword_group *groups, const char *option, const char *list,
                      unsigned *meanings)
{
    bool valid = true;
    FOR_EACH_OF (item, words_split(arena, list, ",")) {
        FOR_EACH_OF (word, words_split(arena, item, ":=")) {
            valid &= look_up(arena, groups, option, word, meanings);
            /* The `host` of -gpu=tripcount:host is not a target, nor is its `check` that of -acc=check. */
            if (!strcmp(word, "tripcount"))
                break;
        }
    }
    return valid;
}

bool keywords_read_targets(struct arena *arena, const char *option, const char *list, struct target_choice *choice)
{
    unsigned meanings = 0;
    bool valid = read_list(arena, target_words, option, list, &meanings);
    /* Without `multicore`, `separate` is NVIDIA's -gpu=mem:separate. */
    if ((meanings & ACCC_TARGET_SEPARATE) && !(meanings & ACCC_TARGET_MULTICORE))
        meanings = (meanings & ~ACCC_TARGET_SEPARATE) | WORD_NOT_MANAGED;

    if (meanings & TARGET_BITS)
        choice->named = meanings & (TARGET_BITS | ACCC_TARGET_SEPARATE);
    if (meanings & (ACCC_TARGET_MANAGED | WORD_NOT_MANAGED))
        choice->managed = meanings & ACCC_TARGET_MANAGED;
    if (meanings & (WORD_AUTOPAR | WORD_NO_AUTOPAR))
        choice->no_autopar = meanings & WORD_NO_AUTOPAR;
    if (meanings & (WORD_FMA | WORD_NO_FMA))
        choice->no_fused_multiply_add = meanings & WORD_NO_FMA;
    choice->strict |= (meanings & WORD_STRICT) != 0;
    choice->check |= (meanings & WORD_CHECK) != 0;
    choice->narrows_long_double |= (meanings & WORD_NARROW) != 0;
    choice->obeys_tuning |= (meanings & WORD_LITERAL) != 0;
    choice->keep |= (meanings & WORD_KEEP) != 0;
    return valid;
}

unsigned target_choice_bits(const struct target_choice *choice)
{
    unsigned bits = choice->named ? choice->named : ACCC_TARGET_OPENCL | ACCC_TARGET_MULTICORE;
    /* Mistakes with data show only where the device has its own copy. With managed memory it shares the heap, as a GPU
     * does. */
    if (choice->check && (bits & ACCC_TARGET_MULTICORE) && !(bits & ACCC_TARGET_SEPARATE))
        bits |= ACCC_TARGET_SEPARATE | ACCC_TARGET_LENIENT | (choice->managed ? ACCC_TARGET_SHARES_HEAP : 0);
    return choice->managed && (bits & ACCC_TARGET_OPENCL) ? bits | ACCC_TARGET_MANAGED : bits;
}

bool keywords_read_feedback(struct arena *arena, const char *list, unsigned *feedback)
{
    return read_list(arena, feedback_words, "-Minfo", *list ? list : "accel", feedback);
}

bool keywords_read_traps(struct arena *arena, const char *list, unsigned *traps)
{
    if (!strcmp(list, "none"))
        *traps = 0;
    return read_list(arena, trap_words, "-Ktrap", list, traps);
}

const char *keywords_read_processor(struct arena *arena, const char *name)
{
    /* PGI builds a copy of the code for each processor in the list, and accc only for the first. The suffix "-64" asks
     * for 64-bit code, which is the default. */
    char *first = arena_substring(arena, name, strcspn(name, ","));
    char *width = strrchr(first, '-');
    if (width && !strcmp(width, "-64"))
        *width = '\0';

    string_list known = {0};
    for (size_t i = 0; i < COUNT_OF(processors); i++) {
        if (!strcmp(first, processors[i].vendor) || !strcmp(first, processors[i].host))
            return arena_format(arena, "-march=%s", processors[i].host);
        LIST_PUSH(arena, known, processors[i].vendor);
    }
    report_unknown("-tp", first, known);
    return NULL;
}
