// A SEG-Y file as a list of traces of one length. Any fault ends the program with a message.
#pragma once

#include <segyio/segy.h>

// The most that the standard's two-byte fields hold.
enum { TRACES_MAX_SHORT = 32767, TRACES_MAX_INTERVAL = 65535 };

struct traces {
    const char *path;
    segy_file *file;
    int count, sample_count;
    int interval;     // in microseconds, or in thousandths of the unit of length
    int per_ensemble; // 0 if the file does not say
    double unit;      // of length, in metres
    int format;
    long start; // of the first trace, in bytes
};

struct trace_header {
    char bytes[SEGY_TRACE_HEADER_SIZE];
};

struct traces traces_open(const char *path);
struct trace_header traces_read_header(const struct traces *traces, int trace);
// The samples are finite.
void traces_read_samples(const struct traces *traces, int trace, float *samples);

int traces_field(const struct trace_header *header, int field);
// A coordinate or a depth in metres, given the field that scales it.
double traces_length(const struct traces *traces, const struct trace_header *header, int field, int scalar_field);

void traces_check_sample_count(const char *path, int sample_count);
struct traces traces_create(const char *path, const char *title, int sample_count, int interval, int per_ensemble);
void traces_set_length(const struct traces *traces, struct trace_header *header, int field, double metres);
// Fills in the header's numbering, sampling and scalars. The samples are left in the file's byte order.
void traces_append(struct traces *traces, struct trace_header *header, float *samples);

void traces_close(struct traces *traces);
