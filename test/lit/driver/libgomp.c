// libgomp defines the OpenACC routines too. However it is linked, the program gets libacc's.
// DEFINE: %{link} = env ACCC_CC=gcc %accc -ta=multicore
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %{link} -mp -fPIC -c %s -o both.o && gcc -fopenmp -DMAIN -c %s -o main.o
// RUN: gcc -print-file-name=libgomp.so > shared && gcc -print-file-name=libgomp.a > archive
//
// RUN: %{link} -mp main.o both.o && ./a.out
// RUN: %{link} main.o both.o -lgomp && ./a.out
// RUN: %{link} main.o both.o -l gomp && ./a.out
// RUN: %{link} main.o both.o -Xlinker -lgomp && ./a.out
// RUN: %{link} -Wl,--no-as-needed,-lgomp main.o both.o && ./a.out
// RUN: %{link} -mp main.o both.o @shared && ./a.out
// RUN: %{link} -static-libacc main.o both.o -lgomp && ./a.out 2>&1 | count 0
//
// As an archive:
// RUN: %{link} -mp -static main.o both.o && ./a.out
// RUN: %{link} -static main.o both.o -lgomp && ./a.out
// RUN: %{link} main.o both.o @archive && ./a.out && readelf -d a.out | not grep libgomp
// RUN: %{link} main.o both.o -l:libgomp.a && ./a.out && readelf -d a.out | not grep libgomp
// RUN: %{link} main.o both.o -Wl,-Bstatic -lgomp -Wl,-Bdynamic && ./a.out && readelf -d a.out | not grep libgomp
// RUN: %{link} main.o both.o -Wl,-Bstatic,-Bdynamic -lgomp && ./a.out && readelf -d a.out | grep libgomp
//
// Loaded ahead of libacc, by a program that accc did not link:
// RUN: %{link} -mp -shared both.o -o libboth.so && gcc -fopenmp main.o ./libboth.so && ./a.out 2>&1 | count 0
// RUN: %{link} -mp main.o both.o && env LD_PRELOAD=libgomp.so.1 ./a.out 2>&1 | count 0
//
// Other links can get it wrong: by their order, by naming neither library, or with the archive.
// RUN: gcc main.o both.o -lgomp -L%{build}/lib -Wl,-rpath,%{build}/lib -lacc
// RUN: not ./a.out 2>&1 | FileCheck %s -DFILE=a.out
// RUN: gcc -shared both.o -o libboth.so && gcc -fopenmp main.o ./libboth.so -Wl,--allow-shlib-undefined
// RUN: not env LD_PRELOAD='libgomp.so.1 %{build}/lib/libacc.so.2' ./a.out 2>&1 | FileCheck %s -DFILE=libboth.so
// RUN: gcc main.o both.o -L%{build}/lib -Wl,-rpath,%{build}/lib -lacc @archive
// RUN: not ./a.out 2>&1 | FileCheck %s -DFILE=a.out
//
// So can a program that has no region of its own.
// RUN: %{link} -mp -shared both.o -o libboth.so && gcc -fopenmp -DMAIN -DCALLS %s ./libboth.so
// RUN: not ./a.out 2>&1 | FileCheck %s -DFILE=a.out
// CHECK: error: the OpenACC routines that {{.*}}[[FILE]]' calls are libgomp's
// CHECK-NEXT: note: link it again
#include <assert.h>
#include <openacc.h>

enum { THREADS = 3 };

int count_threads(void);

#ifdef MAIN
int main(void)
{
#ifdef CALLS
    acc_wait_all();
#endif
    int threads = 0;
#pragma omp parallel num_threads(THREADS) reduction(+ : threads)
    threads++;
    assert(threads == THREADS && count_threads() == THREADS);
    return 0;
}
#else
int count_threads(void)
{
    assert(acc_get_device_type() == acc_device_multicore);
    int threads = 0;
#pragma omp parallel num_threads(THREADS) reduction(+ : threads)
    {
#pragma acc serial copy(threads)
        threads++;
    }
    return threads;
}
#endif
