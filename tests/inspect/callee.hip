// A kernel that spills only in a function, two calls down, once N is large.
DEVICE inline float term(const float* a, int i) { return a[i] * a[0]; }

DEVICE __attribute__((noinline)) void body(float* out, const float* a, int n) {
    float sums[N];
#pragma unroll
    for (int j = 0; j < N; j++) sums[j] = out[LANE + j * 1024];
#pragma nounroll
    for (int k = 0; k < n; k++) {
#pragma unroll
        for (int j = 0; j < N; j++) sums[j] += term(a, k * 9000 + LANE + j * 64);
    }
#pragma unroll
    for (int j = 0; j < N; j++) out[LANE + j * 1024] = sums[j];
}

DEVICE __attribute__((noinline)) void outer(float* out, const float* a, int n) { body(out, a, n + 1); }

extern "C" KERNEL void k(float* out, const float* a, int n) { outer(out, a, n); }
extern "C" KERNEL void alone(float* out) { *out = 1; }
