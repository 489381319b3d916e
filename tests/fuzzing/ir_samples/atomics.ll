define amdgpu_kernel void @k(ptr addrspace(1) %p, ptr addrspace(3) %l, i32 %n) {
  %a = atomicrmw umax ptr addrspace(3) %l, i32 %n syncscope("workgroup") acquire, align 4
  fence syncscope("agent") release
  %c = cmpxchg weak ptr addrspace(1) %p, i32 %a, i32 0 seq_cst monotonic, align 4
  %v = extractvalue { i32, i1 } %c, 0
  store atomic i32 %v, ptr addrspace(1) %p unordered, align 4
  ret void
}
