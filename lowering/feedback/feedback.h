/* Reports the plan to the user (-Minfo) and to compiler developers (-dump). */
#ifndef LOWERING_FEEDBACK_FEEDBACK_H
#define LOWERING_FEEDBACK_FEEDBACK_H

#include "lowering/plan.h"

/* Prints the topics that the options ask for: text to standard error, JSON to standard output. */
void feedback_report(struct plan *plan);

/* The regions and kernels as they stand, as C with the plan in comments. */
const char *feedback_dump(struct plan *plan);
/* For -dump=schedule: the steps that each device takes with each kernel. */
const char *feedback_dump_schedules(struct plan *plan);

#endif
