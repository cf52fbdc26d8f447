//! LLVM's names for the instructions. Other processors get functions that are never called.

macro_rules! intrinsics {
    ($($llvm:literal fn $name:ident($($parameter:ident: $type:ty),*) -> $result:ty;)*) => {$(
        #[cfg(target_arch = "amdgpu")]
        #[allow(improper_ctypes, reason = "LLVM returns a pair")]
        unsafe extern "unadjusted" {
            #[link_name = concat!("llvm.", $llvm)]
            pub(super) safe fn $name($($parameter: $type),*) -> $result;
        }

        #[cfg(not(target_arch = "amdgpu"))]
        pub(super) fn $name($(_: $type),*) -> $result {
            unreachable!()
        }
    )*};
}

// None touches memory. LLVM needs constants for the arguments that become part of the instruction.
intrinsics! {
    "is.constant.i32" fn is_constant(word: u32) -> bool;
    "amdgcn.update.dpp.i32" fn update_dpp(old: u32, word: u32, control: u32, rows: u32, banks: u32, zero: bool) -> u32;
    "amdgcn.mov.dpp8.i32" fn mov_dpp8(word: u32, selectors: u32) -> u32;
    "amdgcn.ds.swizzle" fn ds_swizzle(word: u32, pattern: u32) -> u32;
    "amdgcn.permlane16.i32" fn permlane16(old: u32, word: u32, low: u32, high: u32, inactive: bool, zero: bool) -> u32;
    "amdgcn.permlanex16.i32" fn permlanex16(old: u32, word: u32, low: u32, high: u32, inactive: bool, zero: bool) -> u32;
    "amdgcn.permlane16.swap" fn permlane16_swap(a: u32, b: u32, inactive: bool, zero: bool) -> (u32, u32);
    "amdgcn.permlane32.swap" fn permlane32_swap(a: u32, b: u32, inactive: bool, zero: bool) -> (u32, u32);
    "amdgcn.readlane.i32" fn readlane(word: u32, lane: u32) -> u32;
    "amdgcn.readfirstlane.i32" fn readfirstlane(word: u32) -> u32;
    "amdgcn.writelane.i32" fn writelane(word: u32, lane: u32, old: u32) -> u32;
    "amdgcn.fmed3.f32" fn fmed3(a: f32, b: f32, c: f32) -> f32;
}
