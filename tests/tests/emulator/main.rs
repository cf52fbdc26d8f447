//! The emulator, on small kernels in assembly language and against LLVM.

mod decoder;
mod faults;
mod instructions;
mod lanes;
mod memory;
mod schedules;
mod timing;
