// ---- This kernel's types and sizes.

using Sum = {{ formats.sum }}::Bits;
using Compute = {{ formats.compute }};
using Number = Compute::Bits;
using Dest = {{ formats.dest }};

constexpr int THREADS = {{ kernel.geometry.threads }};
constexpr int DEPTH_U = {{ kernel.depth }};
constexpr int LDS_BUFFERS = {{ kernel.lds_buffers }};
constexpr int SLICES = {{ kernel.geometry.slices() }};  // sets of waves that share a tile's K range
constexpr int SPLITS = {{ kernel.split.count }};  // work-groups that share it
constexpr int READ_WIDTH = {{ kernel.read_width }};  // elements along K that a lane reads at once
constexpr int STORE_WIDTH = {{ kernel.store_width }};
constexpr int PASS_WIDTH = {{ kernel.sums_per_pass() }};  // sums that one pass of the epilogue takes
constexpr int K_MULTIPLE = {{ kernel.multiples[2] }};
{%- for side in sides %}

struct {{ side.name }} {
  using Memory = {{ side.memory }};
  using Lds = {{ side.lds }};
  using Input = {{ side.input }};
  // Along {{ side.dimension }}: the tile is WAVES x WAVE_TILE instructions of BLOCKS blocks each.
  static constexpr int TILE = {{ side.tile }}, WAVES = {{ side.waves }}, WAVE_TILE = {{ side.wave_tile }}, BLOCKS = {{ side.blocks }};
  static constexpr int MULTIPLE = {{ side.multiple }}, VECTOR_WIDTH = {{ side.operand.vector_width }}, LOAD_WIDTH = {{ side.operand.load_width }};
  static constexpr bool K_FIRST_IN_MEMORY = {{ side.k_contiguous }}, K_FIRST_IN_LDS = {{ side.operand.lds_k_contiguous }};
  static constexpr bool BYPASSES_LDS = {{ side.operand.is_direct }};
  static constexpr int LDS_ELEMENTS = {{ side.operand.lds_elements }}, WRITE_ALIGN = {{ side.write_align }}, READ_ALIGN = {{ side.read_align }};
  // The padding spreads a wave's reads over the banks.
  static constexpr unsigned in_lds(unsigned row, unsigned k) {
    const unsigned along = K_FIRST_IN_LDS ? k : row, line = K_FIRST_IN_LDS ? row : k;
{%- if side.operand.pad_every == 0 %}
    return line * ({{ side.line }} + {{ side.operand.pad }}) + along;
{%- else %}
    const unsigned packed = line * {{ side.line }} + along;
    return packed + packed / {{ side.operand.pad_every }} * {{ side.operand.pad }};
{%- endif %}
  }
};
{%- endfor %}

struct Tiles {
  alignas(16) A::Lds::Bits a[A::LDS_ELEMENTS];
  alignas(16) B::Lds::Bits b[B::LDS_ELEMENTS];
};
