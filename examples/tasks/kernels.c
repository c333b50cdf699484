/* Plain OpenACC: nothing here knows of two devices. The first two move more than they compute. */
#include "kernels.h"

#include <math.h>

/* NOLINTBEGIN(misc-unused-parameters): the linter does not read directives */

static void scale(int n, const double *restrict in, double *restrict out, int queue)
{
#pragma acc parallel loop copyin(in[0 : n]) copyout(out[0 : n]) async(queue)
    for (int i = 0; i < n; i++)
        out[i] = 2.5 * in[i] + 1;
}

static void blur(int n, const double *restrict in, double *restrict out, int queue)
{
#pragma acc parallel loop copyin(in[0 : n * n]) copy(out[0 : n * n]) async(queue)
    for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < n - 1; j++)
            out[i * n + j] = (in[(i - 1) * n + j] + in[(i + 1) * n + j] + in[i * n + j - 1] + in[i * n + j + 1]) / 4;
}

static void square(int n, const double *restrict in, double *restrict out, int queue)
{
#pragma acc parallel loop copyin(in[0 : n * n]) copyout(out[0 : n * n]) async(queue)
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            double sum = 0;
            for (int k = 0; k < n; k++)
                sum += in[i * n + k] * in[k * n + j];
            out[i * n + j] = sum;
        }
}

static void potential(int n, const double *restrict in, double *restrict out, int queue)
{
#pragma acc parallel loop copyin(in[0 : n]) copyout(out[0 : n]) async(queue)
    for (int i = 0; i < n; i++) {
        double sum = 0;
        for (int j = 0; j < n; j++)
            sum += 1 / sqrt((in[i] - in[j]) * (in[i] - in[j]) + 0.01);
        out[i] = sum;
    }
}

/* Each channel is a recurrence, so there is little for a GPU's threads to share. */
static void filter(int n, const double *restrict in, double *restrict out, int queue)
{
    enum { CHANNELS = 16 };
    int samples = n / CHANNELS;
#pragma acc parallel loop copyin(in[0 : n]) copy(out[0 : n]) async(queue)
    for (int channel = 0; channel < CHANNELS; channel++) {
        double last = 0, before = 0;
        for (int i = channel * samples; i < (channel + 1) * samples; i++) {
            out[i] = 0.2 * in[i] + 1.2 * last - 0.4 * before;
            before = last;
            last = out[i];
        }
    }
}

/* NOLINTEND(misc-unused-parameters) */

const struct kernel kernels[] = {
    {"scale", 1, 1 << 30, scale},         {"blur", 2, 1 << 15, blur},     {"square", 2, 1 << 15, square},
    {"potential", 1, 1 << 30, potential}, {"filter", 1, 1 << 30, filter}, {0},
};
