define amdgpu_kernel void @k(ptr addrspace(1) %p, ptr addrspace(3) %l, i8 %n) {
  call void @llvm.memcpy.p1.p3.i64(ptr addrspace(1) align 4 %p, ptr addrspace(3) align 4 %l, i64 6, i1 false)
  call void @llvm.memset(ptr addrspace(3) align 8 %l, i8 %n, i32 8, i1 true)
  ret void
}
