{%- if let Some(matrix) = matrix -%}
// ---- The matrix instruction: BLOCKS products of SIZE x STEP by STEP x SIZE, over LANES lanes.

constexpr int SIZE = {{ matrix.of.shape.size }}, STEP = {{ matrix.of.shape.k }}, BLOCKS = {{ matrix.of.shape.blocks }}, LANES = {{ matrix.of.lanes() }};
constexpr int LANE_INPUTS = {{ matrix.of.lane_inputs() }}, LANE_SUMS = {{ matrix.of.lane_results() }};
{%- else -%}
// ---- With no matrix instruction, each thread is a "wave" of its own.

constexpr int SIZE = 1, STEP = 1, BLOCKS = 1, LANES = 1, LANE_INPUTS = 1, LANE_SUMS = 1;
{%- endif %}
// With the operands swapped, the lanes run along M and the registers along N.
constexpr bool SOURCE_SWAP = {{ kernel.source_swap }};

using LaneSums = Vec<Sum, LANE_SUMS>;
template <class Side> using LaneInputs = Vec<typename Side::Input::Bits, LANE_INPUTS>;

// Sum `e` of a lane lies in this block, in this row of it, and in column `lane % SIZE`.
{%- match results %}
{%- when Results::Mfma %}
constexpr unsigned sum_block(unsigned, unsigned e) { return e / (LANE_SUMS / BLOCKS); }
constexpr unsigned sum_row(unsigned lane, unsigned e) {
  return e % (LANE_SUMS / BLOCKS) / 4 * 8 + lane / SIZE * 4 + e % 4;
}
{%- when Results::Mfma4x4 %}
constexpr unsigned sum_block(unsigned lane, unsigned) { return lane / SIZE; }
constexpr unsigned sum_row(unsigned, unsigned e) { return e; }
{%- when Results::Interleaved %}
constexpr unsigned sum_block(unsigned, unsigned) { return 0; }
constexpr unsigned sum_row(unsigned lane, unsigned e) { return e * (LANES / SIZE) + lane / SIZE; }
{%- when Results::Wmma12 %}
constexpr unsigned sum_block(unsigned, unsigned) { return 0; }
constexpr unsigned sum_row(unsigned lane, unsigned e) { return lane / SIZE * 8 + e; }
{%- endmatch %}
{%- if let Some(matrix) = matrix %}

template <class First, class Second> DEVICE LaneSums instruction(First first, Second second, LaneSums sums) {
  using Packed = {{ matrix.packed }};
  const Packed x = __builtin_bit_cast(Packed, first), y = __builtin_bit_cast(Packed, second);
  return {{ matrix.call }};
}
{%- if matrix.splits_floats %}

// xf32 from bf16: a float is a high part plus a low one, and low x low is too small to count.
DEVICE LaneSums multiply_add(LaneInputs<A> a, LaneInputs<B> b, LaneSums sums) {
  constexpr int N = LANE_INPUTS;
  const Vec<float, N> x = SOURCE_SWAP ? b : a, y = SOURCE_SWAP ? a : b;
  const auto high_x = convert<F32, BF16, N>(x), high_y = convert<F32, BF16, N>(y);
  sums = instruction(convert<F32, BF16, N>(x - convert<BF16, F32, N>(high_x)), high_y, sums);
  sums = instruction(high_x, convert<F32, BF16, N>(y - convert<BF16, F32, N>(high_y)), sums);
  return instruction(high_x, high_y, sums);
}
{%- else %}

DEVICE LaneSums multiply_add(LaneInputs<A> a, LaneInputs<B> b, LaneSums sums) {
  return instruction({% if kernel.source_swap %}b, a{% else %}a, b{% endif %}, sums);
}
{%- endif %}
{%- else %}

DEVICE LaneSums multiply_add(LaneInputs<A> a, LaneInputs<B> b, LaneSums sums) {
  return sums[0] + A::Input::decode(a[0]) * B::Input::decode(b[0]);
}
{%- endif %}
