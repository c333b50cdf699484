// Shots as SEG-Y. A shot is a run of traces with the same field record number and source position.
#include "../memory.h"
#include "../message.h"
#include "../sgy.h"
#include "segy_traces.h"

#include <math.h>
#include <stdlib.h>

// Trace identification codes for dead and dummy traces, time breaks and the like.
enum { FIRST_UNUSED_KIND = 2, LAST_UNUSED_KIND = 10 };

struct sgy_shots {
    struct traces traces;
    int count;
    float *samples; // room for one trace
    // For reading: the numbers of the traces that hold data, and where in that list each shot starts and the last ends.
    int *live, *starts;
    double latest_start; // in seconds
};

static struct sgy_shots *wrap(struct traces traces)
{
    struct sgy_shots *shots = memory_allocate(1, sizeof *shots, "the shots");
    *shots = (struct sgy_shots){.traces = traces};
    shots->samples = memory_allocate(traces.sample_count, sizeof *shots->samples, "a trace");
    return shots;
}

static bool is_live(const struct trace_header *header)
{
    int kind = traces_field(header, SEGY_TR_TRACE_ID);
    return kind < FIRST_UNUSED_KIND || kind > LAST_UNUSED_KIND;
}

static struct position source_of(const struct traces *traces, const struct trace_header *header)
{
    return (struct position){traces_length(traces, header, SEGY_TR_SOURCE_X, SEGY_TR_SOURCE_GROUP_SCALAR),
                             traces_length(traces, header, SEGY_TR_SOURCE_DEPTH, SEGY_TR_ELEV_SCALAR)};
}

static struct position receiver_of(const struct traces *traces, const struct trace_header *header)
{
    return (struct position){traces_length(traces, header, SEGY_TR_GROUP_X, SEGY_TR_SOURCE_GROUP_SCALAR),
                             0 - traces_length(traces, header, SEGY_TR_RECV_GROUP_ELEV, SEGY_TR_ELEV_SCALAR)};
}

static double start_time_of(const struct trace_header *header)
{
    return (int16_t)traces_field(header, SEGY_TR_DELAY_REC_TIME) / 1e3;
}

static bool is_same_shot(const struct traces *traces, const struct trace_header *a, const struct trace_header *b)
{
    return traces_field(a, SEGY_TR_FIELD_RECORD) == traces_field(b, SEGY_TR_FIELD_RECORD) &&
           source_of(traces, a).x == source_of(traces, b).x;
}

// A file that is cut between two traces shows only in this: every shot but the last is as long as the header says.
static void check_last_shot(const struct sgy_shots *shots)
{
    const struct traces *traces = &shots->traces;
    for (int shot = 0; shot < shots->count; shot++)
        if (shots->live[shots->starts[shot]] / traces->per_ensemble != shot ||
            shots->live[shots->starts[shot + 1] - 1] / traces->per_ensemble != shot)
            return;
    if (traces->count % traces->per_ensemble)
        message_fail("%s is truncated: its last shot has %d of %d traces", traces->path,
                     traces->count % traces->per_ensemble, traces->per_ensemble);
}

struct sgy_shots *sgy_open_shots(const char *path)
{
    struct sgy_shots *shots = wrap(traces_open(path));
    const struct traces *traces = &shots->traces;
    if (traces->interval == 0)
        message_fail("%s: the headers give no sample interval", path);
    shots->live = memory_allocate(traces->count, sizeof *shots->live, "the list of traces");
    shots->starts = memory_allocate(traces->count + 1UL, sizeof *shots->starts, "the list of shots");

    int live_count = 0;
    bool has_positions = false;
    struct trace_header first = {{0}};
    for (int trace = 0; trace < traces->count; trace++) {
        struct trace_header header = traces_read_header(traces, trace);
        if (!is_live(&header))
            continue;
        if (live_count == 0 || !is_same_shot(traces, &first, &header)) {
            if (live_count == 0 || start_time_of(&header) > shots->latest_start)
                shots->latest_start = start_time_of(&header);
            shots->starts[shots->count++] = live_count;
            first = header;
        }
        if (start_time_of(&header) != start_time_of(&first))
            message_fail("%s is inconsistent: trace %d starts at %g s, and its shot at %g s", path, trace + 1,
                         start_time_of(&header), start_time_of(&first));
        has_positions |= source_of(traces, &header).x != receiver_of(traces, &header).x;
        shots->live[live_count++] = trace;
    }
    shots->starts[shots->count] = live_count;
    if (!has_positions)
        message_fail("%s holds no shots: no live trace has its source and receiver at different x coordinates", path);
    if (traces->per_ensemble)
        check_last_shot(shots);
    return shots;
}

int sgy_shot_count(const struct sgy_shots *shots)
{
    return shots->count;
}

double sgy_end_time(const struct sgy_shots *shots)
{
    return shots->latest_start + (shots->traces.sample_count - 1) * (shots->traces.interval / 1e6);
}

struct gather sgy_read_shot(struct sgy_shots *shots, int shot)
{
    const struct traces *traces = &shots->traces;
    const int *numbers = &shots->live[shots->starts[shot]];
    struct trace_header header = traces_read_header(traces, numbers[0]);
    struct time_axis time = {start_time_of(&header), traces->interval / 1e6, traces->sample_count};
    struct gather gather = gather_create(shots->starts[shot + 1] - shots->starts[shot], time);
    gather.source = source_of(traces, &header);
    for (int receiver = 0; receiver < gather.receiver_count; receiver++) {
        header = traces_read_header(traces, numbers[receiver]);
        gather.receivers[receiver] = receiver_of(traces, &header);
        traces_read_samples(traces, numbers[receiver], shots->samples);
        for (int sample = 0; sample < time.count; sample++)
            gather.samples[(size_t)sample * gather.receiver_count + receiver] = shots->samples[sample];
    }
    return gather;
}

struct sgy_shots *sgy_create_shots(const char *path, int receiver_count, struct time_axis time)
{
    return wrap(traces_create(path, "MODELLED SHOTS. THE WAVELET PEAKS AT TIME 0", time.count,
                              (int)lround(time.interval * 1e6), receiver_count));
}

void sgy_append_shot(struct sgy_shots *shots, const struct gather *gather)
{
    struct traces *traces = &shots->traces;
    shots->count++;
    for (int receiver = 0; receiver < gather->receiver_count; receiver++) {
        struct position at = gather->receivers[receiver];
        struct trace_header header = {{0}};
        segy_set_field(header.bytes, SEGY_TR_FIELD_RECORD, shots->count);
        segy_set_field(header.bytes, SEGY_TR_NUMBER_ORIG_FIELD, receiver + 1);
        segy_set_field(header.bytes, SEGY_TR_OFFSET, (int32_t)lround(at.x - gather->source.x));
        traces_set_length(traces, &header, SEGY_TR_SOURCE_X, gather->source.x);
        traces_set_length(traces, &header, SEGY_TR_SOURCE_DEPTH, gather->source.z);
        traces_set_length(traces, &header, SEGY_TR_GROUP_X, at.x);
        traces_set_length(traces, &header, SEGY_TR_RECV_GROUP_ELEV, -at.z);
        for (int sample = 0; sample < gather->time.count; sample++)
            shots->samples[sample] = gather->samples[(size_t)sample * gather->receiver_count + receiver];
        traces_append(traces, &header, shots->samples);
    }
}

void sgy_close_shots(struct sgy_shots *shots)
{
    traces_close(&shots->traces);
    free(shots->samples);
    free(shots->live);
    free(shots->starts);
    free(shots);
}
