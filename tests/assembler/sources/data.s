// Data, alignment and sections.
  s_nop 1
  .p2align 4
  s_nop 2
  .p2alignl 5, 0xbf810000
  .balign 64, 0
.section .rodata
  .byte 1, -1, 255
  .align 4
  .short 0x1234, -2
  .octa 0x0102030405060708090a0b0c0d0e0f10
  .float 0.1, -3e10, 16777217.0000001
  .double 2.5
  .ascii "a;b//c", "\n\t\101\x42"
  .asciz "é"
  .uleb128 300, last - .
  .sleb128 -300
  .fill 3, 2, 0xabcd
  .skip 5, 7
  .ds.w 3
  .incbin "helpers.inc", 2, 9
  .org 200, 1
last:
.pushsection .rodata.str1.1, "aMS", @progbits, 1
  .string "merged"
.popsection
  .byte 9
.data
  .long 1
.section .bss
  .zero 100
.previous
  .long 2
.lcomm local_room, 12
