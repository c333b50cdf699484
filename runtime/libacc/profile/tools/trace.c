/* ACC_TRACE: a timeline in the Trace Event format, which Perfetto opens. Each thread gathers its events in a buffer of
 * its own and appends that to the file when it is full, so threads do not wait for each other and memory stays flat.
 * Only one thread ever adds to a track, which keeps the track's slices from overlapping. */
#include "runtime/libacc/base/event.h"
#include "runtime/libacc/base/ranks.h"
#include "runtime/libacc/devices/registry.h"
#include "runtime/libacc/devices/state.h"
#include "runtime/libacc/profile/activity.h"
#include "runtime/libacc/profile/describe.h"
#include "runtime/libacc/profile/tools/output.h"
#include "runtime/libacc/profile/tools/tools.h"

#include <errno.h>
#include <inttypes.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <utlist.h>

enum { FULL_BUFFER = 64 << 10, LABEL_BUCKETS = 509, TRACKS_OF_A_KIND = 1 << 20 };

/* In the order in which they are shown. */
enum track_kind { TRACK_HOST = 1, TRACK_QUEUE, TRACK_COPIES, TRACK_POOL };

struct track {
    enum track_kind kind;
    const struct device *device;
    int async;
    int id;
};

struct buffer {
    pthread_mutex_t lock; /* contended only at the end */
    struct page page;
    struct track *tracks;
    size_t track_count, track_capacity;
    struct buffer *prev, *next;
};

/* The pool's threads know a kernel only by its code. */
struct label {
    void (*run)(const void *, const struct accc_gang *);
    struct page place;
    struct label *next;
};

static struct output output;
static pthread_key_t own_buffer;
static struct buffer *buffers; /* under profile_lock */
static _Atomic(struct label *) labels[LABEL_BUCKETS];
static atomic_bool is_finished;
static atomic_int last_track;
static int process;

/* ---- Buffers ---- */

static void write_heading(void)
{
    struct page page = {.language = PAGE_JSON};
    process = getpid();
    page_add(&page,
             "{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n"
             "{\"ph\":\"M\",\"pid\":%d,\"tid\":0,\"name\":\"process_name\",\"args\":{\"name\":\"",
             process);
    page_add_name(&page, program_invocation_short_name);
    if (ranks_own_in_job() >= 0)
        page_add(&page, ", rank %ld", ranks_own_in_job());
    page_add(&page, "\"}}");
    output_write(&output, &page);
    page_free(&page);
}

static struct buffer *create_buffer(void)
{
    struct buffer *buffer = memory_allocate(1, sizeof *buffer);
    pthread_mutex_init(&buffer->lock, NULL);
    buffer->page.language = PAGE_JSON;
    pthread_setspecific(own_buffer, buffer);
    profile_lock();
    if (output.descriptor < 0) {
        output_reopen(&output);
        write_heading();
    }
    DL_APPEND(buffers, buffer);
    profile_unlock();
    return buffer;
}

/* When its thread ends. */
static void free_buffer(void *own)
{
    struct buffer *buffer = own;
    profile_lock();
    output_write(&output, &buffer->page);
    DL_DELETE(buffers, buffer);
    profile_unlock();
    pthread_mutex_destroy(&buffer->lock);
    page_free(&buffer->page);
    free(buffer->tracks);
    free(buffer);
}

/* ---- Tracks and slices ---- */

static void name_track(struct page *page, const struct track *track)
{
    page_add(page, ",\n{\"ph\":\"M\",\"pid\":%d,\"tid\":%d,\"name\":\"thread_name\",\"args\":{\"name\":\"", process,
             track->id);
    if (track->device)
        page_add(page, "%s %d: ", registry_type_name(track->device->type), describe_device_number(track->device));
    if (track->kind == TRACK_HOST)
        page_add(page, "host thread %d", describe_thread());
    else if (track->kind == TRACK_POOL)
        page_add(page, "pool thread %d", gettid());
    else if (track->async == acc_async_sync)
        page_add(page, "synchronous");
    else
        page_add(page, "queue %d", track->async);
    page_add(page, "%s\"}}", track->kind == TRACK_COPIES ? ", the runtime's transfers" : "");
}

