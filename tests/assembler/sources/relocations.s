// What only a relocatable object can hold.
.file "relocations.c"
.globl tile
.amdgpu_lds tile, 256, 16
.amdgpu_lds unused, 4
.comm shared, 24, 3
.weak optional
.text
  v_mad_u32_u24 v3, v5, 20, table@abs32@lo
  v_mov_b32 v0, tile@abs32@lo
  s_mov_b32 s0, table@abs32@hi+8
  s_mov_b32 s1, optional
  s_branch exported
.globl exported
exported:
  s_endpgm
.section .text.inline, "axG", @progbits, inline, comdat
.weak inline
inline:
  s_setpc_b64 s[30:31]
.data
table: .long table + 4, optional - .
  .quad shared, inline
  .reloc table, R_AMDGPU_NONE, exported
.ident "by hand"
