/* Translates the pointers inside data that is copied in for one construct or launch. Without this they would hold host
 * addresses on the device. The compiler says where the pointers are in a struct accc_layout. Callers hold the device's
 * data lock. */
#ifndef LIBACC_DATA_LAYOUT_H
#define LIBACC_DATA_LAYOUT_H

#include "runtime/libacc/data/attach.h"
#include "runtime/libacc/data/section.h"

/* For a piece that has a layout and a new mapping: attaches the pointers whose targets are present. */
void layout_attach(struct pointer_writer *writer, const struct piece *piece);
/* Called after the piece has been copied out: reads the pointers that device code may have changed, and stores their
 * host addresses in the host's copy. It waits for the channel. */
void layout_return(struct channel *channel, const struct piece *piece);

#endif