static int find_track(struct buffer *buffer, struct track wanted)
{
    for (size_t i = 0; i < buffer->track_count; i++) {
        const struct track *track = &buffer->tracks[i];
        if (track->kind == wanted.kind && track->device == wanted.device && track->async == wanted.async)
            return track->id;
    }
    wanted.id = (int)wanted.kind * TRACKS_OF_A_KIND + atomic_fetch_add(&last_track, 1);
    buffer->tracks = memory_grow(buffer->tracks, buffer->track_count, &buffer->track_capacity, sizeof wanted);
    buffer->tracks[buffer->track_count++] = wanted;
    name_track(&buffer->page, &wanted);
    return wanted.id;
}

/* The caller goes on with the slice's name, then begin_arguments, any more of those, and end_slice. Times are those of
 * the machine's monotonic clock, so the files of its processes line up. */
static struct buffer *begin_slice(struct track track, const char *category, int64_t began, int64_t ended)
{
    struct buffer *buffer = pthread_getspecific(own_buffer);
    if (!buffer)
        buffer = create_buffer();
    pthread_mutex_lock(&buffer->lock);
    int id = find_track(buffer, track);
    int64_t length = ended > began ? ended - began : 0;
    page_add(&buffer->page,
             ",\n{\"ph\":\"X\",\"pid\":%d,\"tid\":%d,\"ts\":%" PRId64 ".%03d,\"dur\":%" PRId64
             ".%03d,\"cat\":\"%s\",\"name\":\"",
             process, id, began / MICROSECOND, (int)(began % MICROSECOND), length / MICROSECOND,
             (int)(length % MICROSECOND), category);
    return buffer;
}

static void begin_arguments(struct page *page, const struct accc_site *site, int line)
{
    page_add(page, "\",\"args\":{\"function\":\"");
    page_add_name(page, site && site->function ? site->function : "");
    if (site && site->file) {
        page_add(page, "\",\"file\":\"");
        page_add_name(page, site->file);
        page_add(page, "\",\"line\":%d", line);
    } else {
        page_add(page, "\"");
    }
}

static void end_slice(struct buffer *buffer)
{
    page_add(&buffer->page, "}}");
    if (atomic_load(&is_finished))
        buffer->page.length = 0;
    else if (buffer->page.length >= FULL_BUFFER)
        output_write(&output, &buffer->page);
    pthread_mutex_unlock(&buffer->lock);
}

/* ---- Host threads ---- */

static const char *const directive_names[] = {
    [acc_ev_device_init_end] = "start device",
    [acc_ev_device_shutdown_end] = "stop device",
    [acc_ev_enter_data_end] = "enter data",
    [acc_ev_exit_data_end] = "exit data",
    [acc_ev_update_end] = "update",
    [acc_ev_compute_construct_end] = "compute",
    [acc_ev_wait_end] = "wait",
};

static void on_directive_end(acc_callback_info *info, acc_event_info *details, acc_api_info *api)
{
    (void)details, (void)api;
    const struct profile_event *event = profile_event_of(info);
    struct buffer *buffer = begin_slice((struct track){.kind = TRACK_HOST}, "directive", event->began, clock_now());
    page_add(&buffer->page, "%s ", directive_names[info->event_type]);
    page_add_place(&buffer->page, event->site, info->line_no);
    begin_arguments(&buffer->page, event->site, info->line_no);
    page_add(&buffer->page, ",\"device\":\"%s %d\"", registry_type_name(info->device_type), info->device_number);
    if (info->async != acc_async_sync)
        page_add(&buffer->page, ",\"queue\":%d", (int)info->async);
    end_slice(buffer);
}

/* ---- Queues ---- */

static void add_launch_arguments(struct page *page, const struct activity *launch)
{
    if (launch->all >= 0)
        page_add(page, ",\"first iteration\":%ld,\"iterations\":%ld,\"of\":%ld", launch->first,
                 launch->end - launch->first, launch->all);
    /* JSON has no infinity, which a product of wild trip counts may be. */
    if (launch->has_counts && launch->counts.operations + launch->counts.moved_bytes < 1e30)
        page_add(page, ",\"operations (static estimate)\":%.0f,\"bytes (static estimate)\":%.0f",
                 launch->counts.operations, launch->counts.moved_bytes);
}

