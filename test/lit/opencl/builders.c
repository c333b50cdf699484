// Other processes build a program's files ahead of their launches. The program cannot tell, and leaves none behind.
// RUN: rm -rf %t && mkdir %t && cd %t
// DEFINE: %{file} = %accc -O1 -ta=opencl -fPIC -c %S/Inputs/adding.c
// RUN: %{file} -DNAME=first -o first.o && %{file} -DNAME=second -o second.o
// RUN: %{file} -DNAME=broken -DAMOUNT=poison -o broken.o
// RUN: %{file} -DNAME=late -o late.o && %{file} -DNAME=unused -o unused.o && %{file} -DNAME=spare -o spare.o
// RUN: %accc -ta=opencl -shared late.o unused.o spare.o -o plugin.so
// RUN: %accc -ta=opencl %{warnings} %s first.o second.o broken.o -ldl -o program
// DEFINE: %{run} = env ACC_OPENCL_BUILDERS=2 ACC_OPENCL_OPTIONS=-Du_poison=@
//
// RUN: %{run} ACC_OPENCL_CACHE=cache ./program ahead 2>&1 | count 0
// RUN: %{run} ACC_OPENCL_CACHE=off ./program interrupted 2>&1 | count 0
// RUN: %{run} ACC_OPENCL_CACHE=off not ./program broken 2>&1 | FileCheck %s
// CHECK: adding.c:5: error: the OpenCL compiler for '{{.*}}' refuses the device code of {{.*}}adding.c
//
// RUN: env ACC_OPENCL_BUILDERS=many not ./program broken 2>&1 | FileCheck %s --check-prefix=SETTING
// SETTING: ACC_OPENCL_BUILDERS is 'many', but must be a whole number from 0 to 32
#include <assert.h>
#include <dlfcn.h>
#include <glob.h>
#include <openacc.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

int first(int amount), second(int amount), broken(int amount);

static void await_entries(size_t count)
{
    for (size_t found = 0; found < count; usleep(10000)) {
        glob_t entries;
        found = glob("cache/*.accprogram", 0, NULL, &entries) == 0 ? entries.gl_pathc : 0;
        globfree(&entries);
    }
}

static void *load_and_launch(void)
{
    void *plugin = dlopen("./plugin.so", RTLD_NOW);
    assert(plugin);
    assert(((int (*)(int))dlsym(plugin, "late"))(3) == 5250);
    return plugin;
}

/* Files reach the cache without being launched. One entry is libacc's own, and the broken file has none. */
static void ahead(void)
{
    acc_init(acc_device_opencl);
    assert(waitpid(-1, NULL, WNOHANG) == -1);
    await_entries(3);
    assert(first(1) == 5050 && second(2) == 5150);
    load_and_launch();
    await_entries(6);
}

/* Each of these comes just after builders have been given work. */
static void interrupted(void)
{
    acc_init(acc_device_opencl);
    pid_t child = fork();
    if (child == 0)
        exit(0);
    int status = 1;
    assert(wait(&status) == child && status == 0);
    dlclose(load_and_launch());
    dlclose(load_and_launch());
    acc_shutdown(acc_device_opencl);
    acc_init(acc_device_opencl);
    assert(second(2) == 5150);
    acc_shutdown(acc_device_opencl);
    acc_init(acc_device_opencl);
}

int main(int count, char **arguments)
{
    assert(count == 2);
    if (strcmp(arguments[1], "broken") == 0)
        return first(1) + broken(1) == 0;
    /* This process adopts the builders, and so waits for each of them to end. */
    assert(prctl(PR_SET_CHILD_SUBREAPER, 1) == 0);
    pid_t program = fork();
    if (program == 0) {
        (strcmp(arguments[1], "ahead") == 0 ? ahead : interrupted)();
        return 0;
    }
    int result = 1, status;
    for (pid_t ended; (ended = wait(&status)) > 0;)
        result = ended == program ? status != 0 : result;
    return result;
}
