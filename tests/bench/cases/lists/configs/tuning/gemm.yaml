GlobalParameters: {ISA: [[9, 4, 2]], NumWarmups: 1}
BenchmarkProblems:
- - {DataType: s, Batched: true, TransposeB: 0}
  - ForkParameters:
    - MatrixInstruction: [[16, 16, 4, 1]]
    - DepthU: 16
    BenchmarkFinalParameters:
    - ProblemSizes:
      - Exact: [5, 6, 1, 7]
      - Range: [[16, 16, 16, 128], 0, [1], [32, 64]]
