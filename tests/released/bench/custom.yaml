GlobalParameters: {MinimumRequiredVersion: 5.0.0, ISA: [[9, 4, 2]]}
BenchmarkProblems:
- - {DataType: S, TransposeA: false, TransposeB: false, Batched: true}
  - ForkParameters:
    CustomKernels: [naive_sgemm]
    BenchmarkFinalParameters: [ProblemSizes: [Exact: [20, 12, 2, 8]]]
