/* Stages that outlive their call. The functions that complete a request deliver and close them. */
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
