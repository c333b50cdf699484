// System calls of every shape reach memory that a region has taken.
// REDEFINE: %{flags} = -D_GNU_SOURCE -DCL_TARGET_OPENCL_VERSION=120 -Wl,--no-as-needed,-lOpenCL
// RUN: rm -rf %t.dir && mkdir %t.dir && cd %t.dir
// RUN: %{run-managed}
// RUN: not %t pipe 2>&1 | grep 'aio_write: error: a request in managed memory must be for a file'
//
// So do those of a program that has no shims, for the memory of a library that it loads.
// RUN: %accc -ta=tesla:managed %{flags} -shared -fPIC -Dmain=run %s -o %t.so
// RUN: cc %S/Inputs/load.c -o %t.load -ldl && %t.load %t.so 2>&1 | grep 'warning: managed memory is copied back'
// RUN: env LD_PRELOAD=%t.so %t.load %t.so 2>&1 | count 0
#include <CL/cl.h>
#include <aio.h>
#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { BYTES = 1 << 20 };

static char *data;

/* It loads a pointer, and so takes the whole heap. */
static void fill(char value)
{
    char **table = malloc(sizeof *table);
    *table = data;
#pragma acc parallel loop
    for (int i = 0; i < BYTES; i++)
        (*table)[i] = value;
    free(table);
}

static void raw_calls(int file, const int ends[2])
{
    fill('a');
    assert(data[0] == 'a' && syscall(SYS_write, file, data, BYTES) == BYTES);
    fill(0);
    assert(syscall(SYS_getcwd, data, BYTES) > 0 && data[0] == '/');
    fill(0);
    assert(write(ends[1], "abc", 3) == 3 && ioctl(ends[0], FIONREAD, data) == 0 && *(int *)data == 3);
    fill(0);
    assert(fcntl(file, F_GETLK, data) == 0 && ((struct flock *)data)->l_type == F_UNLCK);
    fill(0);
    assert(sched_getaffinity(0, sizeof(cpu_set_t), (cpu_set_t *)data) == 0 && CPU_COUNT((cpu_set_t *)data) > 0);
    char *name = strdup("folder");
    fill(0);
    assert(mkdirat(AT_FDCWD, name, 0700) == 0 && rmdir(name) == 0);
    free(name);

    /* A bad address is still reported, and a call that succeeds leaves errno alone. */
    fill(0);
    assert(syscall(SYS_getcwd, 1, BYTES) == -1 && errno == EFAULT);
    errno = EDOM;
    assert(fcntl(file, F_GETFD) >= 0 && errno == EDOM);
}

static void messages(void)
{
    int ends[2];
    char got[4];
    assert(socketpair(AF_UNIX, SOCK_DGRAM, 0, ends) == 0);
    fill('m');
    struct mmsghdr message = {.msg_hdr = {.msg_iov = &(struct iovec){data, sizeof got}, .msg_iovlen = 1}};
    assert(sendmmsg(ends[0], &message, 1, 0) == 1 && recv(ends[1], got, sizeof got, 0) == 4 && got[3] == 'm');
}

static void requests(int file)
{
    struct aiocb *request = calloc(1, sizeof *request);
    *request = (struct aiocb){.aio_fildes = file, .aio_buf = data, .aio_nbytes = BYTES};
    fill('r');
    assert(aio_write(request) == 0);
    fill(0);
    while (aio_error(request) == EINPROGRESS)
        aio_suspend((const struct aiocb *[]){request}, 1, NULL);
    assert(aio_return(request) == BYTES);
    request->aio_lio_opcode = LIO_READ;
    fill(0);
    assert(lio_listio(LIO_WAIT, &request, 1, NULL) == 0 && data[BYTES - 1] == 'r');
    free(request);
}

static void programs(void)
{
    char *words[] = {strdup("sh"), strdup("-c"), strdup("exit $STATUS"), NULL};
    pid_t child;
    int status;
    putenv(strdup("STATUS=3"));
    fill(0);
    assert(posix_spawnp(&child, words[0], NULL, NULL, words, environ) == 0);
    assert(waitpid(child, &status, 0) == child && WEXITSTATUS(status) == 3);
    fill(0);
    assert(WEXITSTATUS(system(words[2])) == 3);
    unsetenv("STATUS");
}

static void opencl_calls(void)
{
    cl_platform_id platform;
    cl_device_id device;
    assert(!clGetPlatformIDs(1, &platform, NULL) && !clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, BYTES, NULL, NULL);
    fill('o');
    assert(!clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, BYTES, data, 0, NULL, NULL) && !clFinish(queue));
    fill(0);
    assert(!clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, BYTES, data, 0, NULL, NULL) && data[BYTES - 1] == 'o');
}

int main(int count, char **arguments)
{
    (void)arguments;
    int file = open("file", O_RDWR | O_CREAT | O_TRUNC, 0600), ends[2];
    assert(file >= 0 && pipe(ends) == 0);
    data = malloc(BYTES);
    raw_calls(file, ends);
    messages();
    requests(count > 1 ? ends[1] : file);
    programs();
    opencl_calls();

    char *last = strdup("true");
    fill(0);
    execlp("env", "env", "A=1", "B=2", "C=3", "D=4", "E=5", "F=6", last, (char *)NULL);
    return 1;
}
