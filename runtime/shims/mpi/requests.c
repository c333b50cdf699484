/* Keeps a hash table from requests to their stages. An entry is taken out of the table during any call that may
 * complete its request, because as soon as the request completes, MPI may give the same handle to another thread. */
#include "requests.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>

enum { BUCKET_COUNT = 509 };

struct entry {
    struct entry *next;
    MPI_Request request;
    enum request_kind kind;
    struct stage sent, received;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct entry *buckets[BUCKET_COUNT];
static atomic_size_t entry_count;
static struct entry *abandoned; /* freed by the program while still in progress */

/* ---- The table ---- */

static void insert(struct entry *entry)
{
    struct entry **bucket = &buckets[(uintptr_t)entry->request % BUCKET_COUNT];
    pthread_mutex_lock(&lock);
    entry->next = *bucket;
    *bucket = entry;
    atomic_fetch_add(&entry_count, 1);
    pthread_mutex_unlock(&lock);
}

static struct entry *extract(MPI_Request request)
{
    if (atomic_load(&entry_count) == 0)
        return NULL;
    pthread_mutex_lock(&lock);
    struct entry **link = &buckets[(uintptr_t)request % BUCKET_COUNT];
    while (*link && (*link)->request != request)
        link = &(*link)->next;
    struct entry *entry = *link;
    if (entry) {
        *link = entry->next;
        atomic_fetch_sub(&entry_count, 1);
    }
    pthread_mutex_unlock(&lock);
    return entry;
}

static void destroy(struct entry *entry)
{
    stage_close(&entry->sent);
    stage_close(&entry->received);
    stage_free(entry);
}

/* Delivers only once for each start of the request, since the program may change the buffer afterwards. */
static void deliver(struct entry *entry, const MPI_Status *status)
{
    stage_deliver(&entry->received, entry->kind == REQUEST_COLLECTIVE ? NULL : status);
    entry->received.use &= ~STAGE_RECEIVE;
}

static void collect_abandoned(void)
{
    pthread_mutex_lock(&lock);
    for (struct entry **link = &abandoned; *link;) {
        struct entry *entry = *link;
        MPI_Status status;
        int is_done = 0;
        PMPI_Test(&entry->request, &is_done, &status);
        if (!is_done) {
            link = &entry->next;
            continue;
        }
        *link = entry->next;
        deliver(entry, &status);
        if (entry->kind == REQUEST_PERSISTENT)
            PMPI_Request_free(&entry->request);
        destroy(entry);
    }
    pthread_mutex_unlock(&lock);
}

int requests_add(enum request_kind kind, const MPI_Request *request, struct stage sent, struct stage received,
                 int result)
{
    if (!sent.copy && !received.copy)
        return result;
    collect_abandoned();
    struct entry *entry = stage_allocate(sizeof *entry);
    *entry = (struct entry){.request = *request, .kind = kind, .sent = sent, .received = received};
    /* A call that completes at once may return a handle that other requests share, so it cannot be a key in the
     * table. */
    int is_done = 0;
    MPI_Status status;
    if (result == MPI_SUCCESS && kind != REQUEST_PERSISTENT)
        PMPI_Request_get_status(*request, &is_done, &status);
    if (is_done)
        deliver(entry, &status);
    if (is_done || result != MPI_SUCCESS)
        destroy(entry);
    else
        insert(entry);
    return result;
}

/* ---- Completion ---- */

/* One call over an array of requests. */
struct completion {
    int count;
    struct entry **entries; /* null if none of the requests has an entry */
    MPI_Status *statuses;   /* the array to pass to MPI */
    MPI_Status *own_statuses;
};

static struct completion begin(int count, const MPI_Request *requests, MPI_Status *statuses, int status_count)
{
    struct completion completion = {.count = count, .statuses = statuses};
    for (int i = 0; requests && i < count; i++) {
        struct entry *entry = extract(requests[i]);
        if (entry && !completion.entries)
            completion.entries = stage_allocate((size_t)count * sizeof *completion.entries);
        if (entry)
            completion.entries[i] = entry;
    }
    /* NOLINTNEXTLINE(misc-redundant-expression): the two need not be equal. */
    if (completion.entries && (statuses == MPI_STATUS_IGNORE || statuses == MPI_STATUSES_IGNORE))
        completion.statuses = completion.own_statuses = stage_allocate((size_t)status_count * sizeof *statuses);
    return completion;
}

static void complete(struct completion *completion, int index, const MPI_Status *status, int result)
{
    struct entry *entry = completion->entries[index];
    int error = result == MPI_ERR_IN_STATUS ? status->MPI_ERROR : result;
    if (!entry || error == MPI_ERR_PENDING)
        return;
    if (error == MPI_SUCCESS)
        deliver(entry, status);
    if (entry->kind != REQUEST_PERSISTENT) {
        destroy(entry);
        completion->entries[index] = NULL;
    }
}

/* `done_count` requests have completed: those listed in `indices`, or if that is null, the first `done_count`. */
static int end(struct completion *completion, int done_count, const int *indices, int result)
{
    if (!completion->entries)
        return result;
    for (int i = 0; i < done_count; i++) {
        int index = indices ? indices[i] : i;
        if (index >= 0 && index < completion->count)
            complete(completion, index, &completion->statuses[i], result);
    }
    for (int i = 0; i < completion->count; i++)
        if (completion->entries[i])
            insert(completion->entries[i]);
    stage_free(completion->entries);
    stage_free(completion->own_statuses);
    return result;
}

MPI_WRAPPER int MPI_Wait(MPI_Request *request, MPI_Status *status)
{
    struct completion completion = begin(1, request, status, 1);
    return end(&completion, 1, NULL, PMPI_Wait(request, completion.statuses));
}

MPI_WRAPPER int MPI_Test(MPI_Request *request, int *flag, MPI_Status *status)
{
    struct completion completion = begin(1, request, status, 1);
    int result = PMPI_Test(request, flag, completion.statuses);
    return end(&completion, flag && *flag, NULL, result);
}

MPI_WRAPPER int MPI_Waitall(int count, MPI_Request requests[], MPI_Status statuses[])
{
    struct completion completion = begin(count, requests, statuses, count);
    return end(&completion, count, NULL, PMPI_Waitall(count, requests, completion.statuses));
}

MPI_WRAPPER int MPI_Testall(int count, MPI_Request requests[], int *flag, MPI_Status statuses[])
{
    struct completion completion = begin(count, requests, statuses, count);
    int result = PMPI_Testall(count, requests, flag, completion.statuses);
    return end(&completion, flag && *flag ? count : 0, NULL, result);
}

MPI_WRAPPER int MPI_Waitany(int count, MPI_Request requests[], int *index, MPI_Status *status)
{
    struct completion completion = begin(count, requests, status, 1);
    return end(&completion, index != NULL, index, PMPI_Waitany(count, requests, index, completion.statuses));
}

MPI_WRAPPER int MPI_Testany(int count, MPI_Request requests[], int *index, int *flag, MPI_Status *status)
{
    struct completion completion = begin(count, requests, status, 1);
    int result = PMPI_Testany(count, requests, index, flag, completion.statuses);
    return end(&completion, index && flag && *flag, index, result);
}

MPI_WRAPPER int MPI_Waitsome(int count, MPI_Request requests[], int *done_count, int indices[], MPI_Status statuses[])
{
    struct completion completion = begin(count, requests, statuses, count);
    int result = PMPI_Waitsome(count, requests, done_count, indices, completion.statuses);
    return end(&completion, done_count ? *done_count : 0, indices, result);
}

MPI_WRAPPER int MPI_Testsome(int count, MPI_Request requests[], int *done_count, int indices[], MPI_Status statuses[])
{
    struct completion completion = begin(count, requests, statuses, count);
    int result = PMPI_Testsome(count, requests, done_count, indices, completion.statuses);
    return end(&completion, done_count ? *done_count : 0, indices, result);
}

MPI_WRAPPER int MPI_Request_get_status(MPI_Request request, int *flag, MPI_Status *status)
{
    struct completion completion = begin(1, &request, status, 1);
    int result = PMPI_Request_get_status(request, flag, completion.statuses);
    if (completion.entries && result == MPI_SUCCESS && *flag)
        deliver(completion.entries[0], completion.statuses);
    return end(&completion, 0, NULL, result);
}

/* ---- Starting and freeing ---- */

static void restart(MPI_Request request)
{
    struct entry *entry = extract(request);
    if (!entry)
        return;
    stage_fill(&entry->sent);
    entry->received.use |= STAGE_RECEIVE;
    insert(entry);
}

MPI_WRAPPER int MPI_Start(MPI_Request *request)
{
    if (request)
        restart(*request);
    return PMPI_Start(request);
}

MPI_WRAPPER int MPI_Startall(int count, MPI_Request requests[])
{
    for (int i = 0; requests && i < count; i++)
        restart(requests[i]);
    return PMPI_Startall(count, requests);
}

/* MPI may still be using the stage, so the request is kept until it is seen to be complete. */
MPI_WRAPPER int MPI_Request_free(MPI_Request *request)
{
    struct entry *entry = request ? extract(*request) : NULL;
    if (!entry)
        return PMPI_Request_free(request);
    pthread_mutex_lock(&lock);
    entry->next = abandoned;
    abandoned = entry;
    pthread_mutex_unlock(&lock);
    *request = MPI_REQUEST_NULL;
    collect_abandoned();
    return MPI_SUCCESS;
}
