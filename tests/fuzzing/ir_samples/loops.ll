define amdgpu_kernel void @k(ptr addrspace(1) %p, i32 %n) {
entry:
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %c = icmp ult i32 %t, 9
  br i1 %c, label %one, label %two
one:
  %x = phi i32 [ 0, %entry ], [ %z, %two ], [ %n, %one ]
  switch i32 %x, label %two [
    i32 1, label %end
    i32 4, label %one
  ]
two:
  %y = phi i32 [ %t, %entry ], [ %x, %one ]
  %z = add nsw i32 %y, 3
  %d = icmp slt i32 %z, %n
  br i1 %d, label %one, label %end
end:
  %r = phi i1 [ %d, %two ], [ true, %one ]
  store i1 %r, ptr addrspace(1) %p, align 1
  ret void
}
