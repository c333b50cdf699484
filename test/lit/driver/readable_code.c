// The code that -keep saves is shallow, and computes each trip count once in a kernel and once on the host.
// RUN: rm -rf %t && mkdir %t && cd %t
// DEFINE: %{depth} = awk '/^[^#"]/ { depth += gsub(/\{/, "") - gsub(/\}/, ""); if (depth > most) most = depth } \
// DEFINE:   END { print "depth", most; exit most < 4 || most > 8 }'
// RUN: %accc -ta=multicore -O2 -keep -c %S/../../../examples/jacobi.c
// RUN: %{depth} jacobi.acc.c
// RUN: FileCheck %s --check-prefix=EXAMPLE < jacobi.acc.c
// RUN: %accc -ta=opencl -O2 -keep -c %S/../../../examples/jacobi.c
// RUN: %{depth} jacobi.acc.cl
// RUN: FileCheck %s --check-prefix=EXAMPLE < jacobi.acc.cl
// EXAMPLE: {{__acc_run_sweep|k_sweep}}_{{.*}}(
// EXAMPLE-NOT: {{102[23]|1024 - 1}}
// EXAMPLE-COUNT-2: long __acc_{{.*}}1022
// EXAMPLE-NOT: {{102[23]|1024 - 1}}
// EXAMPLE: {{^}}}

// RUN: %accc -ta=opencl -O2 -keep -c %s
// RUN: FileCheck %s --check-prefix=HOST < readable_code.acc.c
// RUN: FileCheck %s --check-prefix=KERNEL < readable_code.acc.cl
// HOST: .target == ACCC_TARGET_OPENCL) {
// HOST: long __acc_{{.*}} rows - 1{{.*}}
// HOST-NEXT: long __acc_{{.*}} columns - 1{{.*}}
// HOST-NOT: {{(rows|columns) - 1}}
// HOST: .row_lanes =
// KERNEL: long __acc_{{.*}}u_rows - 1{{.*}}
// KERNEL-NEXT: long __acc_{{.*}}u_columns - 1{{.*}}
// KERNEL-NOT: u_{{rows|columns}} - 1
// KERNEL: {{^[}]}}
void smooth(int rows, int columns, double (*restrict to)[4096], double (*restrict from)[4096])
{
#pragma acc parallel loop collapse(2) present(to[0:rows], from[0:rows])
    for (int i = 1; i < rows - 1; i++)
        for (int j = 1; j < columns - 1; j++)
            to[i][j] = from[i - 1][j] + from[i + 1][j] + from[i][j - 1] + from[i][j + 1];
}
