// The calls to libsegyio, and the checks that a file agrees with its own headers.
#include "segy_traces.h"

#include "../message.h"
#include "../sgy.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { METRES = 1, FEET = 2, REVISION_1 = 0x0100, SEISMIC_TRACE = 1 };
enum { TEXT_COLUMNS = 80, TEXT_LINES = 40 };

// Lengths are written in centimetres.
enum { LENGTH_SCALE = 100 };

void sgy_require(void)
{
}

static int binary_field(const char *header, int field)
{
    int32_t value = 0;
    segy_get_bfield(header, field, &value);
    return value;
}

int traces_field(const struct trace_header *header, int field)
{
    int32_t value = 0;
    segy_get_field(header->bytes, field, &value);
    return value;
}

static int trace_bytes(const struct traces *traces)
{
    return segy_trsize(traces->format, traces->sample_count);
}

static void read_binary_header(struct traces *traces)
{
    char header[SEGY_BINARY_HEADER_SIZE];
    if (segy_binheader(traces->file, header) != SEGY_OK)
        message_fail("%s is truncated or is not SEG-Y: it lacks the 3600 bytes of headers", traces->path);
    traces->format = segy_format(header);
    traces->sample_count = (uint16_t)binary_field(header, SEGY_BIN_SAMPLES);
    traces->interval = (uint16_t)binary_field(header, SEGY_BIN_INTERVAL);
    traces->per_ensemble = (uint16_t)binary_field(header, SEGY_BIN_TRACES);
    traces->unit = binary_field(header, SEGY_BIN_MEASUREMENT_SYSTEM) == FEET ? 0.3048 : 1;
    traces->start = segy_trace0(header);

    if (traces->format != SEGY_IBM_FLOAT_4_BYTE && traces->format != SEGY_IEEE_FLOAT_4_BYTE)
        message_fail("%s has sample format %d; rtm reads big-endian SEG-Y in IBM (1) or IEEE (5) floats", traces->path,
                     traces->format);
    if (traces->sample_count == 0)
        message_fail("%s: the binary header gives no number of samples", traces->path);
    if (traces->start < SEGY_TEXT_HEADER_SIZE + SEGY_BINARY_HEADER_SIZE)
        message_fail("%s: the binary header gives no number of extended text headers", traces->path);
}

struct traces traces_open(const char *path)
{
    struct traces traces = {.path = path, .file = segy_open(path, "rb")};
    if (!traces.file)
        message_fail("cannot read %s: %s", path, strerror(errno));
    read_binary_header(&traces);
    segy_set_format(traces.file, traces.format);
    if (segy_traces(traces.file, &traces.count, traces.start, trace_bytes(&traces)) != SEGY_OK)
        message_fail("%s is truncated or inconsistent: it does not hold a whole number of traces of %d samples", path,
                     traces.sample_count);
    if (traces.count == 0)
        message_fail("%s is truncated: it has no traces", path);
    if (traces.interval == 0) {
        struct trace_header first = traces_read_header(&traces, 0);
        traces.interval = (uint16_t)traces_field(&first, SEGY_TR_SAMPLE_INTER);
    }
    return traces;
}

struct trace_header traces_read_header(const struct traces *traces, int trace)
{
    struct trace_header header;
    if (segy_traceheader(traces->file, trace, header.bytes, traces->start, trace_bytes(traces)) != SEGY_OK)
        message_fail("%s: cannot read the header of trace %d", traces->path, trace + 1);
    int sample_count = (uint16_t)traces_field(&header, SEGY_TR_SAMPLE_COUNT);
    int interval = (uint16_t)traces_field(&header, SEGY_TR_SAMPLE_INTER);
    if (sample_count && sample_count != traces->sample_count)
        message_fail("%s is inconsistent: trace %d has %d samples, and the file's header says %d", traces->path,
                     trace + 1, sample_count, traces->sample_count);
    if (interval && traces->interval && interval != traces->interval)
        message_fail("%s is inconsistent: trace %d has a sample interval of %d, and the file has %d", traces->path,
                     trace + 1, interval, traces->interval);
    return header;
}

void traces_read_samples(const struct traces *traces, int trace, float *samples)
{
    if (segy_readtrace(traces->file, trace, samples, traces->start, trace_bytes(traces)) != SEGY_OK)
        message_fail("%s: cannot read trace %d", traces->path, trace + 1);
    segy_to_native(traces->format, traces->sample_count, samples);
    for (int i = 0; i < traces->sample_count; i++)
        if (!isfinite(samples[i]))
            message_fail("%s: sample %d of trace %d is not a finite number", traces->path, i + 1, trace + 1);
}

