rocprofiler-sdk:
  counters:
  - {name: TCC_HIT_sum, definitions: [architectures: [gfx942, gfx950]]}
  - {name: TCC_MISS_sum, definitions: [architectures: [gfx950]]}
