// ---- Results that pass between threads, and between work-groups. None ever waits for another.

struct Exchange {
  Sum slices[THREADS - SLICE_THREADS][PASS_WIDTH];
{%- if sums_rows %}
  Sum row_sums[A::TILE];
{%- endif %}
  unsigned amax, arrivals;
};

// Only the threads of slice 0 get the total.
DEVICE PassSums add_slices(PassSums sums, Exchange &exchange) {
{%- if kernel.geometry.slices() > 1 %}
  if (slice() > 0) store<PASS_WIDTH>(exchange.slices[thread_id() - SLICE_THREADS], sums);
  barrier();
  for (int other = 0; slice() == 0 && other < SLICES - 1; ++other)
    sums += load<PASS_WIDTH>(exchange.slices[other * SLICE_THREADS + thread_id()]);
  barrier();
{%- endif %}
  return sums;
}

// Whether this work-group is the last of `count` to get here. If so, it sees what the others
// wrote to memory, and it leaves the counter at 0 for the next launch.
DEVICE bool arrives_last(unsigned *counter, unsigned count, Exchange &exchange) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "agent");
  barrier();
  if (thread_id() == 0) {
    exchange.arrivals = __hip_atomic_fetch_add(counter, 1, __ATOMIC_ACQ_REL, __HIP_MEMORY_SCOPE_AGENT) + 1;
    if (exchange.arrivals == count) __hip_atomic_store(counter, 0, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
  }
  barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "agent");
  return exchange.arrivals == count;
}
