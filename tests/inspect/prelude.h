// What HIP's headers would give the kernels that tests write.
#define KERNEL __attribute__((global))
#define DEVICE __attribute__((device))
#define GROUP(size) __attribute__((amdgpu_flat_work_group_size(size, size)))
#define LANE __builtin_amdgcn_workitem_id_x()

struct dim3 { unsigned x, y, z; };
extern "C" int hipLaunchKernel(const void*, dim3, dim3, void**, __SIZE_TYPE__, void*);
