// Kernels that between them use every category of instruction, spill, call, and nest loops.
#define KERNEL __attribute__((global))
#define LANE __builtin_amdgcn_workitem_id_x()
#ifndef SUFFIX
#define SUFFIX 0
#endif
#ifndef LIVE
#define LIVE 4
#endif

struct dim3 { unsigned x, y, z; };
extern "C" int hipLaunchKernel(const void*, dim3, dim3, void**, unsigned long, void*);
template <class T, int N> using vector = T __attribute__((ext_vector_type(N)));

template <int> __attribute__((device, noinline)) float helper(float x) { return x * x * 1.25f + 3.5f; }

template <int N> KERNEL void nested(float* out, const float* in, int rows, int columns) {
    __attribute__((shared)) float tile[2048];
    float sum = 0;
#pragma nounroll
    for (int row = 0; row < rows; row++) {
        tile[LANE] = in[row + LANE];
        __builtin_amdgcn_s_barrier();
#pragma nounroll
        for (int column = 0; column < columns; column++) sum = sum * 0.3f + tile[column];
    }
    out[LANE] = helper<N>(sum);
}
template KERNEL void nested<SUFFIX>(float*, const float*, int, int);

// With many values live across the barrier and few registers, it spills.
template <int> KERNEL __attribute__((amdgpu_num_vgpr(32))) void pressure(volatile float* data) {
    float held[LIVE];
#pragma unroll
    for (int i = 0; i < LIVE; i++) held[i] = data[i * 64 + LANE];
#pragma unroll
    for (int i = 0; i < LIVE; i++) data[i * 64 + LANE] = held[LIVE - 1 - i];
}
template KERNEL void pressure<SUFFIX>(volatile float*);

template <int> KERNEL void matrix(vector<float, 8>* out, const vector<_Float16, 16>* in) {
    auto a = in[LANE];
    auto c = out[LANE];
#if defined(__gfx90a__) || defined(__gfx942__) || defined(__gfx950__)
    c.lo = __builtin_amdgcn_mfma_f32_16x16x16f16(a.lo.lo, a.hi.hi, c.lo, 0, 0, 0);
#elif defined(__GFX11__) && __has_builtin(__builtin_amdgcn_wmma_f32_16x16x16_f16_w32) && !defined(WIDE)
    c = __builtin_amdgcn_wmma_f32_16x16x16_f16_w32(a, a, c);
#elif defined(__gfx1200__)
    c = __builtin_amdgcn_wmma_f32_16x16x16_f16_w32_gfx12(a.lo, a.hi, c);
#endif
    out[LANE] = c * float(a[0]);
}
template KERNEL void matrix<SUFFIX>(vector<float, 8>*, const vector<_Float16, 16>*);
