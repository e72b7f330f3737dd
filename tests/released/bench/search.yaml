GlobalParameters: {MinimumRequiredVersion: 5.0.0, ISA: [[9, 4, 2]]}
BenchmarkProblems:
- - {DataType: S, Batched: true, UseBias: 1, Activation: true, ActivationType: all}
  - ForkParameters: [WorkGroup: [[8, 8, 1]], ThreadTile: [[1, 1], [2, 1]], DepthU: [4, 8]]
    BenchmarkFinalParameters:
    - ProblemSizes: [Exact: {sizes: [20, 12, 2, 8], stridesA: [1, 24, 400]}, Range: [[8, 16], 0, [1], [8]]]
    - BiasTypeArgs: [S]
    - ActivationArgs: [[Enum: relu]]
Backend:
  Name: ductile
  Config:
    pop_size: 3
    n_gen: 1
    weights: {DepthU: [1, 2.5]}
    selection: {name: roulette_wheel}
    mutation: {prob: 0.00001, weights: {DepthU: 2}}
