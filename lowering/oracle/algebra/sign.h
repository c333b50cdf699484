/* Cheap proofs that a polynomial, affine or not, is never negative. */
#ifndef LOWERING_ORACLE_ALGEBRA_SIGN_H
#define LOWERING_ORACLE_ALGEBRA_SIGN_H

#include "lowering/oracle/algebra/polynomial.h"

/* `facts` are known not to be negative. False means only that no proof was found. */
bool sign_is_nonnegative(struct algebra *algebra, struct poly poly, poly_list facts);
bool sign_is_negative(struct algebra *algebra, struct poly poly, poly_list facts);

#endif
