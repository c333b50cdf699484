/* Draws a roofline chart: operations per second against operations per byte, both on logarithmic scales. */
#ifndef EXTENSIONS_TOOLS_CHART_H
#define EXTENSIONS_TOOLS_CHART_H

#include "runtime/extensions/tools/ledger.h"

enum { CHART_WIDTH = 960, CHART_MARGIN = 24 };

#define CHART_INK "#1f2328"
#define CHART_FAINT "#59636e"
#define CHART_RULE "#c8d0d8"

/* Adds the chart's SVG elements from `top` downwards, and returns their height. Kernels are numbered from 1 in the
 * account's order. A kernel with no operations or no bytes cannot be placed on these scales, and is left out. */
int chart_add(struct page *page, const struct account *account, int top);

/* The colour of a ceiling, given its name from a verdict. The name may be null. */
const char *chart_colour(const char *bound);

#endif
