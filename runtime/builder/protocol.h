/* The protocol between libacc and a builder process. They talk over a stream socket, which is the builder's standard
 * input.
 *
 * A message is a length, as a uint64_t, followed by that many bytes. The builder sends an empty message when it is
 * ready. libacc then sends the source of an OpenCL program, and the builder answers with the binary, or with an empty
 * message if it could not build one. This repeats until libacc closes the socket, which ends the builder at once. */
#ifndef BUILDER_PROTOCOL_H
#define BUILDER_PROTOCOL_H

#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/socket.h>

/* The builder's arguments, after its name. Platforms and devices are numbered in OpenCL's order. */
enum {
    BUILDER_LOADER = 1, /* the path of the library that has OpenCL's functions */
    BUILDER_PLATFORM,
    BUILDER_DEVICE,
    BUILDER_DEVICE_NAME,
    BUILDER_OPTIONS,
    BUILDER_CUDA_DEVICE, /* the CUDA device that will load the binaries, or -1 */
    BUILDER_OWNER,       /* the id of the process that it works for */
    BUILDER_ARGUMENT_COUNT
};

static inline bool message_move(int socket, char *data, size_t bytes, bool is_sent)
{
    while (bytes) {
        ssize_t moved = is_sent ? send(socket, data, bytes, MSG_NOSIGNAL) : recv(socket, data, bytes, 0);
        if (moved < 0 && errno == EINTR)
            continue;
        if (moved <= 0)
            return false;
        data += moved;
        bytes -= (size_t)moved;
    }
    return true;
}

static inline bool message_send(int socket, const void *data, uint64_t bytes)
{
    return message_move(socket, (char *)&bytes, sizeof bytes, true) && message_move(socket, (char *)data, bytes, true);
}

/* Returns the message's bytes with a zero appended, which the caller frees; or null if the other side has gone. */
static inline char *message_receive(int socket, uint64_t *bytes)
{
    char *data = message_move(socket, (char *)bytes, sizeof *bytes, false) ? calloc(*bytes + 1, 1) : NULL;
    if (data && message_move(socket, data, *bytes, false))
        return data;
    free(data);
    return NULL;
}

#endif
