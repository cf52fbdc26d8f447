; A trap that is not the last instruction of its block.
;
; On GFX11 LLVM expands a trap into a loop at the end of the function. If the trap ended its block, LLVM 22 carries on
; from that loop, so pseudo-instructions in the blocks between are never expanded, and it aborts on reaching them.

define linkonce_odr void @wavekit_trap() alwaysinline {
  call void @llvm.trap()
  call void asm sideeffect "", ""()
  ret void
}
