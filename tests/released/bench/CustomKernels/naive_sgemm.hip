/* One thread for each element of D. Copy this file to start a kernel of your own.
---
custom.config:
  ProblemType: {OperationType: GEMM, DataType: S, TransposeA: false, TransposeB: false, Batched: true}
  WorkGroup: [16, 16, 1]
  ThreadTile: [1, 1]
  InternalSupportParams: {KernArgsVersion: 2}
...
*/

extern "C" __global__ void naive_sgemm(
    float *d, const float *c, const float *a, const float *b, void *e, void *bias, const void *gate,
    const void *scale_alpha, const void *scale_a, const void *scale_b, const void *scale_c,
    const void *scale_d, void *amax, void *workspace, void *counters, const void *group,
    unsigned long stride_d, unsigned long stride_c, unsigned long stride_a, unsigned long stride_b,
    unsigned long stride_bias, double alpha, double beta, unsigned m, unsigned n, unsigned batch,
    unsigned k, unsigned ldd, unsigned ldc, unsigned lda, unsigned ldb, float activation_a,
    float activation_b, unsigned activation, unsigned bias_type, unsigned gate_type,
    unsigned factor_dim, unsigned group_count, unsigned reserved) {
  const unsigned thread = __builtin_amdgcn_workitem_id_x(), tile = __builtin_amdgcn_workgroup_id_x();
  const unsigned tiles_m = (m + 15) / 16, tiles_n = (n + 15) / 16;
  const unsigned long row = tile % tiles_m * 16 + thread % 16;
  const unsigned long column = tile / tiles_m % tiles_n * 16 + thread / 16;
  const unsigned long matrix = tile / tiles_m / tiles_n;
  if (row >= m || column >= n) return;

  float sum = 0;
  for (unsigned long i = 0; i < k; ++i)
    sum += a[matrix * stride_a + i * lda + row] * b[matrix * stride_b + column * ldb + i];
  sum *= float(alpha);
  if (beta != 0) sum += float(beta) * c[matrix * stride_c + column * ldc + row];
  d[matrix * stride_d + column * ldd + row] = sum;
}
