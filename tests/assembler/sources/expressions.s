// Operators, symbols, local labels and registers by number.
base = 8
.set width, 4
.equ mask, (1 << width) - 1
.text
start:
  s_load_dwordx4 s[base:base+width-1], s[0:1], base * width
  v_and_b32 v[base+1], mask, v[ base ]
  v_mov_b32 v0, -base
  ds_write_b32 v0,v1 offset:base*width
  s_waitcnt vmcnt(width) & lgkmcnt(0)
  V_MOV_B32 v1, 'a'      /* a comment that
  spans lines */
1: s_cbranch_scc0 1f
  s_branch 1b
"two words": s_branch "two words"
1: s_branch 1b
  s_mov_b32 s0, end - start
base = base + 4
  v_and_b32 v[base+1], mask, v[ base ]
end:
.long later
later = 5

.rodata
.quad 1 + 2 * 3, 1 | 2 + 3, 7 / -2, 7 % -2, -1 >> 60, 1 < 2, 1 && 2, !5, ~5, 6 ! 3, 0b101, 017, 0xffffffffffffffff
.quad max(1, 9, 3), or(1, 4), alignto(13, 8), end - start, . - 1f
1:
.long .amdgcn.gfx_generation_number, .amdgcn.gfx_generation_stepping, .amdgcn.next_free_vgpr
