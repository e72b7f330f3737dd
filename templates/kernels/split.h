// ---- GlobalSplitU: partial sums go through the workspace, in the order of the threads.

constexpr int PARTIALS = {{ launch.partials }};

DEVICE Sum *partial(const Problem &p, const Place &place, unsigned split, int pass) {
  const unsigned long tile = (unsigned long)place.tile * PARTIALS + split;
  return (Sum *)p.workspace + ((tile * PASSES + pass) * SLICE_THREADS + thread_id()) * PASS_WIDTH;
}

template <class Sums> DEVICE void publish(const Problem &p, const Place &place, Sums sums_of) {
  ROLLED for (int pass = 0; pass < PASSES; ++pass) {
    const PassSums sums = sums_of(pass);
    if (slice() > 0) continue;
{%- if launch.partials == 1 %}
    UNROLLED for (int i = 0; i < PASS_WIDTH; ++i)
      __hip_atomic_fetch_add(partial(p, place, 0, pass) + i, sums[i], __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
{%- else %}
    store<PASS_WIDTH>(partial(p, place, place.split, pass), sums);
{%- endif %}
  }
}

DEVICE PassSums collect(const Problem &p, const Place &place, int pass) {
  PassSums sums = {};
  if (slice() > 0) return sums;
#pragma unroll 2
  for (unsigned split = 0; split < PARTIALS; ++split) sums += load<PASS_WIDTH>(partial(p, place, split, pass));
{%- if launch.partials == 1 %}
  store<PASS_WIDTH>(partial(p, place, 0, pass), PassSums{});  // the next launch adds to it
{%- endif %}
  return sums;
}
