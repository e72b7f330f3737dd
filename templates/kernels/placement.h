// ---- Which problem and tile a work-group has. The grid has one dimension.

struct Place {
  unsigned m, n;  // of the tile's first element
  unsigned batch, split;
  unsigned tile;  // its position in the launch order, over all batches
};

DEVICE unsigned tiles_m(const Problem &p) { return ceil_div(p.m, A::TILE); }
DEVICE unsigned tiles_n(const Problem &p) { return ceil_div(p.n, B::TILE); }
DEVICE unsigned all_tiles(const Problem &p) { return tiles_m(p) * tiles_n(p) * p.batch; }
{% if problem.grouped %}
// The problems of a group take the grid in turn. `work_group` becomes an index within its own.
template <int PER_TILE> DEVICE Problem problem_of(const Problem &launch, unsigned &work_group) {
  const Problem *problems = (const Problem *)launch.group;
  unsigned index = 0;
  while (index + 1 < launch.group_count && work_group >= all_tiles(problems[index]) * PER_TILE)
    work_group -= all_tiles(problems[index++]) * PER_TILE;
  return problems[index];
}
{%- else %}
template <int> DEVICE Problem problem_of(const Problem &launch, unsigned &) { return launch; }
{%- endif %}

template <int PER_TILE> DEVICE Place place_of(const Problem &p, unsigned work_group) {
  __builtin_assume(p.m % A::MULTIPLE == 0 && p.n % B::MULTIPLE == 0 && p.k % K_MULTIPLE == 0);
{%- if kernel.chiplets > 1 %}
  // The hardware deals work-groups to the chiplets in turn. Undone, neighbours share an L2.
  constexpr unsigned CHIPLETS = {{ kernel.chiplets }};
  const unsigned each = all_tiles(p) * PER_TILE / CHIPLETS;
  if (work_group < each * CHIPLETS) work_group = work_group % CHIPLETS * each + work_group / CHIPLETS;
{%- endif %}
{%- if kernel.split.round_robin %}
  const unsigned tile = work_group % all_tiles(p), split = work_group / all_tiles(p);
{%- else %}
  const unsigned tile = work_group / PER_TILE, split = work_group % PER_TILE;
{%- endif %}
  const unsigned per_batch = tiles_m(p) * tiles_n(p), serial = tile % per_batch;

  // Tiles are walked in bands, so that work-groups running together share rows and columns.
  constexpr unsigned BAND = {{ kernel.mapping.unsigned_abs() }};
  constexpr bool BANDS_OF_N = {{ kernel.mapping > 0 }};
  const unsigned length = BANDS_OF_N ? tiles_m(p) : tiles_n(p), across = BANDS_OF_N ? tiles_n(p) : tiles_m(p);
  const unsigned band = serial / length / BAND * BAND, within = serial - band * length;
  const unsigned width = least(BAND, across - band);
  const unsigned along = within / width, over = band + within % width;
  return {(BANDS_OF_N ? along : over) * A::TILE, (BANDS_OF_N ? over : along) * B::TILE, tile / per_batch, split, tile};
}

// One batch of A, B, C or D.
template <class Format> DEVICE typename Format::Bits *matrix(const void *base, unsigned long stride, unsigned batch) {
{%- if problem.strided %}
  return (typename Format::Bits *)base + stride * batch;
{%- else %}
  return ((typename Format::Bits *const *)base)[batch];
{%- endif %}
}
