"""`tblgen --gen-instr-info`: a descriptor for each instruction, with the values that LLVM 21 gives it."""
