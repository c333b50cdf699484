#include "applications.h"

/* c = a * b */
#pragma acc routine seq
static void multiply(struct matrix *c, const struct matrix *a, const struct matrix *b)
{
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++) {
            struct complex_number sum = {0, 0};
            for (int k = 0; k < 3; k++) {
                sum.re += a->e[i][k].re * b->e[k][j].re - a->e[i][k].im * b->e[k][j].im;
                sum.im += a->e[i][k].re * b->e[k][j].im + a->e[i][k].im * b->e[k][j].re;
            }
            c->e[i][j] = sum;
        }
}

/* c = a * adjoint(b) */
#pragma acc routine seq
static void multiply_by_adjoint(struct matrix *c, const struct matrix *a, const struct matrix *b)
{
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++) {
            struct complex_number sum = {0, 0};
            for (int k = 0; k < 3; k++) {
                sum.re += a->e[i][k].re * b->e[j][k].re + a->e[i][k].im * b->e[j][k].im;
                sum.im += a->e[i][k].im * b->e[j][k].re - a->e[i][k].re * b->e[j][k].im;
            }
            c->e[i][j] = sum;
        }
}

void gauge(int sites, struct matrix *result, const struct matrix *link, const struct matrix *rotation)
{
#pragma acc data copyin(link[0:sites], rotation[0:sites]) copyout(result[0:sites])
    while (bench_repeat()) {
#pragma acc parallel loop
        for (int site = 0; site < sites; site++) {
            struct matrix product;
            multiply(&product, &rotation[site], &link[site]);
            multiply_by_adjoint(&result[site], &product, &rotation[(site + 1) % sites]);
        }
    }
}
