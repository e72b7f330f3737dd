// ---- Moving a tile of A or B from memory, through registers, to LDS.
//
// A "row" is a position along M for A, and along N for B. Rows past the edge may hold anything,
// since their sums are never stored. Only the end of K needs zeros, and only there can a vector
// run past the end of the matrix, so every other step takes whole vectors with no guard.

template <class Side> class Loader {
  using Memory = typename Side::Memory;
  using Lds = typename Side::Lds;
  using Bits = typename Memory::Bits;
  static constexpr bool K_FIRST = Side::K_FIRST_IN_MEMORY;
  static constexpr int WIDTH = Side::LOAD_WIDTH, LINE = K_FIRST ? DEPTH_U : Side::TILE;
  static constexpr int ELEMENTS = Side::TILE * DEPTH_U, LOADS = ceil_div(ELEMENTS / WIDTH, THREADS);
  static constexpr bool MAY_STRADDLE = !K_FIRST && Side::MULTIPLE % WIDTH != 0;
  static constexpr bool ALWAYS_WHOLE = K_MULTIPLE % DEPTH_U == 0 && !MAY_STRADDLE;

  struct Cell {
    unsigned row, k;
  };
  static constexpr Cell cell(unsigned element) {
    return K_FIRST ? Cell{element / LINE, element % LINE} : Cell{element % LINE, element / LINE};
  }
  // Where the threads outnumber the vectors left, some repeat another's work.
  static DEVICE Cell own_cell(int load) { return cell((load * THREADS + thread_id()) * WIDTH % ELEMENTS); }

  const Bits *origin;
  unsigned ld, rows, depth, safe_depth;
  unsigned offsets[LOADS];  // in bytes, so that a load is a scalar base plus 32 bits
  Vec<Bits, WIDTH> held[LOADS];

  DEVICE unsigned offset(Cell at) const { return K_FIRST ? at.row * ld + at.k : at.k * ld + at.row; }
  DEVICE const Bits *step(unsigned k) const { return origin + (unsigned long)k * (K_FIRST ? 1 : ld); }
  DEVICE Bits guarded(unsigned k, Cell at) const {
    return at.row < rows && k + at.k < depth ? step(k)[offset(at)] : Bits(0);
  }

  DEVICE void copy_guarded(unsigned k, typename Lds::Bits *lds) const {
    ROLLED for (unsigned element = thread_id(); element < ELEMENTS; element += THREADS) {
      const Cell at = cell(element);
      lds[Side::in_lds(at.row, at.k)] = convert<Memory, Lds, 1>(guarded(k, at))[0];
    }
  }

public:
  DEVICE Loader(const Bits *matrix, unsigned ld, unsigned first_row, unsigned all_rows, unsigned depth)
      : origin(matrix + (unsigned long)first_row * (K_FIRST ? ld : 1)), ld(ld), rows(all_rows - first_row),
        depth(depth), safe_depth(depth) {
    if (MAY_STRADDLE && rows < Side::TILE && rows % WIDTH != 0) safe_depth -= least(depth, ld < WIDTH ? WIDTH : 1u);
    UNROLLED for (int i = 0; i < LOADS; ++i) {
      const Cell at = own_cell(i);
      offsets[i] = offset({at.row < rows ? at.row : 0, at.k}) * sizeof(Bits);
    }
  }

  DEVICE bool is_whole(unsigned k) const { return ALWAYS_WHOLE || k + DEPTH_U <= safe_depth; }

  // Starts the loads of the step at `k`.
  DEVICE void fetch(unsigned k) {
    if (Side::BYPASSES_LDS || !is_whole(k)) return;
    UNROLLED for (int i = 0; i < LOADS; ++i) held[i] = load<WIDTH>((const Bits *)((const char *)step(k) + offsets[i]));
  }

  // Puts the step that was fetched last into LDS.
  DEVICE void commit(unsigned k, typename Lds::Bits *lds) const {
    if (Side::BYPASSES_LDS) return;
    if (!is_whole(k)) return copy_guarded(k, lds);
    UNROLLED for (int i = 0; i < LOADS; ++i) {
      const Cell at = own_cell(i);
      const auto values = convert<Memory, Lds, WIDTH>(held[i]);
      if constexpr (Side::K_FIRST_IN_LDS == K_FIRST) {
        store<WIDTH, Side::WRITE_ALIGN>(lds + Side::in_lds(at.row, at.k), values);
      } else {
        UNROLLED for (int j = 0; j < WIDTH; ++j)
          lds[Side::in_lds(at.row + (K_FIRST ? 0 : j), at.k + (K_FIRST ? j : 0))] = values[j];
      }
    }
  }

  // N elements of the step at `k` that are adjacent in LDS, or in memory if the side bypasses it.
  template <int N, bool WHOLE> DEVICE auto read(unsigned k, const typename Lds::Bits *lds, Cell at) const {
    if constexpr (!Side::BYPASSES_LDS) {
      return load<N, Side::READ_ALIGN>(lds + Side::in_lds(at.row, at.k));
    } else if constexpr (WHOLE) {
      return load<N>(step(k) + offset({at.row < rows ? at.row : 0, at.k}));
    } else {
      Vec<Bits, N> values;
      UNROLLED for (int j = 0; j < N; ++j) values[j] = guarded(k, {at.row + (K_FIRST ? 0 : j), at.k + (K_FIRST ? j : 0)});
      return values;
    }
  }
};
