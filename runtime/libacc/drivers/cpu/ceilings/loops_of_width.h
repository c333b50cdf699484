/* Included by loops.c once for each width of vector, with BYTES and TARGET defined. */
#define NAME(name) JOIN(name, BYTES)

typedef double NAME(doubles) __attribute__((vector_size(BYTES)));
typedef float NAME(floats) __attribute__((vector_size(BYTES)));

TARGET static void NAME(sum)(const NAME(doubles) * data, size_t count, size_t repeats)
{
    NAME(doubles) sums[UNROLLED] = {0};
    for (size_t repeat = 0; repeat < repeats; repeat++, keep_memory())
        for (size_t i = 0; i < count; i += UNROLLED)
            FOR_EACH (k, UNROLLED)
                sums[k] += data[i + k];
    FOR_EACH (k, UNROLLED)
        KEEP(sums[k]);
}

TARGET static void NAME(scale)(NAME(doubles) * data, size_t count, size_t repeats)
{
    double factor = one;
    for (size_t repeat = 0; repeat < repeats; repeat++, keep_memory())
        for (size_t i = 0; i < count; i += UNROLLED)
            FOR_EACH (k, UNROLLED)
                data[i + k] *= factor;
}

TARGET static void NAME(triad)(NAME(doubles) * data, size_t third, size_t repeats)
{
    double factor = one;
    const NAME(doubles) *b = data + third, *c = b + third;
    for (size_t repeat = 0; repeat < repeats; repeat++, keep_memory())
        for (size_t i = 0; i < third; i += UNROLLED)
            FOR_EACH (k, UNROLLED)
                data[i + k] = b[i + k] + factor * c[i + k];
}

static void NAME(pass)(enum pattern pattern, void *data, size_t bytes, size_t repeats)
{
    if (pattern == PATTERN_SUM)
        NAME(sum)(data, bytes / BYTES, repeats);
    else if (pattern == PATTERN_SCALE)
        NAME(scale)(data, bytes / BYTES, repeats);
    else
        NAME(triad)(data, bytes / BYTES / 3, repeats);
}

TARGET static void NAME(double_chains)(size_t repeats)
{
    double half = one / 2;
    NAME(doubles) chains[LOOP_CHAINS];
    FOR_EACH (k, LOOP_CHAINS)
        chains[k] = (NAME(doubles)){one} + k;
    for (size_t repeat = 0; repeat < repeats; repeat++)
        FOR_EACH (k, LOOP_CHAINS)
            chains[k] = chains[k] * half + half;
    FOR_EACH (k, LOOP_CHAINS)
        KEEP(chains[k]);
}

TARGET static void NAME(single_chains)(size_t repeats)
{
    float half = (float)one / 2;
    NAME(floats) chains[LOOP_CHAINS];
    FOR_EACH (k, LOOP_CHAINS)
        chains[k] = (NAME(floats)){(float)one} + (float)k;
    for (size_t repeat = 0; repeat < repeats; repeat++)
        FOR_EACH (k, LOOP_CHAINS)
            chains[k] = chains[k] * half + half;
    FOR_EACH (k, LOOP_CHAINS)
        KEEP(chains[k]);
}

static const struct loops NAME(loops) = {BYTES, NAME(pass), NAME(double_chains), NAME(single_chains)};

#undef NAME
#undef BYTES
#undef TARGET
