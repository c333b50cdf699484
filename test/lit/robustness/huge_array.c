// An array of more than 4 GiB. Only a few of its pages are touched, unless there is an argument: then all of it is
// copied in, changed by a loop of more than 2^32 iterations, summed and copied out.
// RUN: %accc -ta=opencl,multicore %{warnings} %s -o %t && %t
// RUN: %if large-memory %{ env ACC_DEVICE_TYPE=opencl %t %}
#include "../Inputs/check.h"

#include <string.h>
#include <sys/mman.h>

static const long length = (1L << 32) + (1L << 27), stride = 1L << 26;

static void touch_sparsely(unsigned char *bytes)
{
    long sum = 0, far = length - 7;
    bytes[far] = 100;
#pragma acc data create(bytes[0 : length])
    {
#pragma acc update device(bytes[far : 1])
#pragma acc parallel loop
        for (long i = 0; i < length; i += stride)
            bytes[i] = (unsigned char)(i / stride + bytes[far]);
#pragma acc parallel loop reduction(+ : sum)
        for (int i = 0; i < length / stride; i++)
            sum += bytes[i * stride];
#pragma acc update self(bytes[0 : 1], bytes[1L << 32 : 1])
    }
    EXPECT(sum == 66 * 100 + 65 * 66 / 2 && bytes[0] == 100 && bytes[1L << 32] == 164);
}

static void touch_all(unsigned char *bytes)
{
    long sum = 0;
    memset(bytes, 1, (size_t)length);
#pragma acc data copy(bytes[0 : length])
    {
#pragma acc parallel loop
        for (long i = 0; i < length; i++)
            bytes[i] += (unsigned char)(i / (1L << 26));
#pragma acc parallel loop reduction(+ : sum)
        for (long i = 0; i < length; i++)
            sum += bytes[i];
    }
    EXPECT(sum == length + 65 * 66 / 2 * stride);
    EXPECT_EACH(length / 4093, bytes[i * 4093] == 1 + i * 4093 / stride);
    EXPECT(bytes[length - 1] == 66);
}

int main(int argc, char **argv)
{
    (void)argv;
    unsigned char *bytes =
        mmap(NULL, (size_t)length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (bytes == MAP_FAILED)
        return 2;
    (argc > 1 ? touch_all : touch_sparsely)(bytes);
    return failures;
}
