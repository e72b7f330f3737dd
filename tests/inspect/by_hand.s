// As assembled kernels really are: no symbol sizes, inner labels, few metadata keys, padding
// between functions, and a prologue for preloaded arguments.
.text
.globl first, second
.type first,@function
.type second,@function
.p2align 8
first:
    s_trap 2
    .fill 63, 4, 0xbf800000
again:
    v_mfma_f32_16x16x16_f16 a[0:3], v[0:1], v[2:3], a[0:3]
    v_mov_b32 v0, 0xbf800001
    s_cbranch_scc1 again
done:
    s_endpgm
.p2align 8
second:
    s_mov_b32 s0, 0
#ifdef UNKNOWN_WORD
    .long 0xffffffff
#endif
    s_endpgm
    .fill 64, 4, 0xbf800000

.rodata
.irp name, first, second
.p2align 6
.amdhsa_kernel \name
    .amdhsa_next_free_vgpr 200
    .amdhsa_next_free_sgpr 16
    .amdhsa_accum_offset 8
    .amdhsa_user_sgpr_kernarg_segment_ptr 1
    .amdhsa_user_sgpr_kernarg_preload_length 2
.end_amdhsa_kernel
.endr

.amdgpu_metadata
amdhsa.version: [1, 0]
amdhsa.kernels:
- {.name: first, .symbol: first.kd, .kernarg_segment_size: 8, .kernarg_segment_align: 4, .group_segment_fixed_size: 0,
   .private_segment_fixed_size: 0, .sgpr_count: 16, .vgpr_count: 8, .wavefront_size: 64, .max_flat_workgroup_size: 256}
.end_amdgpu_metadata
