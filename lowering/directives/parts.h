/* A private or reduction clause that names a member or an element. Its copy replaces what is spelled as the clause is.
 */
#ifndef LOWERING_DIRECTIVES_PARTS_H
#define LOWERING_DIRECTIVES_PARTS_H

#include "lowering/plan.h"

/* Makes every use of the part in `code` have the clause's spelling, or refuses a use that cannot. A reduction's part
 * has no meaningful value inside the loop, so there only stores count. `loop`, if not null, is the one around the code,
 * which bounds its subscripts. */
void unify_spellings(struct plan *plan, struct stmt *code, const struct stmt *loop, const struct clause_item *item,
                     bool is_reduced);

#endif