double traces_length(const struct traces *traces, const struct trace_header *header, int field, int scalar_field)
{
    int scalar = (int16_t)traces_field(header, scalar_field);
    double length = traces->unit * traces_field(header, field);
    return scalar > 0 ? length * scalar : scalar < 0 ? length / -scalar : length;
}

static void check_written(const struct traces *traces, int status)
{
    if (status != SEGY_OK)
        message_fail("cannot write %s: %s", traces->path, strerror(errno));
}

void traces_check_sample_count(const char *path, int sample_count)
{
    if (sample_count > TRACES_MAX_SHORT)
        message_fail("%s: a SEG-Y trace holds at most %d samples, not %d", path, TRACES_MAX_SHORT, sample_count);
}

static void write_text_header(const struct traces *traces, const char *title)
{
    const char *lines[TEXT_LINES] = {title, "WRITTEN BY RTM", [38] = "SEG Y REV1", "END TEXTUAL HEADER"};
    char text[SEGY_TEXT_HEADER_SIZE + 1];
    for (int line = 0; line < TEXT_LINES; line++)
        snprintf(&text[line * TEXT_COLUMNS], TEXT_COLUMNS + 1, "C%2u %-76.76s", (line + 1U) % 100,
                 lines[line] ? lines[line] : "");
    check_written(traces, segy_write_textheader(traces->file, 0, text));
}

struct traces traces_create(const char *path, const char *title, int sample_count, int interval, int per_ensemble)
{
    traces_check_sample_count(path, sample_count);
    struct traces traces = {
        .path = path,
        .file = segy_open(path, "w+b"),
        .sample_count = sample_count,
        .interval = interval,
        .format = SEGY_IEEE_FLOAT_4_BYTE,
        .start = SEGY_TEXT_HEADER_SIZE + SEGY_BINARY_HEADER_SIZE,
    };
    check_written(&traces, traces.file ? SEGY_OK : SEGY_FOPEN_ERROR);
    write_text_header(&traces, title);

    char header[SEGY_BINARY_HEADER_SIZE] = {0};
    segy_set_bfield(header, SEGY_BIN_TRACES, per_ensemble <= TRACES_MAX_SHORT ? per_ensemble : 0);
    segy_set_bfield(header, SEGY_BIN_INTERVAL, interval);
    segy_set_bfield(header, SEGY_BIN_SAMPLES, sample_count);
    segy_set_bfield(header, SEGY_BIN_FORMAT, traces.format);
    segy_set_bfield(header, SEGY_BIN_MEASUREMENT_SYSTEM, METRES);
    segy_set_bfield(header, SEGY_BIN_SEGY_REVISION, REVISION_1);
    segy_set_bfield(header, SEGY_BIN_TRACE_FLAG, 1);
    check_written(&traces, segy_write_binheader(traces.file, header));
    return traces;
}

void traces_set_length(const struct traces *traces, struct trace_header *header, int field, double metres)
{
    if (fabs(metres) * LENGTH_SCALE > INT32_MAX)
        message_fail("%s: a coordinate of %g m is too large for a SEG-Y header", traces->path, metres);
    segy_set_field(header->bytes, field, (int32_t)lround(metres * LENGTH_SCALE));
}

void traces_append(struct traces *traces, struct trace_header *header, float *samples)
{
    int trace = traces->count++;
    segy_set_field(header->bytes, SEGY_TR_SEQ_LINE, trace + 1);
    segy_set_field(header->bytes, SEGY_TR_SEQ_FILE, trace + 1);
    segy_set_field(header->bytes, SEGY_TR_TRACE_ID, SEISMIC_TRACE);
    segy_set_field(header->bytes, SEGY_TR_ELEV_SCALAR, -LENGTH_SCALE);
    segy_set_field(header->bytes, SEGY_TR_SOURCE_GROUP_SCALAR, -LENGTH_SCALE);
    segy_set_field(header->bytes, SEGY_TR_SAMPLE_COUNT, traces->sample_count);
    segy_set_field(header->bytes, SEGY_TR_SAMPLE_INTER, traces->interval);
    segy_from_native(traces->format, traces->sample_count, samples);
    check_written(traces,
                  segy_write_traceheader(traces->file, trace, header->bytes, traces->start, trace_bytes(traces)));
    check_written(traces, segy_writetrace(traces->file, trace, samples, traces->start, trace_bytes(traces)));
}

void traces_close(struct traces *traces)
{
    check_written(traces, segy_close(traces->file));
}
