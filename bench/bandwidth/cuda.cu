/* The driver's own copy within the device. */
#include "cuda_support.cuh"

double bandwidth(int n, double *host_a, const double *host_b, const double *)
{
    device_array<double> a(n), b(n, host_b);
    while (bench_repeat()) {
        check(cudaMemcpyAsync(a, b, a.bytes, cudaMemcpyDeviceToDevice));
        finish();
    }
    a.copy_to(host_a);
    return 2.0 * a.bytes / bench_seconds();
}
