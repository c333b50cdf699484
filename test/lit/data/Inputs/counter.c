/* A global that a routine changes, out of sight of the file that calls it. */
int count;

#pragma acc routine seq
void bump(void)
{
    count++;
}
