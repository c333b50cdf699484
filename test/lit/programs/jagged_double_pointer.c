/* Checks that a two-level subarray of a double** maps separately allocated rows and keeps the host row pointers. */
#include <stdio.h>
#include <stdlib.h>
#define R 9
#define C 14

int main(void)
{
    double *saved[R], **rows = malloc(R * sizeof *rows);
    if (!rows)
        return 2;
    for (int r = R - 1; r >= 0; r--) {
        if (!(rows[r] = saved[r] = malloc((C + 3 * r) * sizeof **rows)))
            return 2;
        for (int c = 0; c < C + 3 * r; c++)
            rows[r][c] = c;
    }
#pragma acc parallel loop collapse(2) copy(rows[0:R][0:C])
    for (int r = 0; r < R; r++)
        for (int c = 0; c < C; c++)
            rows[r][c] += 100.0 * (r + 1);
    for (int r = 0; r < R; r++) {
        if (rows[r] != saved[r]) {
            printf("row %d: got %p expected %p\n", r, (void *)rows[r], (void *)saved[r]);
            return 1;
        }
        for (int c = 0; c < C + 3 * r; c++) {
            double want = c + (c < C ? 100.0 * (r + 1) : 0.0);
            if (rows[r][c] != want) {
                printf("[%d][%d]: got %g expected %g\n", r, c, rows[r][c], want);
                return 1;
            }
        }
        free(rows[r]);
    }
    free(rows);
    return 0;
}

// RUN: %{run-everywhere}
