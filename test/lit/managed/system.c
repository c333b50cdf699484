// The C library, the kernel, threads, children and exit handlers all see what a region wrote.
// REDEFINE: %{flags} = -D_GNU_SOURCE -pthread
// RUN: rm -rf %t.dir && mkdir %t.dir && cd %t.dir
// RUN: %{run-managed}
// RUN: %accc -ta=tesla:managed %{flags} -D_FORTIFY_SOURCE=2 -D_FILE_OFFSET_BITS=64 %s -o %t && %t
#include <assert.h>
#include <fcntl.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { BYTES = 3 << 20, THREADS = 4 };

static char *data;

static void fill(char *bytes, int count, char value)
{
#pragma acc parallel loop
    for (int i = 0; i < count; i++)
        bytes[i] = value;
}

static int count_of(const char *bytes, char value)
{
    int count = 0;
#pragma acc parallel loop reduction(+ : count)
    for (int i = 0; i < BYTES; i++)
        count += bytes[i] == value;
    return count;
}

static void files(void)
{
    char *path = strdup("----");
    fill(path, 4, 'f');
    FILE *file = fopen(path, "w+");
    assert(file);
    char *buffer = malloc(BUFSIZ);
    setvbuf(file, buffer, _IOFBF, BUFSIZ);
    fill(data, BYTES, 'a');
    assert(fwrite(data, 1, BYTES, file) == BYTES && fflush(file) == 0);
    fill(data, BYTES, 'b');
    assert(write(fileno(file), data, BYTES) == BYTES);
    fill(data, BYTES, 'c');
    assert(writev(fileno(file), &(struct iovec){data, BYTES}, 1) == BYTES);

    fill(data, BYTES, 0);
    fseek(file, 0, SEEK_SET);
    assert(fread(data, 1, BYTES, file) == BYTES && count_of(data, 'a') == BYTES);
    assert(pread(fileno(file), data, BYTES, BYTES) == BYTES && count_of(data, 'b') == BYTES);
    assert(pread(fileno(file), data, BYTES, 2 * BYTES) == BYTES && count_of(data, 'c') == BYTES);

    struct stat *status = malloc(sizeof *status);
    fill((char *)status, sizeof *status, 0);
    assert(stat("ffff", status) == 0 && status->st_size == 3 * BYTES);

    /* The C library resizes the program's block, and the program frees one of the library's. */
    size_t size = 5;
    fseek(file, 0, SEEK_SET);
    assert(getline(&path, &size, file) == 3 * BYTES && count_of(path, 'a') == BYTES);
    free(path);
    assert(asprintf(&path, "%d", 12) == 2);
    free(path);
    fclose(file);
    free(buffer);
    free(status);
}

static void *increment(void *argument)
{
    for (long i = (long)argument; i < BYTES; i += THREADS)
        data[i]++;
    return NULL;
}

static void *take_turns(void *unused)
{
    char *own = malloc(100);
    for (char round = 0; round < 50; round++) {
        fill(own, 99, round);
        own[99] = round;
        assert(memcmp(own, own + 1, 99) == 0);
    }
    free(own);
    return unused;
}

static void in_threads(void *(*run)(void *))
{
    pthread_t threads[THREADS];
    for (long i = 0; i < THREADS; i++)
        assert(pthread_create(&threads[i], NULL, run, (void *)i) == 0);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
}

static void child(void)
{
    int status;
    fill(data, BYTES, 'g');
    if (fork() == 0)
        _exit(data[BYTES - 1]++ == 'g' ? 0 : 1);
    assert(wait(&status) > 0 && status == 0 && count_of(data, 'g') == BYTES);
}

static sigjmp_buf recovery;

static void recover(int number)
{
    siglongjmp(recovery, number);
}

static void own_handler(void)
{
    volatile char *forbidden = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    volatile int has_read = 0;
    fill(data, BYTES, 'h');
    signal(SIGSEGV, recover);
    if (!sigsetjmp(recovery, 1)) {
        has_read = data[5] == 'h';
        *forbidden = 1;
        abort();
    }
    assert(has_read && signal(SIGSEGV, SIG_DFL) == recover);
}

static void check_at_exit(void)
{
    assert(data[BYTES / 2] == 'z');
}

int main(void)
{
    atexit(check_at_exit);
    data = malloc(BYTES);
    files();
    fill(data, BYTES, 'd');
    in_threads(increment);
    assert(count_of(data, 'e') == BYTES);
    in_threads(take_turns);
    child();
    own_handler();
    fill(data, BYTES, 'z');
    return 0;
}
