GlobalParameters: {ISA: [[9, 4, 2]], NumWarmups: 1}
BenchmarkProblems:
- - {DataType: s, Batched: true, TransposeB: 0}
  - ForkParameters:
    - MatrixInstruction: [[16, 16, 4, 1, 1, 2, 2, 2, 2]]
    - DepthU: [16, 32]
    BenchmarkFinalParameters:
    - ProblemSizes:
      - Exact: [5, 6, 7]
      - Range: [[16, 16, 16, 128], 0, [1], [1, 0, 9]]
      - Range: [[16, 16, 16, 128], 0, [1], [1, 1, 900000]]
      - Exact: [100, 70, 2, 50, 1, 1, 1, 1]
