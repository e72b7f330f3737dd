// Included ahead of a kernel's source, so that it compiles as C++ for the CPU. The runtime runs one
// work-group at a time, so a static variable serves as LDS.

#define __global__ __attribute__((visibility("default")))
#define __device__
#define __shared__ static __attribute__((section("rocsmith_lds")))
#define amdgpu_flat_work_group_size(...)
#define amdgpu_waves_per_eu(...)

extern "C" {
extern unsigned rocsmith_work_item, rocsmith_work_group;
void rocsmith_barrier();
void rocsmith_matrix(int instruction, int format_a, int format_b, const void *a, const void *b, void *sums);
}

inline unsigned __builtin_amdgcn_workitem_id_x() { return rocsmith_work_item; }
inline unsigned __builtin_amdgcn_workgroup_id_x() { return rocsmith_work_group; }
inline void __builtin_amdgcn_s_barrier() { rocsmith_barrier(); }
inline float __builtin_amdgcn_rcpf(float x) { return 1 / x; }
inline float __builtin_amdgcn_exp2f(float x) { return __builtin_exp2f(x); }

// Lanes take turns only at barriers and matrix instructions, so all else is atomic and in order.
#define __builtin_amdgcn_fence(...) asm volatile("" ::: "memory")
#define __hip_atomic_store(address, value, ...) (*(address) = (value))
#define __hip_atomic_fetch_add(address, value, ...) rocsmith_update(address, [&](auto old) { return old + (value); })
#define __hip_atomic_fetch_max(address, value, ...) \
  rocsmith_update(address, [&](auto old) { return old > (value) ? old : (value); })

template <class T, class Change> T rocsmith_update(T *address, Change change) {
  const T old = *address;
  *address = change(old);
  return old;
}
{%- for builtin in builtins %}

template <class T, class Sums> Sums {{ builtin.name }}({{ builtin.parameters }}) {
  static_assert(sizeof(T) == {{ builtin.input_bytes }} && sizeof(Sums) == {{ builtin.sum_bytes }}, "wrong operand size");
  rocsmith_matrix({{ builtin.instruction }}, {{ builtin.formats[0] }}, {{ builtin.formats[1] }}, &a, &b, &sums);
  return sums;
}
{%- endfor %}

