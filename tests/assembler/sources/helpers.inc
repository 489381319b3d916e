.ifndef HELPERS
HELPERS = 1
.macro clear first, count=2
  .rept \count
    v_mov_b32 v[\first + \+ * 0 + cleared], 0
    cleared = cleared + 1
  .endr
.endm
cleared = 0
.endif
