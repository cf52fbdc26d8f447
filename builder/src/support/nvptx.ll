; What device code needs and Rust cannot say. `wavekit-kernels` declares these in `arch/nvptx`.

@wavekit_dynamic_shared = external addrspace(3) global [0 x i8], align 16

define ptr @wavekit_shared_memory() alwaysinline {
  ret ptr addrspacecast (ptr addrspace(3) @wavekit_dynamic_shared to ptr)
}

; The host could write to these, so not even the driver's compiler knows that they are 1 and -1.
@wavekit_plus_one = addrspace(4) externally_initialized global i32 1
@wavekit_minus_one = addrspace(4) externally_initialized global i32 -1

define i32 @wavekit_hidden_plus_one() alwaysinline {
  %one = load i32, ptr addrspace(4) @wavekit_plus_one, !invariant.load !{}
  ret i32 %one
}

define i32 @wavekit_hidden_minus_one() alwaysinline {
  %one = load i32, ptr addrspace(4) @wavekit_minus_one, !invariant.load !{}
  ret i32 %one
}

; As assembly, so that it is not reassociated or split.
define i32 @wavekit_multiply_add(i32 %a, i32 %b, i32 %c) alwaysinline {
  %sum = call i32 asm "mad.lo.u32 $0, $1, $2, $3;", "=r,r,r,r"(i32 %a, i32 %b, i32 %c) memory(none) nounwind willreturn
  ret i32 %sum
}

define i32 @wavekit_pin(i32 %word) alwaysinline {
  %same = call i32 asm sideeffect "mov.b32 $0, $1;", "=r,r"(i32 %word) memory(inaccessiblemem: readwrite)
  ret i32 %same
}

define i32 @wavekit_hide(i32 %word) alwaysinline {
  %same = call i32 asm "mov.b32 $0, $1;", "=r,r"(i32 %word) memory(none) nounwind willreturn
  ret i32 %same
}

; The lanes that agree with this one on a bit. As assembly, from which the driver's compiler makes one test of all a word's
; bits, and for each a predicated complement on the multiplier.
define i32 @wavekit_agreeing(i32 %word, i32 %mask) alwaysinline {
  %minus_one = call i32 @wavekit_hidden_minus_one()
  %lanes = call i32 asm "{ .reg .pred p; and.b32 $0, $1, $2; setp.ne.u32 p, $0, 0; vote.sync.ballot.b32 $0, p, -1; @!p mad.lo.u32 $0, $0, $3, $3; }", "=&r,r,r,r"(i32 %word, i32 %mask, i32 %minus_one) convergent memory(inaccessiblemem: readwrite) nounwind willreturn
  ret i32 %lanes
}

define i32 @wavekit_and(i32 %a, i32 %b, i32 %c) alwaysinline {
  %all = call i32 asm "lop3.b32 $0, $1, $2, $3, 0x80;", "=r,r,r,r"(i32 %a, i32 %b, i32 %c) memory(none) nounwind willreturn
  ret i32 %all
}

define void @wavekit_fetch_4(ptr %to, ptr %from) alwaysinline {
  %shared = addrspacecast ptr %to to ptr addrspace(3)
  %global = addrspacecast ptr %from to ptr addrspace(1)
  call void @llvm.nvvm.cp.async.ca.shared.global.4(ptr addrspace(3) %shared, ptr addrspace(1) %global)
  ret void
}

define void @wavekit_fetch_8(ptr %to, ptr %from) alwaysinline {
  %shared = addrspacecast ptr %to to ptr addrspace(3)
  %global = addrspacecast ptr %from to ptr addrspace(1)
  call void @llvm.nvvm.cp.async.ca.shared.global.8(ptr addrspace(3) %shared, ptr addrspace(1) %global)
  ret void
}

define void @wavekit_fetch_16(ptr %to, ptr %from) alwaysinline {
  %shared = addrspacecast ptr %to to ptr addrspace(3)
  %global = addrspacecast ptr %from to ptr addrspace(1)
  call void @llvm.nvvm.cp.async.cg.shared.global.16(ptr addrspace(3) %shared, ptr addrspace(1) %global)
  ret void
}

define void @wavekit_prefetch(ptr %address) alwaysinline {
  %global = addrspacecast ptr %address to ptr addrspace(1)
  call void asm sideeffect "prefetch.global.L2 [$0];", "l"(ptr addrspace(1) %global) memory(inaccessiblemem: readwrite)
  ret void
}

; LLVM takes a shuffle for a side effect. These say that it is none, so that one whose result is unused is dropped.
attributes #0 = { convergent memory(none) nounwind willreturn }

define i32 @wavekit_shuffle(i32 %lanes, i32 %word, i32 %source) alwaysinline {
  %read = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 %lanes, i32 %word, i32 %source, i32 31) #0
  ret i32 %read
}

define i32 @wavekit_shuffle_xor(i32 %word, i32 %mask) alwaysinline {
  %read = call i32 @llvm.nvvm.shfl.sync.bfly.i32(i32 -1, i32 %word, i32 %mask, i32 31) #0
  ret i32 %read
}

define i32 @wavekit_shuffle_up(i32 %word, i32 %distance, i32 %floor, ptr %found) alwaysinline {
  %both = call { i32, i1 } @llvm.nvvm.shfl.sync.up.i32p(i32 -1, i32 %word, i32 %distance, i32 %floor) #0
  %read = extractvalue { i32, i1 } %both, 0
  %flag = extractvalue { i32, i1 } %both, 1
  %byte = zext i1 %flag to i8
  store i8 %byte, ptr %found
  ret i32 %read
}

define i32 @wavekit_shuffle_down(i32 %word, i32 %distance, i32 %ceiling, ptr %found) alwaysinline {
  %both = call { i32, i1 } @llvm.nvvm.shfl.sync.down.i32p(i32 -1, i32 %word, i32 %distance, i32 %ceiling) #0
  %read = extractvalue { i32, i1 } %both, 0
  %flag = extractvalue { i32, i1 } %both, 1
  %byte = zext i1 %flag to i8
  store i8 %byte, ptr %found
  ret i32 %read
}

; As a vector, because the optimiser would make two 64-bit additions of one whose operand is joined by a shift and an or.
define i64 @wavekit_join(i32 %low, i32 %high) alwaysinline {
  %half = insertelement <2 x i32> poison, i32 %low, i32 0
  %both = insertelement <2 x i32> %half, i32 %high, i32 1
  %whole = bitcast <2 x i32> %both to i64
  ret i64 %whole
}
