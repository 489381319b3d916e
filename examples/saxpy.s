; y[i] += a * x[i], for groups of 64 threads.
.amdgcn_target "amdgcn-amd-amdhsa--gfx942"

.text
.globl saxpy
.p2align 8
.type saxpy, @function
saxpy:
  s_load_dwordx4 s[4:7], s[0:1], 0x0    ; y and x
  s_load_dwordx2 s[8:9], s[0:1], 0x10   ; a and n
  v_lshl_add_u32 v0, s2, 6, v0          ; i
  s_waitcnt lgkmcnt(0)
  v_cmpx_gt_u32 vcc, s9, v0
  v_lshlrev_b32 v0, 2, v0
  global_load_dword v1, v0, s[4:5]
  global_load_dword v2, v0, s[6:7]
  s_waitcnt vmcnt(0)
  v_fmac_f32 v1, s8, v2
  global_store_dword v0, v1, s[4:5]
  s_endpgm
.size saxpy, . - saxpy

.rodata
.p2align 6
.amdhsa_kernel saxpy
  .amdhsa_kernarg_size 24
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_next_free_vgpr 3
  .amdhsa_next_free_sgpr 10
  .amdhsa_accum_offset 4
.end_amdhsa_kernel

.amdgpu_metadata
amdhsa.version: [1, 2]
amdhsa.kernels:
  - .name: saxpy
    .symbol: saxpy.kd
    .kernarg_segment_size: 24
    .kernarg_segment_align: 8
    .group_segment_fixed_size: 0
    .private_segment_fixed_size: 0
    .wavefront_size: 64
    .sgpr_count: 16
    .vgpr_count: 3
    .max_flat_workgroup_size: 64
    .args:
      - {.name: y, .offset: 0, .size: 8, .value_kind: global_buffer, .address_space: global}
      - {.name: x, .offset: 8, .size: 8, .value_kind: global_buffer, .address_space: global}
      - {.name: a, .offset: 16, .size: 4, .value_kind: by_value, .type_name: float}
      - {.name: "n", .offset: 20, .size: 4, .value_kind: by_value, .type_name: uint}
.end_amdgpu_metadata
