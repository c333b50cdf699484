/* Checks that __func__ and __LINE__ inside and after a region refer to the source as written. */
#include <stdio.h>
#include <string.h>

static int probe(void)
{
    char name[64] = {0};
    int line = 0;
#pragma acc parallel loop copy(name, line)
    for (int i = 0; i < 63; i++) {
        if (i < (int)sizeof __func__)
            name[i] = __func__[i];
        if (i == 0)
            line = __LINE__;
    }
    int after = __LINE__;
    if (strcmp(name, "probe") != 0 || line != 14 || after != 16) {
        printf("got \"%s\" %d %d expected \"probe\" 14 16\n", name, line, after);
        return 1;
    }
    return 0;
}

int main(void)
{
    return probe();
}

// RUN: %{run-everywhere}
