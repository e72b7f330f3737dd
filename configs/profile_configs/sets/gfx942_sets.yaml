sets:
- title: Cache behaviour
  set_option: cache
  description: How well the L2 cache serves the kernel.
  metric:
  - 17.1.0: Hit Rate
  - 17.1.2: Memory Reads
