int successor(int x)
{
    return x + 1;
}
