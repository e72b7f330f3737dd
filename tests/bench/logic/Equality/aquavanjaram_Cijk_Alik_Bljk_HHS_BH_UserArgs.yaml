- {MinimumRequiredVersion: 4.33.0}
- aquavanjaram
- gfx942
- [Device 0049]
- Batched: true
  ComputeDataType: 0
  DataType: 4
  DestDataType: 4
  HighPrecisionAccumulate: true
  OperationType: GEMM
  TransposeA: true
  TransposeB: false
- - AssertSummationElementMultiple: 1
    CustomKernelName: ''
    DepthU: 32
    GlobalSplitU: 1
    ISA: [9, 4, 2]
    LoopIters: 2
    MacroTile0: 64
    MacroTile1: 64
    MatrixInstruction: [16, 16, 16, 1]
    ProblemType:
      Batched: true
      ComputeDataType: 0
      DataType: 4
      DestDataType: 4
      HighPrecisionAccumulate: true
      OperationType: GEMM
      TransposeA: true
      TransposeB: false
    SolutionIndex: 0
  - AssertSummationElementMultiple: 1
    CustomKernelName: ''
    DepthU: 32 # 64 spills
    GlobalSplitU: 1
    ISA: [9, 4, 2]
    LoopIters: 2
    MacroTile0: 128
    MacroTile1: 128
    MatrixInstruction: [16, 16, 16, 1]
    ProblemType:
      Batched: true
      ComputeDataType: 0
      DataType: 4
      DestDataType: 4
      HighPrecisionAccumulate: true
      OperationType: GEMM
      TransposeA: true
      TransposeB: false
    SolutionIndex: 1
  - AssertSummationElementMultiple: 32
    CustomKernelName: ''
    DepthU: 64
    GlobalSplitU: 1
    ISA: [9, 4, 2]
    LoopIters: 4
    MacroTile0: 32
    MacroTile1: 16
    MatrixInstruction: [16, 16, 16, 1]
    ProblemType:
      Batched: true
      ComputeDataType: 0
      DataType: 4
      DestDataType: 4
      HighPrecisionAccumulate: true
      OperationType: GEMM
      TransposeA: true
      TransposeB: false
    SolutionIndex: 2
- [2, 3, 0, 1]
- - - [1024, 1024, 1, 1024]
    - [0, 200.0]
  - - [4096, 4096, 1, 4096]
    - [1, 500.0]
  - - [4096, 16, 1, 4096]
    - [2, 40.0]
- null
- null
- DeviceEfficiency
- Equality
