// What the kernels need of their surroundings. They are OpenCL C for a GPU, and plain C for the host.
#pragma once

typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned int u32;
typedef unsigned long u64;
typedef signed char i8;
typedef short i16;
typedef int i32;
typedef long i64;
typedef _Float16 f16;
typedef float f32;
typedef double f64;
#define VECTOR(type, count) typedef type type##x##count __attribute__((ext_vector_type(count)));
#define VECTORS(type) VECTOR(type, 2) VECTOR(type, 4) VECTOR(type, 8) VECTOR(type, 16)
VECTORS(i16) VECTORS(i32) VECTORS(u32) VECTORS(f16) VECTORS(f32)

#ifdef __AMDGCN__
#define KERNEL __kernel void
#define GLOBAL __global
#define SHARED __local
#define CONSTANT __constant
#define THREAD(axis) __builtin_amdgcn_workitem_id_##axis()
#define GROUP(axis) __builtin_amdgcn_workgroup_id_##axis()
#define GROUP_SIZE(axis) __builtin_amdgcn_workgroup_size_##axis()
#define GRID_SIZE(axis) __builtin_amdgcn_grid_size_##axis()
#define BARRIER()                                        \
  (__builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup"), \
   __builtin_amdgcn_s_barrier(),                          \
   __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup"))
#define WAVE_SIZE __builtin_amdgcn_wavefrontsize()
#define LANE() __builtin_amdgcn_mbcnt_hi(~0u, __builtin_amdgcn_mbcnt_lo(~0u, 0))
#else
struct Axes { u32 x, y, z; };
extern struct Axes host_thread, host_group, host_threads, host_groups;
void host_barrier(void);
#define KERNEL void
#define GLOBAL
#define SHARED static
#define CONSTANT static const
#define THREAD(axis) host_thread.axis
#define GROUP(axis) host_group.axis
#define GROUP_SIZE(axis) host_threads.axis
#define GRID_SIZE(axis) (host_threads.axis * host_groups.axis)
#define BARRIER() host_barrier()
#endif

#define INDEX(axis) (GROUP(axis) * GROUP_SIZE(axis) + THREAD(axis))
#define ATOMIC(operation, pointer, value) __atomic_fetch_##operation(pointer, value, __ATOMIC_RELAXED)
#define MIN(a, b) __builtin_elementwise_min(a, b)
#define MAX(a, b) __builtin_elementwise_max(a, b)
