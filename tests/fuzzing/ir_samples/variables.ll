@text = private unnamed_addr addrspace(4) constant [3 x i8] c"a\0A\00", align 1
@table = addrspace(1) global { ptr addrspace(4), <2 x float>, [9 x i16], double } { ptr addrspace(4) getelementptr inbounds (i8, ptr addrspace(4) @text, i64 1), <2 x float> splat (float 1.5), [9 x i16] zeroinitializer, double 0x7FF8000000000000 }
@shared = internal addrspace(3) global [4 x i64] poison, align 8
@dynamic = external addrspace(3) global [0 x i32], align 4
define amdgpu_kernel void @k() {
  store ptr addrspace(1) @table, ptr addrspacecast (ptr addrspace(3) @shared to ptr), align 8
  store i32 ptrtoint (ptr addrspace(3) getelementptr ([4 x i64], ptr addrspace(3) @shared, i32 0, i32 2) to i32), ptr addrspace(3) @dynamic
  ret void
}
