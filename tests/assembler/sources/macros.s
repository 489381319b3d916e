// Macros, loops, conditions and includes.
.include "helpers.inc"
.include "helpers.inc"
clear 4
clear count=3, first=8

.macro sum result:req, terms:vararg
  .irp term, \terms
    v_add_f32 \result, \term, \result
  .endr
.endm
sum v0, v1, 0.5, s2

.macro spin times
again\@:
  s_sub_u32 s0, s0, \times
  s_cbranch_scc0 again\@
.endm
spin 1 + 2
spin (3 * 4)

.macro descend level
  .if \level == 0
    .exitm
  .endif
  s_nop \level
  descend "(\level - 1)"
.endm
descend 3

.macro sized kind, suffix
  v_\kind\()_\suffix v1, v2, v3
.endm
sized mul f32
sized min, u32

.macro outer name
  .macro \name value
    .long \value
  .endm
.endm
outer inner
inner 7
.purgem inner

.irpc digit, 135
  s_mov_b32 s\digit, \digit
.endr

.macro choose a, b
  .ifb \b
    .long 1
  .elseif \a > 3
    .long 2
  .else
    .ifc \a,\b
      .long 3
    .else
      .long 4
    .endif
  .endif
.endm
choose 1
choose 4, 1
choose 2, 2
choose 2, 3

.altmacro
.macro numbered index, text
  label\index: .ascii "\text"
.endm
count = 3
numbered %count * 2, <a, b>
.noaltmacro
