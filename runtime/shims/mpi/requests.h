/* Keeps the stages of nonblocking and persistent calls. The wrappers of MPI_Wait, MPI_Test and the like deliver the
 * received data and close the stages. */
#ifndef SHIMS_MPI_REQUESTS_H
#define SHIMS_MPI_REQUESTS_H

#include "stage.h"

enum request_kind {
    REQUEST_MESSAGE,    /* its status says how much was received */
    REQUEST_PERSISTENT, /* the same, and it lasts until it is freed */
    REQUEST_COLLECTIVE
};

/* Takes over the stages of the call that made `*request`, and returns that call's `result`. */
int requests_add(enum request_kind kind, const MPI_Request *request, struct stage sent, struct stage received,
                 int result);

#endif
