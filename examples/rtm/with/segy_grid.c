// Models and images as SEG-Y: a trace for each column, with depth in place of time.
#include "../memory.h"
#include "../message.h"
#include "../sgy.h"
#include "segy_traces.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Cells flatter than this mean that the sample interval is not in thousandths.
enum { MAX_ASPECT = 100 };

static double trace_x(const struct traces *traces, int trace, int field)
{
    struct trace_header header = traces_read_header(traces, trace);
    return traces_length(traces, &header, field, SEGY_TR_SOURCE_GROUP_SCALAR);
}

// Programs differ in which field they give a column's position in.
static int find_x_field(const struct traces *traces)
{
    static const int fields[] = {SEGY_TR_CDP_X, SEGY_TR_GROUP_X, SEGY_TR_SOURCE_X};
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++)
        if (trace_x(traces, 0, fields[i]) != trace_x(traces, traces->count - 1, fields[i]))
            return fields[i];
    return fields[0];
}

static double find_dx(const struct traces *traces, int field)
{
    double first = trace_x(traces, 0, field);
    double dx = (trace_x(traces, traces->count - 1, field) - first) / (traces->count - 1);
    if (dx <= 0)
        message_fail("%s: the traces have no x coordinates that increase; give their spacing with --dx", traces->path);
    for (int trace = 0; trace < traces->count; trace++)
        if (fabs(trace_x(traces, trace, field) - (first + trace * dx)) > dx / 4)
            message_fail("%s is inconsistent: trace %d is at x = %.10g m, and even spacing puts it at %.10g m",
                         traces->path, trace + 1, trace_x(traces, trace, field), first + trace * dx);
    return dx;
}

static double find_dz(const struct traces *traces, double dx)
{
    double dz = traces->interval / 1000.0 * traces->unit;
    if (dz * MAX_ASPECT < dx)
        message_fail("%s: a sample interval of %d means cells %g m high; give their true height with --dz",
                     traces->path, traces->interval, dz);
    return dz;
}

struct grid sgy_read_model(const char *path, double dx, double dz)
{
    struct traces traces = traces_open(path);
    if (traces.count < 2 || traces.sample_count < 2)
        message_fail("%s: a model needs at least 2 traces of 2 samples, not %d of %d", path, traces.count,
                     traces.sample_count);
    int x_field = find_x_field(&traces);
    dx = dx > 0 ? dx : find_dx(&traces, x_field);
    dz = dz > 0 ? dz : find_dz(&traces, dx);

    struct grid model = grid_create(traces.count, traces.sample_count, dx, dz);
    model.x_origin = trace_x(&traces, 0, x_field);
    for (int x = 0; x < model.nx; x++)
        traces_read_samples(&traces, x, &model.values[(size_t)x * model.nz]);
    for (size_t i = 0; i < grid_size(&model); i++)
        model.values[i] *= (float)traces.unit;
    traces_close(&traces);
    return model;
}

void sgy_check_shape(const char *path, const struct grid *grid)
{
    traces_check_sample_count(path, grid->nz);
    if (lround(grid->dz * 1000) > TRACES_MAX_INTERVAL)
        message_fail("%s: SEG-Y's sample interval holds at most %g m, not %g", path, TRACES_MAX_INTERVAL / 1000.0,
                     grid->dz);
}

void sgy_write_grid(const char *path, const struct grid *grid, const char *title)
{
    struct traces traces = traces_create(path, title, grid->nz, (int)lround(grid->dz * 1000), 1);
    float *samples = memory_allocate(grid->nz, sizeof *samples, "a trace");
    for (int x = 0; x < grid->nx; x++) {
        struct trace_header header = {{0}};
        segy_set_field(header.bytes, SEGY_TR_ENSEMBLE, x + 1);
        segy_set_field(header.bytes, SEGY_TR_INLINE, 1);
        segy_set_field(header.bytes, SEGY_TR_CROSSLINE, x + 1);
        traces_set_length(&traces, &header, SEGY_TR_CDP_X, grid->x_origin + x * grid->dx);
        memcpy(samples, &grid->values[(size_t)x * grid->nz], grid->nz * sizeof *samples);
        traces_append(&traces, &header, samples);
    }
    free(samples);
    traces_close(&traces);
}
