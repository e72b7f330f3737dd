GlobalParameters: {ISA: [[9, 4, 2]], MinimumRequiredVersion: 6.0.0}
BenchmarkProblems:
- - {DataType: s, Batched: true, TransposeB: 0}
  - ForkParameters:
    - MatrixInstruction: [[16, 16, 4, 1, 1, 2, 2, 2, 2]]
    - DepthU: [16, 32]
    BenchmarkFinalParameters:
    - ProblemSizes:
      - Exact: [5, 6, 1, 7]
      - Range: [[16, 16, 16, 128], 0, [1], [32, 64]]
