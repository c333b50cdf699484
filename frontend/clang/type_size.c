/* Guards against huge types. A few lines of C can declare a type whose number of members doubles at each level, and
 * libclang and the passes would visit every member. So the parts of a type are counted first. The count is cached for
 * each type, which keeps the counting itself fast. */
#include "frontend/clang/converter.h"
#include "frontend/limits.h"

struct tally {
    struct converter *converter;
    int depth;
    long parts;
};

static long count_parts(struct converter *converter, CXType type, int depth);

static enum CXVisitorResult count_member(CXCursor field, CXClientData data)
{
    struct tally *tally = data;
    tally->parts += count_parts(tally->converter, clang_getCursorType(field), tally->depth + 1);
    return tally->parts > MOST_TYPE_PARTS ? CXVisit_Break : CXVisit_Continue;
}

static long count_inner_parts(struct converter *converter, CXType type, int depth)
{
    struct tally tally = {converter, depth, 0};
    CXType target = clang_getCanonicalType(type.kind == CXType_Pointer ? clang_getPointeeType(type)
                                                                       : clang_getArrayElementType(type));
    /* A pointer to a struct or union is printed with the record's name alone, so the members do not count. */
    if (target.kind != CXType_Invalid)
        return type.kind == CXType_Pointer && target.kind == CXType_Record ? 0
                                                                           : count_parts(converter, target, depth + 1);
    if (type.kind == CXType_Record)
        clang_Type_visitFields(type, count_member, &tally);
    if (type.kind == CXType_FunctionProto || type.kind == CXType_FunctionNoProto)
        tally.parts = count_parts(converter, clang_getResultType(type), depth + 1);
    for (int i = 0; i < clang_getNumArgTypes(type) && tally.parts <= MOST_TYPE_PARTS; i++)
        tally.parts += count_parts(converter, clang_getArgType(type, (unsigned)i), depth + 1);
    return tally.parts;
}

/* A type that is nested too deeply is reported as having too many parts. */
static long count_parts(struct converter *converter, CXType type, int depth)
{
    type = clang_getCanonicalType(type);
    if (type.kind == CXType_Invalid)
        return 1;
    const void *identity = type_identity(type);
    long *parts = map_find(converter->type_parts, (const void *)&identity, sizeof identity);
    if (parts)
        return *parts;
    if (depth > MOST_TYPE_DEPTH)
        return MOST_TYPE_PARTS + 1;
    parts = ARENA_NEW(converter->arena, long, 1);
    map_put(converter->arena, &converter->type_parts, (const void *)&identity, sizeof identity, parts);
    return *parts += count_inner_parts(converter, type, depth);
}

bool type_is_too_large(struct converter *converter, CXType type)
{
    return count_parts(converter, type, 0) > MOST_TYPE_PARTS;
}
