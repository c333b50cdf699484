/* One file with one kernel. NAME is its function, and AMOUNT the name of a variable in its device code. */
int NAME(int AMOUNT)
{
    int sum = 0;
#pragma acc parallel loop reduction(+:sum)
    for (int i = 0; i < 100; i++)
        sum += AMOUNT + i;
    return sum;
}
