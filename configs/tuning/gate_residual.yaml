# A gated layer on RDNA 4: D = gate * silu(A B) + gate, from 8-bit floats with a scale each.
GlobalParameters:
  MinimumRequiredVersion: 5.0.0
  ISA: [[12, 0, 1]]
  DataInitTypeBeta: 0

BenchmarkProblems:
  - - OperationType: GEMM
      DataType: F8
      DestDataType: B
      ComputeDataType: S
      HighPrecisionAccumulate: true
      TransposeA: true
      TransposeB: false
      Batched: true
      UseScaleAB: Scalar
      Activation: true
      ActivationType: hipblaslt_all
      UseGateResidual: true
      GateResidualDataTypeList: [S, B]
    - ForkParameters:
        - MatrixInstruction:
            - [16, 16, 16, 1, 1, 2, 2, 2, 2]
        - DepthU: [64]
        - SourceSwap: [false, true]
      BenchmarkFinalParameters:
        - ProblemSizes:
            - Exact: [4096, 100, 1, 1024]
        - GateTypeArgs: [S, B]
        - ActivationArgs:
            - [Enum: silu]
