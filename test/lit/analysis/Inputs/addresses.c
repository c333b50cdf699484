/* Takes the addresses of another file's globals, where its compiler cannot see that. */
extern double level;
extern int position, count;

double *address_of_level(void)
{
    return &level;
}

int *address_of_position(void)
{
    return &position;
}

int *address_of_count(void)
{
    return &count;
}
