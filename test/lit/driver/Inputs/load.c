#include <dlfcn.h>
#include <stdio.h>

int main(int argument_count, char **arguments)
{
    for (int i = 1; i < argument_count; i++) {
        void *library = dlopen(arguments[i], RTLD_NOW);
        if (!library) {
            fprintf(stderr, "%s\n", dlerror());
            return 1;
        }
        long (*sum_below)(int) = (long (*)(int))dlsym(library, "sum_below");
        printf("sum %ld\n", sum_below(100));
        dlclose(library);
    }
    return 0;
}
