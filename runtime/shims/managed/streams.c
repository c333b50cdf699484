/* Keeps managed addresses away from the system calls that the C library makes internally, for stdio streams and for
 * asynchronous I/O. No shim can intercept or retry those calls. */
#include "runtime/shims/managed/next.h"
#include "runtime/shims/shims.h"

#include <aio.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

/* ---- Streams ---- */

/* A buffer in managed memory is ignored. The C standard allows a stream to use its own buffer instead. */
INTERPOSER int setvbuf(FILE *stream, char *buffer, int mode, size_t bytes)
{
    return NEXT(setvbuf)(stream, accc_managed_contains(buffer) ? NULL : buffer, mode, bytes);
}

INTERPOSER void setbuffer(FILE *stream, char *buffer, size_t bytes)
{
    (void)setvbuf(stream, buffer, buffer ? _IOFBF : _IONBF, bytes);
}

INTERPOSER void setbuf(FILE *stream, char *buffer)
{
    setbuffer(stream, buffer, BUFSIZ);
}

enum { PIECE_BYTES = 256 << 10 };

typedef size_t transfer_function(void *buffer, size_t size, size_t count, FILE *stream);

/* A region on another thread may take managed memory at any moment. So the data goes through a buffer in ordinary
 * memory, a piece at a time. */
static size_t transfer(transfer_function *next, bool is_input, char *buffer, size_t size, size_t count, FILE *stream)
{
    size_t bytes = size * count, done = 0;
    if (!accc_managed_contains(buffer) || bytes == 0)
        return next(buffer, size, count, stream);
    char small[256],
        *piece = bytes <= sizeof small ? small : accc_stage_allocate(bytes < PIECE_BYTES ? bytes : PIECE_BYTES);
    if (!piece)
        return 0;
    if (piece != small)
        accc_managed_bring_home(buffer, bytes, is_input);
    flockfile(stream);
    for (size_t length = 0, moved = 0; done < bytes && moved == length; done += moved) {
        length = bytes - done < PIECE_BYTES ? bytes - done : PIECE_BYTES;
        if (!is_input)
            memcpy(piece, buffer + done, length);
        moved = next(piece, 1, length, stream);
        if (is_input)
            memcpy(buffer + done, piece, moved);
    }
    funlockfile(stream);
    if (piece != small)
        accc_stage_free(piece);
    return done / size;
}

/* The headers may define these names as macros or inline functions. */
#define TRANSFER(name, is_input)                                                               \
    INTERPOSER transfer_function interposed_##name __asm__(#name);                             \
    size_t interposed_##name(void *buffer, size_t size, size_t count, FILE *stream)            \
    {                                                                                          \
        static _Atomic(void *) next;                                                           \
        return transfer(next_definition(&next, #name), is_input, buffer, size, count, stream); \
    }

TRANSFER(fread, true)
TRANSFER(fread_unlocked, true)
TRANSFER(fwrite, false)
TRANSFER(fwrite_unlocked, false)

/* The forms that _FORTIFY_SOURCE calls. If the buffer is too small, the call goes to the C library's version, which
 * reports that. */
typedef size_t checked_function(void *buffer, size_t room, size_t size, size_t count, FILE *stream);
#define CHECKED(name, plain)                                                                           \
    INTERPOSER checked_function interposed_##name __asm__(#name);                                      \
    size_t interposed_##name(void *buffer, size_t room, size_t size, size_t count, FILE *stream)       \
    {                                                                                                  \
        static _Atomic(void *) next;                                                                   \
        if (accc_managed_contains(buffer) && size > 0 && count <= room / size)                         \
            return interposed_##plain(buffer, size, count, stream);                                    \
        return ((checked_function *)next_definition(&next, #name))(buffer, room, size, count, stream); \
    }

CHECKED(__fread_chk, fread)
CHECKED(__fread_unlocked_chk, fread_unlocked)

/* ---- Asynchronous requests ---- */

/* If a request or its buffer is in managed memory, brings both back and returns true. The C library's I/O threads
 * cannot handle a fault, so the caller then waits for the request to finish before it can start a region. On a pipe or
 * socket that wait might never end, so those are refused. */
static bool bring_request(const char *routine, const struct aiocb *request)
{
    if (!request || !(accc_managed_contains(request) || accc_managed_contains((const void *)request->aio_buf)))
        return false;
    if (lseek(request->aio_fildes, 0, SEEK_CUR) < 0 && errno == ESPIPE)
        accc_shim_fail(routine,
                       "a request in managed memory must be for a file, not a pipe or socket; make the request "
                       "and its buffer static, or get them from mmap");
    accc_managed_bring_home(request, sizeof *request, true);
    accc_managed_bring_home((const void *)request->aio_buf, request->aio_nbytes, true);
    return true;
}

static int finish_request(const struct aiocb *request, bool is_managed, int result)
{
    while (is_managed && result == 0 && aio_error(request) == EINPROGRESS)
        aio_suspend(&request, 1, NULL);
    return result;
}

/* The functions whose names end in 64 take the same types, on every 64-bit Linux. */
#define REQUESTS(suffix)                                                                                    \
    REQUEST(aio_read##suffix, (struct aiocb * request), (request))                                          \
    REQUEST(aio_write##suffix, (struct aiocb * request), (request))                                         \
    REQUEST(aio_fsync##suffix, (int operation, struct aiocb *request), (operation, request))                \
    INTERPOSER list_function interposed_list##suffix __asm__("lio_listio" #suffix);                         \
    int interposed_list##suffix(int mode, struct aiocb *const *requests, int count, struct sigevent *event) \
    {                                                                                                       \
        return start_list(mode, requests, count, event);                                                    \
    }
#define REQUEST(name, parameters, arguments)                                  \
    INTERPOSER int interposed_##name parameters __asm__(#name);               \
    int interposed_##name parameters                                          \
    {                                                                         \
        static _Atomic(void *) cache;                                         \
        __typeof__(interposed_##name) *next = next_definition(&cache, #name); \
        bool is_managed = bring_request(#name, request);                      \
        return finish_request(request, is_managed, next arguments);           \
    }

typedef int list_function(int mode, struct aiocb *const *requests, int count, struct sigevent *event);

static int start_list(int mode, struct aiocb *const *requests, int count, struct sigevent *event)
{
    static _Atomic(void *) next;
    bool is_managed = false;
    for (int i = 0; i < count; i++)
        is_managed |= bring_request("lio_listio", requests[i]);
    int result = ((list_function *)next_version(&next, "lio_listio", "GLIBC_2.4"))(mode, requests, count, event);
    for (int i = 0; i < count; i++)
        if (requests[i] && requests[i]->aio_lio_opcode != LIO_NOP && lseek(requests[i]->aio_fildes, 0, SEEK_CUR) >= 0)
            finish_request(requests[i], is_managed, result);
    return result;
}

REQUESTS()
REQUESTS(64)
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
