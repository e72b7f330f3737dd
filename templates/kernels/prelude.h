#ifndef __global__
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __shared__ __attribute__((shared))
#endif
#define INLINED __attribute__((always_inline))
#define DEVICE __device__ INLINED inline
#define KERNEL extern "C" __global__ __attribute__((amdgpu_flat_work_group_size(THREADS, THREADS))) void
#define UNROLLED _Pragma("unroll")
#define ROLLED _Pragma("nounroll")

template <class T, int N> using Vec = T __attribute__((ext_vector_type(N)));

template <class T> constexpr T least(T a, T b) { return a < b ? a : b; }
template <class T> constexpr T most(T a, T b) { return a > b ? a : b; }
constexpr unsigned ceil_div(unsigned a, unsigned b) { return (a + b - 1) / b; }

DEVICE unsigned thread_id() { return __builtin_amdgcn_workitem_id_x(); }

// It orders LDS alone, so loads from memory stay in flight across it.
DEVICE void barrier() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup", "local");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup", "local");
}

template <int N, int ALIGN = 1, class T> DEVICE Vec<T, N> load(const T *from) {
  Vec<T, N> values;
  __builtin_memcpy(&values, __builtin_assume_aligned(from, ALIGN * sizeof(T)), N * sizeof(T));
  return values;
}

template <int N, int ALIGN = 1, class T> DEVICE void store(T *to, Vec<T, N> values) {
  __builtin_memcpy(__builtin_assume_aligned(to, ALIGN * sizeof(T)), &values, N * sizeof(T));
}

// Elements [first, first + N) of a longer vector.
template <class T, int N, class Longer> DEVICE Vec<T, N> part(const Longer &whole, int first) {
  Vec<T, N> values;
  UNROLLED for (int i = 0; i < N; ++i) values[i] = whole[first + i];
  return values;
}
