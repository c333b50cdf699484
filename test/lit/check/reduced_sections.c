// The sequential reference gets the bounds of a reduced section, though only the clause names them.
// RUN: %accc -ta=multicore -acc=check %s -o %t && %t
static int width(void)
{
    return 4;
}

int main(void)
{
    int counts[8] = {0}, length = 4;
#pragma acc parallel loop reduction(+ : counts[0:length])
    for (int i = 0; i < 100; i++)
        counts[i % 4]++;
#pragma acc parallel loop reduction(+ : counts[0:width()])
    for (int i = 0; i < 100; i++)
        counts[i % 4]++;
    return counts[3] != 50;
}
