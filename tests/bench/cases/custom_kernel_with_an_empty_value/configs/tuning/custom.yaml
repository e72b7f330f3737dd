# A hand-written kernel, from CustomKernels/, beside a generated one that uses no matrix instruction.
GlobalParameters:
  MinimumRequiredVersion: 5.0.0
  ISA: [[9, 4, 2]]

BenchmarkProblems:
  - - OperationType: GEMM
      DataType: S
      TransposeA: false
      TransposeB: false
      Batched: true
    - ForkParameters:
        - WorkGroup: [[16, 8, 1]]
        - ThreadTile: [[2, 4]]
        - DepthU: [8]
      CustomKernels: [naive_sgemm]
      BenchmarkFinalParameters:
        - ProblemSizes:
            - Exact: [100, 70, 2, 50]
