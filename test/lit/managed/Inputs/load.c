/* Runs the function `run` of a library. */
#include <dlfcn.h>
#include <stdlib.h>

int main(int count, char **arguments)
{
    unsetenv("LD_PRELOAD");
    void *library = dlopen(arguments[count - 1], RTLD_NOW);
    return !library || ((int (*)(int, char **))dlsym(library, "run"))(1, arguments);
}
