/* The pointers inside data that is copied in for one construct or launch. Left alone, they would hold host addresses on
 * the device. Callers hold the device's data lock. */
#ifndef LIBACC_DATA_LAYOUT_H
#define LIBACC_DATA_LAYOUT_H

#include "runtime/libacc/data/attach.h"
#include "runtime/libacc/data/section.h"

/* For a piece that has a layout and a new mapping: attaches the pointers whose targets are present. */
void layout_attach(struct pointer_writer *writer, const struct piece *piece);
/* After it has been copied out: gives the host the pointers that the device now holds. Waits for the channel. */
void layout_return(struct channel *channel, const struct piece *piece);

#endif
