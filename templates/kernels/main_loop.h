// ---- The main loop.

// The steps of DEPTH_U that are this work-group's, in the order that it takes them.
class Steps {
  unsigned first, stride, start = 0;

public:
  unsigned count;

  DEVICE Steps(const Problem &p, const Place &place) {
    // As in BLAS, A and B are not read when alpha is 0.
    const unsigned all = p.alpha == 0 ? 0 : ceil_div(p.k, DEPTH_U);
{%- if kernel.split.contiguous %}
    first = least(all, place.split * ceil_div(all, SPLITS)), stride = 1;
    count = least(ceil_div(all, SPLITS), all - first);
{%- else %}
    first = place.split, stride = SPLITS;
    count = (all + SPLITS - 1 - first) / SPLITS;
{%- endif %}
{%- if kernel.stagger.starts > 0 %}
    // Work-groups start at different points of K, so that they load from different channels.
    start = {{ stagger_by }} % {{ kernel.stagger.starts }} * {{ kernel.stagger.steps }} % most(count, 1u);
{%- endif %}
  }

  DEVICE unsigned k(unsigned step) const {
    return (first + (start + step < count ? start + step : start + step - count) * stride) * DEPTH_U;
  }
};

// It ends after a barrier, so the LDS is then free for other uses.
DEVICE void main_loop(const Problem &p, const Place &place, Tiles *tiles, WaveTile &tile) {
  Loader<A> a(matrix<A::Memory>(p.a, p.stride_a, place.batch), p.lda, place.m, p.m, p.k);
  Loader<B> b(matrix<B::Memory>(p.b, p.stride_b, place.batch), p.ldb, place.n, p.n, p.k);
  const Steps steps(p, place);
  const auto fetch = [&](unsigned step) INLINED {
    if (step >= steps.count) return;
    a.fetch(steps.k(step));
    b.fetch(steps.k(step));
  };
  const auto commit = [&](unsigned step) INLINED {
    if (step >= steps.count) return;
    a.commit(steps.k(step), tiles[step % LDS_BUFFERS].a);
    b.commit(steps.k(step), tiles[step % LDS_BUFFERS].b);
  };
  const auto multiply = [&](unsigned step) INLINED {
    const Tiles &ready = tiles[step % LDS_BUFFERS];
    tile.multiply({a, ready.a, steps.k(step)}, {b, ready.b, steps.k(step)});
  };
{% if kernel.prefetch > 0 %}
  fetch(0);
  commit(0);
{%- if kernel.prefetch == 2 %}
  fetch(1);
{%- endif %}
  barrier();
{%- endif %}
  ROLLED for (unsigned step = 0; step < steps.count; ++step) {
{%- for line in schedule %}
    {{ line }};
{%- endfor %}
  }
}
