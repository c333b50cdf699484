int offset = 1;
#pragma acc declare copyin(offset)

#pragma acc routine seq
void bump(int *values, int at)
{
    values[at] += offset;
}

#ifdef HAS_KERNEL
void fill(int *values, int count)
{
#pragma acc parallel loop present(values[0:count])
    for (int i = 0; i < count; i++)
        values[i] = i;
}
#else
void fill(int *values, int count)
{
    for (int i = 0; i < count; i++)
        values[i] = i;
#pragma acc update device(values[0:count])
}
#endif
