/* The policies of ACC_SCHEDULE. */
#ifndef EXTENSIONS_SPLIT_WORK_POLICIES_H
#define EXTENSIONS_SPLIT_WORK_POLICIES_H

#include "accc_split.h"

accc_select_function policies_baseline, policies_lookahead, policies_adbias;

#endif
