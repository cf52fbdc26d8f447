; What device code needs and Rust cannot say. `wavekit-kernels` declares these in `arch/amdgpu`.

@wavekit_dynamic_shared = external addrspace(3) global [0 x i8], align 16

define ptr @wavekit_shared_memory() alwaysinline {
  ret ptr addrspacecast (ptr addrspace(3) @wavekit_dynamic_shared to ptr)
}

define void @wavekit_sync_block() alwaysinline {
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  ret void
}

define void @wavekit_sync_wave() alwaysinline {
  fence syncscope("wavefront") release
  call void @llvm.amdgcn.wave.barrier()
  fence syncscope("wavefront") acquire
  ret void
}

; hidden_block_count_x, the first of the arguments that the runtime appends.
define i32 @wavekit_grid_blocks() alwaysinline {
  %arguments = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %count = load i32, ptr addrspace(4) %arguments, align 4
  ret i32 %count
}

; hidden_group_size_x.
define i32 @wavekit_block_threads() alwaysinline {
  %arguments = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %field = getelementptr inbounds i8, ptr addrspace(4) %arguments, i64 12
  %size = load i16, ptr addrspace(4) %field, align 4
  %wide = zext i16 %size to i32
  ret i32 %wide
}

define i32 @wavekit_pin(i32 %word) alwaysinline {
  %same = call i32 asm sideeffect "", "=v,0"(i32 %word) memory(inaccessiblemem: readwrite)
  ret i32 %same
}

define i32 @wavekit_pin_uniform(i32 %word) alwaysinline {
  %scalar = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %word)
  %same = call i32 asm sideeffect "", "=s,0"(i32 %scalar) memory(inaccessiblemem: readwrite)
  ret i32 %same
}

define i32 @wavekit_hide(i32 %word) alwaysinline {
  %same = call i32 asm "", "=v,0"(i32 %word) memory(none) nounwind willreturn
  ret i32 %same
}

; As a vector, because the optimiser would make two 64-bit additions of one whose operand is joined by a shift and an or.
define i64 @wavekit_join(i32 %low, i32 %high) alwaysinline {
  %half = insertelement <2 x i32> poison, i32 %low, i32 0
  %both = insertelement <2 x i32> %half, i32 %high, i32 1
  %whole = bitcast <2 x i32> %both to i64
  ret i64 %whole
}
