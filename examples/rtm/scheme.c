// Stencil weights, the limits on the steps in time and space, and the wavelet.
#include "scheme.h"

#include "message.h"

#include <math.h>

enum { MAX_STEPS = 10000000 };

// Fewer steps than this to a period of the peak frequency make waves arrive visibly early.
enum { STEPS_PER_PERIOD = 40 };

// The wavelet is under 1e-8 of its peak this many periods before it.
static const double lead_periods = 1.5;

// Taylor's weights have a closed form: 2 (-1)^(k+1) r!^2 / (k^2 (r-k)! (r+k)!) for radius r.
static double outer_weight(int radius, int k)
{
    double weight = -2.0 / (k * k);
    for (int j = 1; j <= k; j++)
        weight *= -(double)(radius - j + 1) / (radius + j);
    return weight;
}

void scheme_weights(int radius, double spacing, float *weights)
{
    double centre = 0;
    for (int k = 1; k <= radius; k++) {
        weights[k] = (float)(outer_weight(radius, k) / (spacing * spacing));
        centre -= 2.0 * weights[k];
    }
    weights[0] = (float)centre;
}

// The wavenumber that the stencil sees in a wave of this one. Both are in radians a cell.
static double apparent_wavenumber(int radius, double wavenumber)
{
    double square = 0;
    for (int k = 1; k <= radius; k++)
        square += 2 * outer_weight(radius, k) * (1 - cos(k * wavenumber));
    return sqrt(square);
}

// Von Neumann's condition, for the shortest wave that the grid holds.
double scheme_stability_limit(int radius, const struct grid *model)
{
    return 2 / (grid_maximum(model) * apparent_wavenumber(radius, M_PI) * hypot(1 / model->dx, 1 / model->dz));
}

// Warns if waves of twice the peak frequency travel more than 2% too slowly.
static void check_dispersion(const struct scheme *scheme, const struct grid *model)
{
    double cells = grid_minimum(model) / (2 * scheme->frequency) / fmax(model->dx, model->dz);
    double wavenumber = 2 * M_PI / cells;
    if (cells < 2 || apparent_wavenumber(scheme->radius, wavenumber) < 0.98 * wavenumber)
        message_warn("a wave of %g Hz spans only %.1f cells, so order %d will smear it; lower --frequency, raise "
                     "--order or use a finer grid",
                     2 * scheme->frequency, cells, 2 * scheme->radius);
}

static double round_down_to_three_digits(double value)
{
    double unit = pow(10, floor(log10(value)) - 2);
    return floor(value / unit) * unit;
}

struct scheme scheme_choose(const struct options *options, const struct grid *model, double duration)
{
    struct scheme scheme = {.radius = options->order / 2, .border = options->border, .frequency = options->frequency};
    double limit = scheme_stability_limit(scheme.radius, model);
    double dt = options->dt;
    if (dt >= limit)
        message_fail("a time step of %g s is unstable: order %d at %g m/s on cells of %g x %g m needs at most %g s; "
                     "lower --dt, or leave it out",
                     dt, options->order, grid_maximum(model), model->dx, model->dz, round_down_to_three_digits(limit));
    if (dt == 0)
        dt = round_down_to_three_digits(fmin(0.9 * limit, 1 / (STEPS_PER_PERIOD * scheme.frequency)));

    double lead_steps = ceil(lead_periods / scheme.frequency / dt);
    double steps = lead_steps + ceil(duration / dt) + 1;
    if (steps > MAX_STEPS)
        message_fail("%g s in steps of %g s is more than %d steps; check --duration, --dt and the cell size",
                     steps * dt, dt, MAX_STEPS);
    scheme.time = (struct time_axis){.start = -lead_steps * dt, .interval = dt, .count = (int)steps};

    check_dispersion(&scheme, model);
    message_note("%d x %d cells of %g x %g m, %g to %g m/s; order %d; %d steps of %g s", model->nx, model->nz,
                 model->dx, model->dz, grid_minimum(model), grid_maximum(model), options->order, scheme.time.count, dt);
    return scheme;
}

double scheme_wavelet(const struct scheme *scheme, double time)
{
    double square = pow(M_PI * scheme->frequency * time, 2);
    return (1 - 2 * square) * exp(-square);
}

double scheme_highest_frequency(const struct scheme *scheme)
{
    return 3 * scheme->frequency;
}
