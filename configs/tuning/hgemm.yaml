# Half-precision GEMM with a bias and an activation, on the matrix cores of an MI300.
GlobalParameters:
  MinimumRequiredVersion: 5.0.0
  ISA: [[9, 4, 2]]
  NumWarmups: 10
  SyncsPerBenchmark: 3
  EnqueuesPerSync: 20
  SleepPercent: 0
  CSVExportWinner: true

BenchmarkProblems:
  - - OperationType: GEMM
      DataType: H
      DestDataType: H
      ComputeDataType: S
      HighPrecisionAccumulate: true
      TransposeA: true
      TransposeB: false
      Batched: true
      UseBias: 1
      Activation: true
      ActivationType: hipblaslt_all
    - ForkParameters:
        - MatrixInstruction:
            # M, N, K, blocks, blocks along M, wave tile, waves
            - [16, 16, 16, 1, 1, 2, 2, 2, 2] # 64 x 64
            - [32, 32, 8, 1, 1, 2, 2, 2, 2] # 128 x 128
        - DepthU: [32, 64]
        - PrefetchGlobalRead: [2]
        - GlobalSplitU: [1, 2]
      BenchmarkFinalParameters:
        - ProblemSizes:
            - Range: [[1024, 1024, 1024, 4096], 0, [1], [1024]]
            - Exact: [100, 70, 2, 50]
        - BiasTypeArgs: [S]
        - ActivationArgs:
            - [Enum: none]
            - [Enum: gelu]

LibraryLogic:
  ScheduleName: aquavanjaram
  ArchitectureName: gfx942
  LibraryType: Equality
