Against the peak:
  Active CUs:
    plain: Compute units that had work.
    rst: Compute units that had work.
    unit: CUs
    panel_unit: CUs
  Matrix Rate (F16):
    plain: Matrix operations a second on 16-bit floats.
    rst: Matrix operations a second on 16-bit floats.
    unit: GFLOP/s
    panel_unit: GFLOP/s
  Matrix Rate (F8):
    plain: Matrix operations a second on 8-bit floats.
    rst: Matrix operations a second on 8-bit floats.
    unit: GFLOP/s
    panel_unit: GFLOP/s
  Matrix Rate (F6F4):
    plain: Matrix operations a second on 6-bit and 4-bit floats.
    rst: Matrix operations a second on 6-bit and 4-bit floats.
    unit: GFLOP/s
    panel_unit: GFLOP/s
Launch:
  Wavefronts:
    plain: Wavefronts that the dispatch started.
    rst: Wavefronts that the dispatch started.
    unit: Wavefronts
    panel_unit: Wavefronts
  Vector Registers:
    plain: Vector registers reserved for each work-item.
    rst: Vector registers reserved for each work-item.
    unit: Registers
    panel_unit: Registers
Time:
  Duration:
    plain: Time from the start of the dispatch to its end.
    rst: Time from the start of the dispatch to its end.
    unit: ns
    panel_unit: ns
  GPU Busy:
    plain: The share of cycles in which the GPU had work.
    rst: The share of cycles in which the GPU had work.
    unit: Percent
    panel_unit: Percent
  Resident Cycles:
    plain: Cycles that wavefronts spent on a compute unit, running or waiting.
    rst: Cycles that wavefronts spent on a compute unit, running or waiting.
    unit: Cycles per Normalization Unit
    panel_unit: Cycles per Normalization Unit
Mix:
  Vector ALU:
    plain: Instructions that work on every lane.
    rst: Instructions that work on every lane.
    unit: Instructions per Normalization Unit
    panel_unit: Instructions per Normalization Unit
  Scalar ALU:
    plain: Instructions that work once for a whole wavefront.
    rst: Instructions that work once for a whole wavefront.
    unit: Instructions per Normalization Unit
    panel_unit: Instructions per Normalization Unit
  LDS Latency:
    plain: Cycles from issuing an LDS instruction to its result.
    rst: Cycles from issuing an LDS instruction to its result.
    unit: Cycles
    panel_unit: Cycles
Traffic:
  Hit Rate:
    plain: The share of lookups that found their line.
    rst: The share of lookups that found their line.
    unit: Percent
    panel_unit: Percent
  Misses:
    plain: Lookups that did not find their line.
    rst: Lookups that did not find their line.
    unit: Lookups per Normalization Unit
    panel_unit: Lookups per Normalization Unit
  Memory Reads:
    plain: Reads that the cache passed on to memory.
    rst: Reads that the cache passed on to memory.
    unit: Requests per Normalization Unit
    panel_unit: Requests per Normalization Unit
