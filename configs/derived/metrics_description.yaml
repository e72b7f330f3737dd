Against the peak:
  Active CUs:
    rst: Compute units that had work.
    unit: CUs
  Matrix Rate (F16):
    rst: Matrix operations a second on 16-bit floats.
    unit: GFLOP/s
  Matrix Rate (F8):
    rst: Matrix operations a second on 8-bit floats.
    unit: GFLOP/s
  Matrix Rate (F6F4):
    rst: Matrix operations a second on 6-bit and 4-bit floats.
    unit: GFLOP/s
Launch:
  Wavefronts:
    rst: Wavefronts that the dispatch started.
    unit: Wavefronts
  Vector Registers:
    rst: Vector registers reserved for each work-item.
    unit: Registers
Time:
  Duration:
    rst: Time from the start of the dispatch to its end.
    unit: ns
  GPU Busy:
    rst: The share of cycles in which the GPU had work.
    unit: Percent
  Resident Cycles:
    rst: Cycles that wavefronts spent on a compute unit, running or waiting.
    unit: Cycles per Normalization Unit
Mix:
  Vector ALU:
    rst: Instructions that work on every lane.
    unit: Instructions per Normalization Unit
  Scalar ALU:
    rst: Instructions that work once for a whole wavefront.
    unit: Instructions per Normalization Unit
  LDS Latency:
    rst: Cycles from issuing an LDS instruction to its result.
    unit: Cycles
Traffic:
  Hit Rate:
    rst: The share of lookups that found their line.
    unit: Percent
  Misses:
    rst: Lookups that did not find their line.
    unit: Lookups per Normalization Unit
  Memory Reads:
    rst: Reads that the cache passed on to memory.
    unit: Requests per Normalization Unit
