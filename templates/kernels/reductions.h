// ---- Outputs that sum up more than one thread's work.
{%- if problem.amax %}

// The bits of floats that are not negative are in the same order as their values.
DEVICE void publish_amax(const Problem &p, Exchange &exchange, float amax) {
  if (thread_id() == 0) exchange.amax = 0;
  barrier();
  __hip_atomic_fetch_max(&exchange.amax, __builtin_bit_cast(unsigned, amax), __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_WORKGROUP);
  barrier();
  if (thread_id() == 0) __hip_atomic_fetch_max((unsigned *)p.amax, exchange.amax, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
}
{%- endif %}
{%- if let Some(source) = problem.bias_gradient() %}

// Writes this tile's part of the bias gradient, from a function of the row within the tile.
template <class Side, class Total>
DEVICE void write_bias(const Problem &p, unsigned batch, unsigned first, unsigned rows, Total total_of) {
  for (unsigned row = thread_id(); row < least<unsigned>(Side::TILE, rows - first); row += THREADS) {
    const Sum total = total_of(row);
    with_bias_format(p, [&](auto format) INLINED {
      using Format = decltype(format);
      ((typename Format::Bits *)p.bias)[p.stride_bias * batch + first + row] = Format::encode(total);
    });
  }
}
{%- if sums_rows %}

// Each tile leaves its row sums in the workspace, and the last of a row of tiles adds them up.
DEVICE void bias_gradient(const Problem &p, const Place &place, Exchange &exchange) {
  const unsigned long partial_sums = (unsigned long)all_tiles(p) * {{ launch.partials }} * A::TILE * B::TILE;
  const unsigned tile_row = place.batch * tiles_m(p) + place.m / A::TILE;
  Sum *sums = (Sum *)p.workspace + partial_sums + (unsigned long)tile_row * tiles_n(p) * A::TILE;
  barrier();
  for (unsigned row = thread_id(); row < A::TILE; row += THREADS)
    sums[place.n / B::TILE * A::TILE + row] = exchange.row_sums[row];
  if (!arrives_last((unsigned *)p.counters + all_tiles(p) + tile_row, tiles_n(p), exchange)) return;
  write_bias<A>(p, place.batch, place.m, p.m, [&](unsigned row) INLINED {
    Sum total = 0;
    for (unsigned tile = 0; tile < tiles_n(p); ++tile) total += sums[tile * A::TILE + row];
    return total;
  });
}
{%- else %}

// The tiles along one edge of D sum their rows of the operand over K.
DEVICE void bias_gradient(const Problem &p, const Place &place, Exchange &) {
{%- if let BiasSource::A = source %}
  using Side = A;
  const auto *operand = matrix<A::Memory>(p.a, p.stride_a, place.batch);
  const unsigned long ld = p.lda, first = place.m, rows = p.m;
  if (place.n > 0) return;
{%- else %}
  using Side = B;
  const auto *operand = matrix<B::Memory>(p.b, p.stride_b, place.batch);
  const unsigned long ld = p.ldb, first = place.n, rows = p.n;
  if (place.m > 0) return;
{%- endif %}
  write_bias<Side>(p, place.batch, first, rows, [&](unsigned row) INLINED {
    Sum total = 0;
    for (unsigned k = 0; k < p.k; ++k)
      total += Side::Memory::decode(operand[Side::K_FIRST_IN_MEMORY ? (first + row) * ld + k : k * ld + first + row]);
    return total;
  });
}
{%- endif %}
{%- endif %}
