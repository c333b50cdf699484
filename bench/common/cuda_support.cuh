/* Device arrays, error checks and reductions for the CUDA twins. */
#ifndef BENCH_COMMON_CUDA_SUPPORT_CUH
#define BENCH_COMMON_CUDA_SUPPORT_CUH

#include "applications.h"
#include "kernels.h"

#include <cstdio>
#include <cstdlib>

constexpr int BLOCK = 256, WARP = 32;

inline void check(cudaError_t error)
{
    if (error != cudaSuccess) {
        fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(error));
        exit(EXIT_FAILURE);
    }
}

inline void finish()
{
    check(cudaGetLastError());
    check(cudaDeviceSynchronize());
}

inline unsigned blocks_for(long count, int block = BLOCK)
{
    return (count + block - 1) / block;
}

/* Enough blocks to fill the device, for kernels that stride over their data. */
inline unsigned resident_blocks()
{
    int multiprocessors, threads;
    check(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
    check(cudaDeviceGetAttribute(&threads, cudaDevAttrMaxThreadsPerMultiProcessor, 0));
    return multiprocessors * (threads / BLOCK);
}

template <typename T> struct device_array {
    T *data;
    size_t bytes;

    explicit device_array(size_t count, const T *host = nullptr) : bytes(count * sizeof(T))
    {
        check(cudaMalloc(&data, bytes));
        if (host)
            copy_from(host);
    }
    device_array(const device_array &) = delete;
    ~device_array()
    {
        cudaFree(data);
    }
    operator T *() const
    {
        return data;
    }
    void copy_from(const T *host)
    {
        check(cudaMemcpy(data, host, bytes, cudaMemcpyHostToDevice));
    }
    void copy_to(T *host) const
    {
        check(cudaMemcpy(host, data, bytes, cudaMemcpyDeviceToHost));
    }
    void zero()
    {
        check(cudaMemsetAsync(data, 0, bytes));
    }
};

struct add {
    __device__ double operator()(double x, double y) const
    {
        return x + y;
    }
};

/* Over each group of `width` lanes; the result is in the group's first. */
template <int width, typename Combine> __device__ double reduce_lanes(double value, Combine combine)
{
    for (int distance = width / 2; distance; distance /= 2)
        value = combine(value, __shfl_down_sync(~0u, value, distance, width));
    return value;
}

/* Over a one-dimensional block of BLOCK threads; the result is in thread 0. */
template <typename Combine> __device__ double reduce_block(double value, Combine combine)
{
    __shared__ double partials[BLOCK / WARP];
    value = reduce_lanes<WARP>(value, combine);
    if (threadIdx.x % WARP == 0)
        partials[threadIdx.x / WARP] = value;
    __syncthreads();
    if (threadIdx.x < WARP)
        value = reduce_lanes<BLOCK / WARP>(partials[threadIdx.x % (BLOCK / WARP)], combine);
    return value;
}

#endif
