// ---- The sums that a wave keeps in registers.

constexpr int SLICE_THREADS = THREADS / SLICES;
constexpr int PASSES = A::WAVE_TILE * B::WAVE_TILE * LANE_SUMS / PASS_WIDTH;
using PassSums = Vec<Sum, PASS_WIDTH>;

DEVICE unsigned lane() { return thread_id() % LANES; }
DEVICE unsigned wave_m() { return thread_id() / LANES % A::WAVES; }
DEVICE unsigned wave_n() { return thread_id() / LANES / A::WAVES % B::WAVES; }
DEVICE unsigned slice() { return SLICES == 1 ? 0 : thread_id() / SLICE_THREADS; }

// The tile's row for row `i` of a block of a wave's instruction `t`. Each VECTOR_WIDTH
// instructions interleave, so that a lane has adjacent rows.
template <class Side> constexpr unsigned tile_row(unsigned wave, unsigned t, unsigned block, unsigned i) {
  constexpr unsigned V = Side::VECTOR_WIDTH;
  return (((t / V * Side::WAVES + wave) * Side::BLOCKS + block) * SIZE + i) * V + t % V;
}

// A thread's sums, numbered so that those adjacent along M are consecutive.
struct SumIndex {
  unsigned tm, tn, e;
  constexpr SumIndex(unsigned index)
      : tm(index / (A::VECTOR_WIDTH * LANE_SUMS) * A::VECTOR_WIDTH % A::WAVE_TILE + index % A::VECTOR_WIDTH),
        tn(index / (A::WAVE_TILE * LANE_SUMS)), e(index / A::VECTOR_WIDTH % LANE_SUMS) {}

  DEVICE unsigned row() const {
    const unsigned block = sum_block(lane(), e) % A::BLOCKS;
    return tile_row<A>(wave_m(), tm, block, SOURCE_SWAP ? lane() % SIZE : sum_row(lane(), e));
  }
  DEVICE unsigned column() const {
    const unsigned block = sum_block(lane(), e) / A::BLOCKS;
    return tile_row<B>(wave_n(), tn, block, SOURCE_SWAP ? sum_row(lane(), e) : lane() % SIZE);
  }
};

// One operand's share of a step of the main loop.
template <class Side> struct Step {
  const Loader<Side> &loader;
  const typename Side::Lds::Bits *lds;
  unsigned k;
};

// A lane's inputs from `k` on, for each of its wave's instructions along one side.
template <class Side> struct Fragments {
  using Lds = typename Side::Lds;
  using Input = typename Side::Input;
  Vec<typename Input::Bits, READ_WIDTH> of[Side::WAVE_TILE];

  DEVICE Fragments(const Step<Side> &step, unsigned wave, unsigned block, unsigned k) {
    if (Side::BYPASSES_LDS && !step.loader.is_whole(step.k)) fill<false>(step, wave, block, k);
    else fill<true>(step, wave, block, k);
  }

  template <bool WHOLE> DEVICE void fill(const Step<Side> &step, unsigned wave, unsigned block, unsigned k) {
    constexpr int V = Side::VECTOR_WIDTH, N = Side::K_FIRST_IN_LDS ? READ_WIDTH : V;
    const auto read = [&](int t, int j) INLINED {
      const unsigned row = tile_row<Side>(wave, t, block, lane() % SIZE);
      return convert<Lds, Input, N>(step.loader.template read<N, WHOLE>(step.k, step.lds, {row, k + j}));
    };
    if constexpr (Side::K_FIRST_IN_LDS) {
      UNROLLED for (int t = 0; t < Side::WAVE_TILE; ++t) of[t] = read(t, 0);
    } else {
      UNROLLED for (int t = 0; t < Side::WAVE_TILE; t += V) {
        UNROLLED for (int j = 0; j < READ_WIDTH; ++j) {
          const auto rows = read(t, j);
          UNROLLED for (int v = 0; v < V; ++v) of[t + v][j] = rows[v];
        }
      }
    }
  }

  DEVICE LaneInputs<Side> inputs(int t, int first) const {
    return part<typename Input::Bits, LANE_INPUTS>(of[t], first);
  }
};

class WaveTile {
  LaneSums sums[B::WAVE_TILE][A::WAVE_TILE] = {};

public:
  // Lanes take K in another order than the instruction names it. A and B agree, so the sum holds.
  DEVICE void multiply(const Step<A> &of_a, const Step<B> &of_b) {
    constexpr int K_GROUPS = STEP / LANE_INPUTS, SLICE_DEPTH = DEPTH_U / SLICES;
    const unsigned block = lane() / SIZE % BLOCKS;
    const unsigned first = slice() * SLICE_DEPTH + lane() / SIZE % K_GROUPS * READ_WIDTH;
#pragma unroll {{ unroll }}
    for (unsigned k = 0; k < SLICE_DEPTH; k += K_GROUPS * READ_WIDTH) {
      const Fragments<A> a(of_a, wave_m(), block % A::BLOCKS, first + k);
      const Fragments<B> b(of_b, wave_n(), block / A::BLOCKS, first + k);
      UNROLLED for (int j = 0; j < READ_WIDTH; j += LANE_INPUTS) {
        UNROLLED for (int tn = 0; tn < B::WAVE_TILE; ++tn) {
          UNROLLED for (int tm = 0; tm < A::WAVE_TILE; ++tm)
            sums[tn][tm] = multiply_add(a.inputs(tm, j), b.inputs(tn, j), sums[tn][tm]);
        }
      }
    }
  }

  // Registers cannot be indexed, so a tree of uniform branches finds a pass's sums. That lets the
  // epilogue be one loop, which stays in the instruction cache however large the tile.
  template <int FIRST = 0, int COUNT = PASSES> DEVICE PassSums take(int pass) const {
    if constexpr (COUNT > 1) {
      constexpr int HALF = COUNT / 2;
      return pass < FIRST + HALF ? take<FIRST, HALF>(pass) : take<FIRST + HALF, COUNT - HALF>(pass);
    } else {
      asm volatile("");  // or the branches would become a chain of selects
      return gather<FIRST * PASS_WIDTH>(__make_integer_seq<Indices, int, PASS_WIDTH>());
    }
  }

private:
  template <class, int...> struct Indices {};
  template <int FIRST, int... I> DEVICE PassSums gather(Indices<int, I...>) const {
    constexpr SumIndex AT[] = {SumIndex(FIRST + I)...};
    return PassSums{sums[+AT[I].tn][+AT[I].tm][+AT[I].e]...};
  }
};
