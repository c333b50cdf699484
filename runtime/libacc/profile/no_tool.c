/* A tool's definition comes before this one. Without this one, libacc would find libgomp's, which ends the program. */
#include "acc_prof.h"

__attribute__((weak)) void acc_register_library(acc_prof_reg reg, acc_prof_reg unreg, acc_prof_lookup_func lookup)
{
    (void)reg, (void)unreg, (void)lookup;
}
