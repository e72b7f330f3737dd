// Runs a kernel on the CPU. Each work-item is a fiber, which yields at a barrier or a matrix
// instruction. A wave runs all the way to its next barrier before the next wave starts, so a
// missing barrier gives a wrong result on every run.

#ifndef __x86_64__
#error "the host client needs an x86-64 processor"
#endif

{% include "kernels/arguments.h" %}

extern "C" {
unsigned rocsmith_work_item, rocsmith_work_group;
// The linker defines these around the kernel's __shared__ variables, if it has any.
extern char __start_rocsmith_lds[] __attribute__((weak, visibility("hidden")));
extern char __stop_rocsmith_lds[] __attribute__((weak, visibility("hidden")));
void rocsmith_switch(void **save_stack, void *load_stack);
}

asm(".pushsection .text; .hidden rocsmith_switch; .globl rocsmith_switch; rocsmith_switch:"
    "push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15;"
    "mov %rsp, (%rdi); mov %rsi, %rsp;"
    "pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp;"
    "pop %rax; jmp *%rax; .popsection");

namespace {

// ---- Matrix instructions. The tables come from rocsmith, and share no formula with a kernel.

// For each element of each lane: its index in a [block][k][row] or a [block][row][column] array.
{%- for layout in layouts %}
const short INPUTS_{{ loop.index0 }}[] = { {{ layout.inputs|join(",") }} };
const short SUMS_{{ loop.index0 }}[] = { {{ layout.sums|join(",") }} };
{%- endfor %}

const struct Instruction {
  int size, k, blocks, lanes;
  char sum_type;
  int lane_inputs, lane_sums;
  const short *inputs, *sums;
} INSTRUCTIONS[] = {
{%- for layout in layouts %}
    { {{ layout.of.shape.size }}, {{ layout.of.shape.k }}, {{ layout.of.shape.blocks }}, {{ layout.of.lanes() }}, '{{ layout.sum_type }}', {{ layout.of.lane_inputs() }}, {{ layout.of.lane_results() }}, INPUTS_{{ loop.index0 }}, SUMS_{{ loop.index0 }} },
{%- endfor %}
};

// Formats are Tensile's type codes, and -1 is unsigned bytes.
enum Format { U8 = -1, F32 = 0, F64 = 1, F16 = 4, BF16 = 7, I8 = 8, XF32 = 10 };
const unsigned FLOAT8_BITS[][256] = {
{%- for table in float8_tables %}
    { {{ table|join(",") }} },
{%- endfor %}
};

double element(int format, const void *values, int index) {
  switch (format) {
  case F32: return ((const float *)values)[index];
  case F64: return ((const double *)values)[index];
  case F16: return ((const _Float16 *)values)[index];
  case BF16: return __builtin_bit_cast(float, unsigned(((const unsigned short *)values)[index]) << 16);
  case XF32: return __builtin_bit_cast(float, ((const unsigned *)values)[index] & 0xffffe000);
  case I8: return ((const signed char *)values)[index];
  case U8: return ((const unsigned char *)values)[index];
  // The codes of E4M3 are odd, and those of E5M2 even.
  default: return __builtin_bit_cast(float, FLOAT8_BITS[1 - format % 2][((const unsigned char *)values)[index]]);
  }
}

enum class State { Ready, AtMatrix, AtBarrier, Done };

struct Lane {
  void *stack;
  State state;
  int instruction, formats[2];
  const void *inputs[2];
  void *sums;
};

// The reason that it cannot be done, or null.
const char *multiply(Lane *wave, int lanes) {
  const Instruction &of = INSTRUCTIONS[wave->instruction];
  if (lanes != of.lanes) return "a matrix instruction was reached by a wave of the wrong size";
  static double inputs[2][2048], products[2048];
  const int repeats_from = of.size * of.k * of.blocks / of.lane_inputs;
  for (int side = 0; side < 2; ++side)
    for (int lane = 0; lane < lanes; ++lane)
      for (int e = 0; e < of.lane_inputs; ++e) {
        const double value = element(wave->formats[side], wave[lane].inputs[side], e);
        double &cell = inputs[side][of.inputs[lane * of.lane_inputs + e]];
        if (lane >= repeats_from && __builtin_bit_cast(long, cell) != __builtin_bit_cast(long, value))
          return "the two halves of a wave gave WMMA different inputs";
        cell = value;
      }

  using Four = double __attribute__((vector_size(32), aligned(8)));
  for (int block = 0; block < of.blocks; ++block) {
    const double *a = inputs[0] + block * of.k * of.size, *b = inputs[1] + block * of.k * of.size;
    for (int row = 0; row < of.size; ++row)
      for (int column = 0; column < of.size; column += 4) {
        Four sum = {};
        for (int k = 0; k < of.k; ++k) sum += a[k * of.size + row] * *(const Four *)(b + k * of.size + column);
        *(Four *)(products + (block * of.size + row) * of.size + column) = sum;
      }
  }

  for (int lane = 0; lane < lanes; ++lane)
    for (int e = 0; e < of.lane_sums; ++e) {
      const double product = products[of.sums[lane * of.lane_sums + e]];
      if (of.sum_type == 'S') ((float *)wave[lane].sums)[e] += product;
      if (of.sum_type == 'D') ((double *)wave[lane].sums)[e] += product;
      if (of.sum_type == 'I') ((unsigned *)wave[lane].sums)[e] += int(product);
    }
  return nullptr;
}

// ---- Fibers.

// The odd size keeps the stacks from sharing cache sets.
constexpr int MAX_THREADS = 1024, STACK_WORDS = 16384 + 40;
alignas(64) void *stacks[MAX_THREADS][STACK_WORDS];
Lane lanes[MAX_THREADS];
void *scheduler;
void (*kernel)(PARAMETERS);
const Problem *problem;

void yield(State state) {
  lanes[rocsmith_work_item].state = state;
  rocsmith_switch(&lanes[rocsmith_work_item].stack, scheduler);
}

void start_lane() {
  const auto &[ARGUMENTS] = *problem;
  kernel(ARGUMENTS);
  yield(State::Done);
}

// Runs a wave to its next barrier or its end.
const char *run_wave(unsigned first, unsigned count) {
  Lane *wave = lanes + first;
  for (;;) {
    unsigned at_matrix = 0;
    for (unsigned lane = 0; lane < count; ++lane) {
      rocsmith_work_item = first + lane;
      if (wave[lane].state != State::Done) rocsmith_switch(&scheduler, wave[lane].stack);
      at_matrix += wave[lane].state == State::AtMatrix;
    }
    if (at_matrix == 0) return nullptr;
    for (unsigned lane = 0; lane < count; ++lane)
      if (wave[lane].state != State::AtMatrix || wave[lane].instruction != wave->instruction)
        return "the lanes of a wave diverged at a matrix instruction";
    if (const char *failure = multiply(wave, count)) return failure;
  }
}

const char *run_work_group(unsigned threads, unsigned wave_size) {
  // All ones are NaN in most formats, so a read of LDS that nothing wrote shows in the result.
  if (__start_rocsmith_lds) __builtin_memset(__start_rocsmith_lds, 0xff, __stop_rocsmith_lds - __start_rocsmith_lds);
  for (unsigned thread = 0; thread < threads; ++thread) {
    // Six registers to pop, the address to go to, and the slot of a return address.
    void **top = stacks[thread] + STACK_WORDS;
    top[-2] = (void *)start_lane;
    lanes[thread] = {top - 8, State::Ready};
  }
  for (bool waiting = true; waiting;) {
    for (unsigned first = 0; first < threads; first += wave_size)
      if (const char *failure = run_wave(first, threads - first < wave_size ? threads - first : wave_size))
        return failure;
    waiting = false;
    for (unsigned thread = 0; thread < threads; ++thread) waiting |= lanes[thread].state == State::AtBarrier;
  }
  return nullptr;
}

}  // namespace

extern "C" void rocsmith_barrier() { yield(State::AtBarrier); }

extern "C" void rocsmith_matrix(int instruction, int format_a, int format_b, const void *a, const void *b, void *sums) {
  lanes[rocsmith_work_item] = {nullptr, State::AtMatrix, instruction, {format_a, format_b}, {a, b}, sums};
  yield(State::AtMatrix);
}

// Work-groups run backwards in every other launch, since no order may be relied on.
extern "C" __attribute__((visibility("default"))) const char *
rocsmith_launch(void (*entry)(PARAMETERS), const Problem *arguments, unsigned work_groups, unsigned threads, unsigned wave_size) {
  static bool backwards;
  if (threads > MAX_THREADS) return "a work-group has at most 1024 threads";
  kernel = entry, problem = arguments, backwards = !backwards;
  for (unsigned turn = 0; turn < work_groups; ++turn) {
    rocsmith_work_group = backwards ? work_groups - 1 - turn : turn;
    if (const char *failure = run_work_group(threads, wave_size)) return failure;
  }
  return nullptr;
}

