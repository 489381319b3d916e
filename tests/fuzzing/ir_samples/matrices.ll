define amdgpu_kernel void @k(ptr addrspace(1) %p, float %a) "target-cpu"="gfx942" {
  %c = load <4 x float>, ptr addrspace(1) %p, align 16
  %d = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x4f32(float %a, float 2.0, <4 x float> %c, i32 0, i32 0, i32 0)
  %e = call <4 x float> asm sideeffect "s_nop $1", "=a,n,0,~{v3}"(i32 1, <4 x float> %d)
  %s = shufflevector <4 x float> %e, <4 x float> poison, <2 x i32> <i32 3, i32 poison>
  store <2 x float> %s, ptr addrspace(1) %p
  ret void
}
