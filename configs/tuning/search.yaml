# A genetic search of 10,368 permutations. A real one takes a larger pop_size and n_gen.
GlobalParameters:
  MinimumRequiredVersion: 5.0.0
  ISA: [[9, 5, 0]]

BenchmarkProblems:
  - - OperationType: GEMM
      DataType: B
      DestDataType: B
      ComputeDataType: S
      HighPrecisionAccumulate: true
      TransposeA: true
      TransposeB: false
      Batched: true
    - ForkParameters:
        - MatrixInstruction:
            - [16, 16, 32, 1, 1, 2, 2, 2, 2]
            - [16, 16, 32, 1, 1, 4, 2, 1, 4]
            - [32, 32, 16, 1, 1, 2, 2, 2, 2]
        - DepthU: [32, 64, 128]
        - PrefetchGlobalRead: [1, 2]
        - 1LDSBuffer: [0, 1]
        - LdsPadA: [0, 8, 16]
        - LdsPadB: [0, 8, 16]
        - SourceSwap: [false, true]
        - WorkGroupMapping: [1, 4, 8, 16]
        - WorkGroupMappingXCC: [1, 8]
        - GlobalSplitU: [1, 2]
      BenchmarkFinalParameters:
        - ProblemSizes:
            - Exact: [8192, 512, 1, 4096]

Backend:
  Name: ductile
  Config: {pop_size: 4, n_gen: 2, seed: 1}
