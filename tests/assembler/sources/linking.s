// References that the linker or the loader settles.
.text
.globl entry
.protected entry
.type entry, @function
entry:
  s_getpc_b64 s[0:1]
  s_add_u32 s0, s0, table@rel32@lo+4
  s_addc_u32 s1, s1, table@rel32@hi+12
  s_getpc_b64 s[2:3]
  s_add_u32 s2, s2, elsewhere@gotpcrel32@lo+4
  s_addc_u32 s3, s3, elsewhere@gotpcrel32@hi+12
  s_getpc_b64 s[4:5]
.Lhere:
  s_add_u32 s4, s4, counter@rel32@lo-.Lhere
  s_addc_u32 s5, s5, counter@rel32@hi-.Lhere
  s_setpc_b64 s[30:31]
.size entry, . - entry

.section .text.helper, "ax", @progbits
.globl helper
.hidden helper
.p2align 4
helper:
  s_endpgm

.rodata
.type table, @object
table: .long 1, 2, 3
.size table, 12

.data
.weak pointers
.p2align 3
pointers: .quad table + 4, entry, helper, elsewhere + 8, pointers

.section .bss
.globl counter
.protected counter
counter: .zero 8
