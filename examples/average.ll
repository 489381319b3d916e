; x[i] = (x[i] + y[i]) / 2 for unsigned numbers, written so that it cannot overflow.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @average(ptr addrspace(1) %x, ptr addrspace(1) %y) {
  %i = call i32 @llvm.amdgcn.workitem.id.x()
  %at.x = getelementptr i32, ptr addrspace(1) %x, i32 %i
  %at.y = getelementptr i32, ptr addrspace(1) %y, i32 %i
  %a = load i32, ptr addrspace(1) %at.x
  %b = load i32, ptr addrspace(1) %at.y
  %both = and i32 %a, %b
  %either = xor i32 %b, %a
  %half = lshr i32 %either, 1
  %sum = add i32 %half, %both
  store i32 %sum, ptr addrspace(1) %at.x
  ret void
}
