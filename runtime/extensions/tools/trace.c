/* ACC_TRACE: writes a timeline in the Trace Event format, which Perfetto opens. Each thread collects events in its own
 * buffer, and appends the buffer to the file when it is full. So threads do not wait for each other, and memory use is
 * bounded. Each track of the timeline is written by only one thread, which keeps its slices from overlapping. */
#include "runtime/extensions/tools/output.h"
#include "runtime/extensions/tools/tools.h"

#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <utlist.h>

enum { FULL_BUFFER = 64 << 10, LABEL_BUCKETS = 509, TRACKS_OF_A_KIND = 1 << 20, MICROSECOND = 1000 };

/* In the order in which they are shown. */
enum track_kind { TRACK_HOST = 1, TRACK_QUEUE, TRACK_COPIES, TRACK_POOL };

struct track {
    enum track_kind kind;
    struct accc_prof_device device; /* only its handle stays valid */
    int async;                      /* the queue; or for a host track, the thread's number */
    int id;
};

struct buffer {
    pthread_mutex_t lock; /* contended only at the end */
    struct page page;
    struct track *tracks;
    size_t track_count, track_capacity;
    struct buffer *prev, *next;
};

/* Maps a kernel's CPU function to its place in the source, since the pool's threads know a kernel only by that
 * function. */
struct label {
    const void *code;
    struct page place;
    struct label *next;
};

static struct output output;
static pthread_key_t own_buffer;
static struct buffer *buffers; /* under tools_lock */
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
    if (tools_extension->rank() >= 0)
        page_add(&page, ", rank %ld", tools_extension->rank());
    page_add(&page, "\"}}");
    output_write(&output, &page);
    page_free(&page);
}

static struct buffer *create_buffer(void)
{
    struct buffer *buffer = tools_allocate(1, sizeof *buffer);
    pthread_mutex_init(&buffer->lock, NULL);
    buffer->page.language = PAGE_JSON;
    pthread_setspecific(own_buffer, buffer);
    tools_lock();
    if (output.descriptor < 0) {
        output_reopen(&output);
        write_heading();
    }
    DL_APPEND(buffers, buffer);
    tools_unlock();
    return buffer;
}

/* When its thread ends. */
static void free_buffer(void *own)
{
    struct buffer *buffer = own;
    tools_lock();
    output_write(&output, &buffer->page);
    DL_DELETE(buffers, buffer);
    tools_unlock();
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
    if (track->device.handle)
        page_add(page, "%s %d: ", track->device.type_name, track->device.number);
    if (track->kind == TRACK_HOST)
        page_add(page, "host thread %d", track->async);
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
        if (track->kind == wanted.kind && track->device.handle == wanted.device.handle && track->async == wanted.async)
            return track->id;
    }
    wanted.id = (int)wanted.kind * TRACKS_OF_A_KIND + atomic_fetch_add(&last_track, 1);
    buffer->tracks = tools_grow(buffer->tracks, buffer->track_count, &buffer->track_capacity, sizeof wanted);
    buffer->tracks[buffer->track_count++] = wanted;
    name_track(&buffer->page, &wanted);
    return wanted.id;
}

/* Starts a slice, and locks the thread's buffer. The caller then adds the slice's name, calls begin_arguments, adds any
 * further arguments, and calls end_slice. Times come from the machine's monotonic clock, so the traces of different
 * processes line up. */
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

static void begin_arguments(struct page *page, const struct accc_prof_place *place)
{
    page_add(page, "\",\"args\":{\"function\":\"");
    page_add_name(page, place->function ? place->function : "");
    if (place->file) {
        page_add(page, "\",\"file\":\"");
        page_add_name(page, place->file);
        page_add(page, "\",\"line\":%d", place->line);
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
    const struct accc_prof_event *event = tools_extension->describe(info);
    struct buffer *buffer = begin_slice((struct track){.kind = TRACK_HOST, .async = info->thread_id}, "directive",
                                        event->began, event->ended);
    page_add(&buffer->page, "%s ", directive_names[info->event_type]);
    page_add_place(&buffer->page, &event->place);
    begin_arguments(&buffer->page, &event->place);
    page_add(&buffer->page, ",\"device\":\"%s %d\"", event->device.type_name, info->device_number);
    if (info->async != acc_async_sync)
        page_add(&buffer->page, ",\"queue\":%d", (int)info->async);
    end_slice(buffer);
}

/* ---- Queues ---- */

static void add_launch_arguments(struct page *page, const struct accc_prof_event *launch)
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
    const struct accc_prof_event *event = tools_extension->describe(info);
    bool is_copy = !event->code;
    struct track track = {.kind = is_copy && event->is_added ? TRACK_COPIES : TRACK_QUEUE,
                          .device = event->device,
                          .async = event->async};
    const char *category = is_copy ? "transfer" : tools_verb(event->work);
    struct buffer *buffer = begin_slice(track, category, event->began, event->ended);
    struct page *page = &buffer->page;
    page_add(page, "%s ", tools_verb(event->work));
    if (is_copy && event->name && (event->place.file || !event->place.function))
        page_add_name(page, event->name);
    else
        page_add_place(page, &event->place);
    begin_arguments(page, &event->place);
    if (is_copy)
        page_add(page, ",\"bytes\":%zu", event->bytes);
    else if (event->work == accc_work_launch)
        add_launch_arguments(page, event);
    end_slice(buffer);
}

/* ---- The pool ---- */

static _Atomic(struct label *) *bucket_of(const void *code)
{
    return &labels[(uintptr_t)code % LABEL_BUCKETS];
}

static const char *find_label(const void *code)
{
    for (const struct label *label = atomic_load(bucket_of(code)); label; label = label->next)
        if (label->code == code)
            return label->place.bytes;
    return "";
}

/* A library may be loaded at the address of one that was unloaded, so a newer label hides an older one for the same
 * code. */
static void on_launch(acc_callback_info *info, acc_event_info *details, acc_api_info *api)
{
    (void)details, (void)api;
    const struct accc_prof_event *launch = tools_extension->describe(info);
    struct label label = {.code = launch->code, .place = {.language = PAGE_JSON}};
    page_add_place(&label.place, &launch->place);
    if (strcmp(label.place.bytes, find_label(label.code)) == 0) {
        page_free(&label.place);
        return;
    }
    struct label *kept = tools_copy(&label, sizeof label);
    while (!atomic_compare_exchange_weak(bucket_of(label.code), &kept->next, kept))
        continue;
}

static void on_gangs(acc_callback_info *info, acc_event_info *details, acc_api_info *api)
{
    (void)details, (void)api;
    const struct accc_prof_event *event = tools_extension->describe(info);
    const char *label = find_label(event->code);
    if (!*label)
        return;
    struct buffer *buffer = begin_slice((struct track){.kind = TRACK_POOL}, "gangs", event->began, event->ended);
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
    acc_callback_register(accc_ev_gangs, on_gangs, acc_reg);
    acc_callback_register(accc_ev_finished, on_finished, acc_reg);
}

/* A thread that ran out of memory in the middle of a slice still holds its buffer's lock. After a timeout, that buffer
 * is left out of the file. */
void trace_finish(void)
{
    if (!output.path)
        return;
    tools_lock();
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
    tools_unlock();
}

void trace_forget(void)
{
    if (!output.path)
        return;
    output_forget(&output);
    buffers = NULL;
    pthread_setspecific(own_buffer, NULL);
}
