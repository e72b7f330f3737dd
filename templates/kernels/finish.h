// ---- From a tile's finished sums to every output.

template <class Sums> DEVICE void finish(const Problem &p, const Place &place, Exchange &exchange, Sums sums_of) {
{%- if problem.amax %}
  float amax = 0;
{%- endif %}
{%- if sums_rows %}
  for (unsigned row = thread_id(); row < A::TILE; row += THREADS) exchange.row_sums[row] = 0;
  barrier();
{%- endif %}
  ROLLED for (int pass = 0; pass < PASSES; ++pass) {
    const PassSums sums = sums_of(pass);
    UNROLLED for (int first = 0; first < PASS_WIDTH; first += STORE_WIDTH) {
      const SumIndex index(pass * PASS_WIDTH + first);
      const unsigned row = place.m + index.row(), column = place.n + index.column();
      const bool inside = (A::MULTIPLE % A::TILE == 0 || row < p.m) && (B::MULTIPLE % B::TILE == 0 || column < p.n);
      if (!inside || slice() > 0) continue;
      const Span span = {row, column, least<unsigned>(STORE_WIDTH, p.m - row)};
      Run values = results(p, place.batch, span, part<Sum, STORE_WIDTH>(sums, first));
{%- if problem.amax || sums_rows %}
      UNROLLED for (unsigned i = 0; i < STORE_WIDTH; ++i) {
        if (i >= span.count) continue;
{%- if problem.amax %}
        amax = __builtin_fmaxf(amax, __builtin_fabsf(values[i]));
{%- endif %}
{%- if sums_rows %}
        __hip_atomic_fetch_add(&exchange.row_sums[index.row() + i], Sum(values[i]), __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_WORKGROUP);
{%- endif %}
      }
{%- endif %}
{%- if problem.scale_cd %}
      values *= scalar(p.scale_d);
{%- endif %}
      span.write<Dest>(matrix<Dest>(p.d, p.stride_d, place.batch), p.ldd, values);
    }
  }
{%- if problem.amax %}
  publish_amax(p, exchange, amax);
{%- endif %}
{%- if problem.bias_gradient().is_some() %}
  bias_gradient(p, place, exchange);
{%- endif %}
}
