/* The picture in a roofline: operations a second against operations a byte, both on logarithmic scales. */
#ifndef EXTENSIONS_TOOLS_CHART_H
#define EXTENSIONS_TOOLS_CHART_H

#include "runtime/extensions/tools/ledger.h"

enum { CHART_WIDTH = 960, CHART_MARGIN = 24 };

#define CHART_INK "#1f2328"
#define CHART_FAINT "#59636e"
#define CHART_RULE "#c8d0d8"

/* SVG elements from `top` down; returns their height. Kernels are numbered from 1 in the account's order. One with no
 * operations or no bytes has no place on the scales, and is left out. */
int chart_add(struct page *page, const struct account *account, int top);

/* That of a ceiling, by its name in a verdict, which may be null. */
const char *chart_colour(const char *bound);

#endif
