%pair = type { i32, [2 x half] }
define internal %pair @f(ptr addrspace(5) byval(%pair) align 4 %s, i32 noundef %n) {
  %v = load %pair, ptr addrspace(5) %s, align 4
  %w = insertvalue %pair %v, i32 %n, 0
  ret %pair %w
}
define amdgpu_kernel void @k(ptr addrspace(4) byref(<{ i8, ptr }>) align 8 %a, ptr %p) {
  %s = alloca %pair, i32 1, align 4, addrspace(5)
  %r = tail call fastcc %pair @f(ptr addrspace(5) byval(%pair) %s, i32 7)
  %u = select i1 true, %pair %r, %pair { i32 1, [2 x half] [half 0xH3C00, half undef] }
  %e = extractvalue %pair %u, 1, 0
  store half %e, ptr %p
  ret void
}
