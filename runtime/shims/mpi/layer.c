/* The staging layer: MPI's functions, over PMPI, for buffers in device or managed memory. accc compiles this file when
 * it links a program with MPI, so that it fits whichever MPI that is. */
/* NOLINTBEGIN(bugprone-suspicious-include): one translation unit is one run of the compiler. */
#if __has_include(<mpi.h>)
#include "collectives.c"
#include "messages.c"
#include "requests.c"
#include "stage.c"
#include "storage.c"
#else
#warning "mpi.h was not found, so MPI cannot be given device addresses; link with mpicc, or add its -I option"
#endif
#include "refusals.c"
/* NOLINTEND(bugprone-suspicious-include) */