static void on_finished(acc_callback_info *info, acc_event_info *details, acc_api_info *api)
{
    (void)details, (void)api;
    const struct activity *activity = profile_event_of(info)->activity;
    bool is_copy = !activity->kernel;
    struct track track = {.kind = is_copy && activity->is_drivers_own ? TRACK_COPIES : TRACK_QUEUE,
                          .device = activity->device,
                          .async = activity->async};
    const char *category = is_copy ? "transfer" : activity_verb(activity->kind);
    struct buffer *buffer = begin_slice(track, category, activity->began, activity->ended);
    struct page *page = &buffer->page;
    page_add(page, "%s ", activity_verb(activity->kind));
    if (activity->name && (!activity->site || activity->site->file))
        page_add_name(page, activity->name);
    else
        page_add_place(page, activity->site, activity_line(activity));
    begin_arguments(page, activity->site, activity_line(activity));
    if (is_copy)
        page_add(page, ",\"bytes\":%zu", activity->bytes);
    else if (activity->kind == ACTIVITY_LAUNCH)
        add_launch_arguments(page, activity);
    end_slice(buffer);
}

/* ---- The pool ---- */

static _Atomic(struct label *) *bucket_of(void (*run)(const void *, const struct accc_gang *))
{
    return &labels[(uintptr_t)run % LABEL_BUCKETS];
}

static const char *find_label(void (*run)(const void *, const struct accc_gang *))
{
    for (const struct label *label = atomic_load(bucket_of(run)); label; label = label->next)
        if (label->run == run)
            return label->place.bytes;
    return "";
}

/* Another library may be loaded where one was, so a newer label hides an older. */
static void on_launch(acc_callback_info *info, acc_event_info *details, acc_api_info *api)
{
    (void)details, (void)api;
    const struct activity *launch = profile_event_of(info)->activity;
    struct label label = {.run = launch->kernel->run, .place = {.language = PAGE_JSON}};
    page_add_place(&label.place, launch->site, activity_line(launch));
    if (strcmp(label.place.bytes, find_label(label.run)) == 0) {
        page_free(&label.place);
        return;
    }
    struct label *kept = memory_copy(&label, sizeof label);
    while (!atomic_compare_exchange_weak(bucket_of(label.run), &kept->next, kept))
        continue;
}

void profile_gangs(void (*run)(const void *, const struct accc_gang *), int64_t begin)
{
    int64_t end = clock_now();
    const char *label = find_label(run);
    if (!*label || !callbacks_want(PROFILE_EV_FINISHED))
        return;
    struct buffer *buffer = begin_slice((struct track){.kind = TRACK_POOL}, "gangs", begin, end);
    page_add(&buffer->page, "gangs %s\",\"args\":{\"processor\":%d", label, sched_getcpu());
    end_slice(buffer);
}

/* ---- The file ---- */

void trace_start(const char *variable, const char *path)
{
    output_start(&output, variable, path);
    pthread_key_create(&own_buffer, free_buffer);
    write_heading();
    for (size_t type = 0; type < sizeof directive_names / sizeof *directive_names; type++)
        if (directive_names[type])
            acc_callback_register((acc_event_t)type, on_directive_end, acc_reg);
    acc_callback_register(acc_ev_enqueue_launch_start, on_launch, acc_reg);
    acc_callback_register(PROFILE_EV_FINISHED, on_finished, acc_reg);
}

/* A thread that ran out of memory in the middle of a slice keeps its buffer, and the file goes without. */
void trace_finish(void)
{
    if (!output.path)
        return;
    profile_lock();
    for (struct buffer *buffer = buffers; buffer; buffer = buffer->next) {
        struct timespec deadline = {.tv_sec = time(NULL) + 2};
        if (pthread_mutex_timedlock(&buffer->lock, &deadline) != 0)
            continue;
        atomic_store(&is_finished, true);
        output_write(&output, &buffer->page);
        pthread_mutex_unlock(&buffer->lock);
    }
    atomic_store(&is_finished, true);
    if (output.descriptor >= 0)
        output_write(&output, &(struct page){.bytes = (char[]){"\n]}\n"}, .length = 4});
    profile_unlock();
}

void trace_forget(void)
{
    if (!output.path)
        return;
    output_forget(&output);
    buffers = NULL;
    pthread_setspecific(own_buffer, NULL);
}
