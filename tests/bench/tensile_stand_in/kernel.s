// An NN SGEMM with Tensile's arguments. Each thread sums one element of an 8 by 8 tile.
// NAME and FAULT are filled in for each solution.

// The byte offset of an element in the work-group's batch.
.macro locate out, row, column, ld, batch_stride
  v_mul_lo_u32 \out, \ld, \column
  s_mul_i32 s5, s4, \batch_stride
  v_add3_u32 \out, \out, \row, s5
  v_lshlrev_b32 \out, 2, \out
.endm

.text
.globl NAME
.p2align 8
.type NAME,@function
NAME:
  s_load_dwordx4 s[8:11], s[0:1], 8    // M, N, batches, K
  s_load_dwordx8 s[12:19], s[0:1], 24  // D, C, A, B
  s_load_dwordx8 s[20:27], s[0:1], 56  // their strides
  s_load_dwordx2 s[28:29], s[0:1], 88  // alpha, beta
  s_waitcnt lgkmcnt(0)
  v_and_b32 v1, 7, v0
  v_lshl_add_u32 v1, s2, 3, v1
  v_lshrrev_b32 v2, 3, v0
  v_lshl_add_u32 v2, s3, 3, v2
  v_cmpx_gt_u32 vcc, s8, v1
  v_cmpx_gt_u32 vcc, s9, v2
  v_mov_b32 v3, 0
  s_mov_b32 s6, 0
step:
  v_mov_b32 v4, s6
  locate v5, v1, v4, s24, s25
  locate v6, v4, v2, s26, s27
  global_load_dword v5, v5, s[16:17]
  global_load_dword v6, v6, s[18:19]
  s_waitcnt vmcnt(0)
  v_fmac_f32 v3, v5, v6
  s_add_u32 s6, s6, 1
  s_cmp_lt_u32 s6, s11
  s_cbranch_scc1 step
  v_mul_f32 v3, s28, v3
  s_cmp_eq_u32 s29, 0
  s_cbranch_scc1 store
  locate v5, v1, v2, s22, s23
  global_load_dword v5, v5, s[14:15]
  s_waitcnt vmcnt(0)
  v_fmac_f32 v3, s29, v5
store:
  FAULT
  locate v5, v1, v2, s20, s21
  global_store_dword v5, v3, s[12:13]
  s_endpgm

.rodata
.p2align 6
.amdhsa_kernel NAME
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_system_sgpr_workgroup_id_y 1
  .amdhsa_system_sgpr_workgroup_id_z 1
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 32
  .amdhsa_accum_offset 8
.end_amdhsa_kernel

.amdgpu_metadata
---
amdhsa.version: [1, 1]
amdhsa.kernels:
- .name: NAME
  .symbol: NAME.kd
  .kernarg_segment_size: 96
  .kernarg_segment_align: 8
  .group_segment_fixed_size: 0
  .private_segment_fixed_size: 0
  .max_flat_workgroup_size: 64
  .wavefront_size: 64
  .sgpr_count: 32
  .vgpr_count: 8
  .args:
  - {.name: Gemm info, .offset: 0, .size: 4, .value_kind: by_value}
  - {.name: kernel info0, .offset: 4, .size: 4, .value_kind: by_value}
  - {.name: SizesFree0, .offset: 8, .size: 4, .value_kind: by_value}
  - {.name: SizesFree1, .offset: 12, .size: 4, .value_kind: by_value}
  - {.name: SizesFree2, .offset: 16, .size: 4, .value_kind: by_value}
  - {.name: SizesSum0, .offset: 20, .size: 4, .value_kind: by_value}
  - {.name: D, .offset: 24, .size: 8, .value_kind: global_buffer}
  - {.name: C, .offset: 32, .size: 8, .value_kind: global_buffer}
  - {.name: A, .offset: 40, .size: 8, .value_kind: global_buffer}
  - {.name: B, .offset: 48, .size: 8, .value_kind: global_buffer}
  - {.name: strideD0, .offset: 56, .size: 4, .value_kind: by_value}
  - {.name: strideD1, .offset: 60, .size: 4, .value_kind: by_value}
  - {.name: strideC0, .offset: 64, .size: 4, .value_kind: by_value}
  - {.name: strideC1, .offset: 68, .size: 4, .value_kind: by_value}
  - {.name: strideA0, .offset: 72, .size: 4, .value_kind: by_value}
  - {.name: strideA1, .offset: 76, .size: 4, .value_kind: by_value}
  - {.name: strideB0, .offset: 80, .size: 4, .value_kind: by_value}
  - {.name: strideB1, .offset: 84, .size: 4, .value_kind: by_value}
  - {.name: alpha, .offset: 88, .size: 4, .value_kind: by_value}
  - {.name: beta, .offset: 92, .size: 4, .value_kind: by_value}
...
.end_amdgpu_metadata
