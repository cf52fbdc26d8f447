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
