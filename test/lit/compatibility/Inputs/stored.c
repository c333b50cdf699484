/* Uses most of the interface between generated code and libacc. It includes nothing, so that its translations are short
 * and suit any machine. It exits with the number of the first check that fails. */
int printf(const char *format, ...);
void *malloc(unsigned long bytes);
void free(void *block);
double sqrt(double value);

enum { COUNT = 1000 };

struct vector {
    int count;
    double *items;
};

static double factor = 2;
#pragma acc declare copyin(factor)

#pragma acc routine seq
static double scaled(double value)
{
    return factor * value;
}

int main(void)
{
    static double items[COUNT];
    struct vector vector = {COUNT, items};
    double sum = 0;
    int bins[4] = {0, 0, 0, 0};
    int offsets[2] = {1, 3};
#pragma acc enter data copyin(vector) create(vector.items[0 : COUNT])
#pragma acc parallel loop async(1) firstprivate(offsets)
    for (int i = 0; i < COUNT; i++)
        items[i] = sqrt((double)i * i) + offsets[0];
#pragma acc kernels wait(1) present(vector)
    for (int i = 0; i < COUNT; i++)
        sum += scaled(vector.items[i]);
#pragma acc parallel loop gang copy(bins)
    for (int i = 0; i < 10; i++) {
        int *own = malloc(sizeof *own), total = 0;
#pragma acc loop vector reduction(+ : total)
        for (int j = 0; j < 100; j++)
            total += (int)items[i * 100 + j];
        *own = total;
#pragma acc atomic
        bins[i % 4] += *own;
        free(own);
    }
#pragma acc update self(items[COUNT - 1 : 1])
#pragma acc serial
    printf("%d on the device\n", (int)items[6]);
#pragma acc exit data delete (vector.items[0 : COUNT], vector)
    if (sum != COUNT * (COUNT + 1.0))
        return 1;
    if (bins[0] + bins[1] + bins[2] + bins[3] != COUNT * (COUNT + 1) / 2)
        return 2;
    return items[COUNT - 1] == COUNT ? 0 : 3;
}
