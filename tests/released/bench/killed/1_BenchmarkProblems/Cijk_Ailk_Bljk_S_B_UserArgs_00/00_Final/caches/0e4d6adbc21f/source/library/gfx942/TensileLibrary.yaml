RocsmithFormat: 1
Target: gfx942
Dialect: V5
ProblemType:
  Input: 0
  Stored:
  - 0
  - 0
  Multiplied:
  - 0
  - 0
  Dest: 0
  Compute: 0
  HighPrecision: false
  Xf32: false
  Transposed:
  - false
  - false
  Batched: true
  Strided: true
  Grouped: false
  Beta: true
  Bias: 0
  BiasTypes: []
  BiasSource: D
  ScaleAlpha: 0
  Activations: none
  ActivationCompute: 0
  E: null
  Gradient: false
  ScaleAb: ''
  ScaleCd: false
  Amax: false
  GateTypes: []
  BatchStrides:
  - null
  - null
  BiasBatchStride: 0
  UserArgs: true
  TileAware: false
  MetadataLayout: false
  Refused: {}
Flush: null
Rejected: {}
Dropped: []
Solutions:
- Name: naive_sgemm
  CodeObject:
    File: naive_sgemm.co
    Sha256: 62f473dcc49ad3a5695bec3c17f42653339dc791d2540bc8cec98f70c908ce7f
  Source: naive_sgemm.hip
  Launch:
    Entry: naive_sgemm
    ReduceEntry: null
    Threads: 256
    MacroTile:
    - 16
    - 16
    Depth: 16
    Splits: 1
    Partials: 0
    Multiples:
    - 1
    - 1
    - 1
  WaveSize: 64
  NotLaunchable: null
  Resources:
    vgprs: 10
    agprs: 0
    sgprs: 34
    vgprSpills: 0
    sgprSpills: 0
    ldsBytes: 0
    scratchBytes: 0
    occupancy:
      waves: 8
      limiter: waveSlots
  Parameters:
    CustomKernelName: naive_sgemm
    EnableMatrixInstruction: false
    InternalSupportParams:
      KernArgsVersion: 2
      SupportCustomStaggerU: true
      SupportCustomWGM: true
      SupportUserGSU: true
      UseSFC: false
      UseUniversalArgs: true
    LocalSplitU: 1
    MacroTile0: 16
    MacroTile1: 16
    MatrixInstruction: []
    NumThreads: 256
    ThreadTile:
    - 1
    - 1
    WavefrontSize: 64
    WorkGroup:
    - 16
    - 16
    - 1
