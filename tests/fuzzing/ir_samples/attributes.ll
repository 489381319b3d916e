target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @k(ptr addrspace(1) noalias writeonly %p, ptr addrspace(3) align 4 %l) #0 !reqd_work_group_size !1 !kernel_arg_type !2 {
  %h = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %v = load i16, ptr addrspace(4) %h, align 4, !range !3, !invariant.load !3
  %f = uitofp i16 %v to float
  %q = fdiv afn float 1.0, %f, !fpmath !4
  store float %q, ptr addrspace(1) %p, !nontemporal !3
  ret void
}
attributes #0 = { nounwind "amdgpu-flat-work-group-size"="1,256" "amdgpu-waves-per-eu"="2" "amdgpu-num-vgpr"="24" "target-features"="+xnack,+wavefrontsize64" }
!llvm.module.flags = !{!0}
!opencl.ocl.version = !{!3}
!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
!1 = !{i32 8, i32 4, i32 1}
!2 = !{!"float*", !"int*"}
!3 = !{i16 1, i16 1025}
!4 = !{float 2.5}
