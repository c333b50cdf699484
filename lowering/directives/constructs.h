/* Queries about the constructs in host code and their mappings. A mapping is one item of a data clause. */
#ifndef LOWERING_DIRECTIVES_CONSTRUCTS_H
#define LOWERING_DIRECTIVES_CONSTRUCTS_H

#include "lowering/plan.h"

bool directive_is_compute(const struct directive *directive);

/* Makes a second construct for the same directive. It has the explicit mappings, but no region. */
struct construct *construct_copy(struct plan *plan, const struct construct *original);

struct mapping *construct_add_mapping(struct arena *arena, struct construct *construct, const struct clause_item *item,
                                      enum clause_kind clause, bool is_implicit);

/* The construct's mappings of the variable, or of a member or section reached from it. */
mapping_list mappings_of(const struct construct *construct, const struct variable *variable);

/* Whether the mapping is of a whole object, and not of a section or a pointer's target. */
bool mapping_is_of_object(const struct mapping *mapping);

/* The item in a clause of that kind which names the variable itself, or a section of it; or null. */
const struct clause_item *directive_item(const struct directive *directive, enum clause_kind kind,
                                         const struct variable *variable);

/* The nearest mapping of the variable, or of a section of it, that is visible at the construct (OpenACC 2.6.2). One
 * with bounds is preferred to one without on the same directive. */
const struct mapping *visible_mapping(const struct construct *construct, const struct variable *variable);
/* All the visible sections of the variable, whether named in clauses or inferred. The list is empty if a clause maps
 * the whole object. */
mapping_list visible_sections(struct arena *arena, const struct construct *construct, const struct variable *variable);
bool visible_deviceptr(const struct construct *construct, const struct variable *variable);
/* Whether a data directive or an API call may have given a scalar a device copy. */
bool variable_may_be_present(const struct plan *plan, const struct variable *variable);
/* Whether the pointer that a mapping names keeps its value wherever that clause is visible. */
bool mapping_is_current(struct plan *plan, const struct mapping *mapping);

#endif
