//! A program that uses all the public API of release 0.1, in every published crate.
//!
//! **Never edit this folder.** If it stops compiling or passing, a change has broken somebody's program: mend the change.
//! For that reason it uses none of the other tests' helpers, and warnings are off.
//!
//! Functions that are never called are checked by the compiler alone: they need a GPU, a build script or a long build, or
//! they are generic so as to pin the bounds of what they call.

#![allow(warnings, unsafe_op_in_unsafe_fn, clippy::all)]

/// Fails to compile unless each of the types has all the bounds.
macro_rules! implement {
    ($($type:ty),+: $($bounds:tt)+) => {
        const _: () = {
            fn check<T: $($bounds)+>() {}
            fn all() {
                $(check::<$type>();)+
            }
        };
    };
}

/// Fails to compile unless the enum has each of the variants, with fields of these types.
macro_rules! has_variants {
    ($enum:ident: $($variant:ident { $($field:tt: $type:ty),* }),+ $(,)?) => {
        const _: () = {
            $(const _: fn($enum) = |value| {
                $(if let $enum::$variant { $field: field, .. } = &value {
                    let _: [&$type; 1] = [field].map(|exactly| exactly);
                })*
                let _ = matches!(value, $enum::$variant { .. });
            };)+
        };
    };
}

mod builder;
mod emulator;
mod kernels;
mod operations;
mod runtime;
mod shared;

/// A code object for gfx942. Its kernel, `fill(out: *mut u32, value: u32)`, writes the value once for each thread.
fn fill_kernel() -> Vec<u8> {
    const TEXT: &str = "
        .text
        .globl fill
        .p2align 8
        .type fill, @function
        fill:
            s_load_dwordx2 s[4:5], s[0:1], 0
            s_load_dword s6, s[0:1], 8
            v_lshlrev_b32 v1, 2, v0
            s_waitcnt lgkmcnt(0)
            v_mov_b32 v2, s6
            global_store_dword v1, v2, s[4:5]
            s_endpgm
        .size fill, . - fill

        .rodata
        .p2align 6
        .amdhsa_kernel fill
            .amdhsa_user_sgpr_kernarg_segment_ptr 1
            .amdhsa_float_denorm_mode_32 3
            .amdhsa_next_free_vgpr 8
            .amdhsa_next_free_sgpr 16
            .amdhsa_accum_offset 8
        .end_amdhsa_kernel

        .amdgpu_metadata
        {amdhsa.version: [1, 2], amdhsa.target: amdgcn-amd-amdhsa--gfx942, amdhsa.kernels: [{
            .name: fill, .symbol: fill.kd,
            .args: [{.offset: 0, .size: 8, .value_kind: global_buffer}, {.offset: 8, .size: 4, .value_kind: by_value}],
            .kernarg_segment_size: 12, .kernarg_segment_align: 8, .max_flat_workgroup_size: 256,
            .group_segment_fixed_size: 0, .private_segment_fixed_size: 0,
            .wavefront_size: 64, .sgpr_count: 16, .vgpr_count: 8}]}
        .end_amdgpu_metadata";
    wavekit_builder::assemble(wavekit_builder::Target::Gfx942, TEXT).unwrap()
}
