//! Loads, stores and atomics. The `flat_`, `global_`, `scratch_` and `buffer_` forms share mnemonics without a prefix.

use half::{bf16, f16};

use super::real::Nan;
use super::{Operation, Table, Value, packed, prefixed};
use crate::isa::Part;

pub(crate) struct MemoryOp {
    pub(crate) transfer: Transfer,
    /// What a lane moves at one address.
    pub(crate) bytes: u8,
    /// For the LDS instructions with two addresses, the unit of their two offsets.
    pub(crate) pair_stride: Option<u16>,
}

/// Gives what memory should hold, from what it held and the instruction's one or two data operands.
pub(crate) type Update = dyn Fn(u64, [u64; 2]) -> u64 + Send + Sync;

pub(crate) enum Transfer {
    /// Extends what it loads to fill `part` of the register, and leaves the rest.
    Load {
        signed: bool,
        part: Part,
    },
    Store {
        part: Part,
    },
    Atomic {
        operands: usize,
        update: Box<Update>,
    },
    /// `ds_swizzle_b32`. This and the next two use the LDS crossbar but not its memory.
    Swizzle,
    /// `ds_bpermute_b32`.
    Gather,
    /// `ds_permute_b32`.
    Scatter,
}

impl MemoryOp {
    /// The registers that the data at one address takes.
    pub(crate) fn words(&self) -> usize {
        usize::from(self.bytes).div_ceil(4)
    }
}

pub(super) fn define(table: &mut Table) {
    whole_words(table);
    parts_of_words(table);
    atomics(table);
    memory(table, "ds_swizzle_b32", 4, Transfer::Swizzle);
    memory(table, "ds_bpermute_b32", 4, Transfer::Gather);
    memory(table, "ds_permute_b32", 4, Transfer::Scatter);
}

fn memory(table: &mut Table, mnemonics: &str, bytes: u8, transfer: Transfer) {
    table.insert(mnemonics, Operation::Memory(MemoryOp { transfer, bytes, pair_stride: None }));
}

fn whole_words(t: &mut Table) {
    let (load, store) =
        (|| Transfer::Load { signed: false, part: Part::WORD }, || Transfer::Store { part: Part::WORD });
    for words in [1, 2, 3, 4, 8, 16] {
        let (bytes, n) = (4 * words, 32 * u32::from(words));
        let dwords = if words == 1 { "dword".into() } else { format!("dwordx{words}") };
        t.insert(&format!("s_load_{dwords} s_load_b{n}"), Operation::ScalarLoad { bytes, signed: false });
        if words <= 4 {
            memory(t, &format!("load_{dwords} load_b{n} ds_read_b{n} ds_load_b{n}"), bytes, load());
            memory(t, &format!("store_{dwords} store_b{n} ds_write_b{n} ds_store_b{n}"), bytes, store());
        }
        if words <= 2 {
            for (old, new, elements) in [("2", "2addr", 1), ("2st64", "2addr_stride64", 64)] {
                let pair_stride = Some(elements * u16::from(bytes));
                let pair = |transfer| Operation::Memory(MemoryOp { transfer, bytes, pair_stride });
                t.insert(&format!("ds_read{old}_b{n} ds_load_{new}_b{n}"), pair(load()));
                t.insert(&format!("ds_write{old}_b{n} ds_store_{new}_b{n}"), pair(store()));
            }
        }
    }
}

fn parts_of_words(t: &mut Table) {
    let loads = [("ubyte", "u8", 1), ("sbyte", "i8", 1), ("ushort", "u16", 2), ("sshort", "i16", 2)];
    for (old, ty, bytes) in loads {
        let signed = ty.starts_with('i');
        t.insert(&format!("s_load_{ty}"), Operation::ScalarLoad { bytes, signed });
        let mnemonics = format!("load_{old} load_{ty} ds_read_{ty} ds_load_{ty}");
        memory(t, &mnemonics, bytes, Transfer::Load { signed, part: Part::WORD });
    }
    for (d16, part) in [("d16", Part::LOW), ("d16_hi", Part::HIGH)] {
        for (old, new, ds, bytes) in [("ubyte", "u8", "u8", 1), ("sbyte", "i8", "i8", 1), ("short", "b16", "u16", 2)] {
            let mnemonics = format!("load_{old}_{d16} load_{d16}_{new} ds_read_{ds}_{d16} ds_load_{ds}_{d16}");
            memory(t, &mnemonics, bytes, Transfer::Load { signed: new == "i8", part });
        }
    }
    for (old, ty, bytes) in [("byte", "b8", 1), ("short", "b16", 2)] {
        let mnemonics = format!("store_{old} store_{ty} ds_write_{ty} ds_store_{ty}");
        memory(t, &mnemonics, bytes, Transfer::Store { part: Part::WORD });
        let mnemonics = format!("store_{old}_d16_hi store_d16_hi_{ty} ds_write_{ty}_d16_hi ds_store_{ty}_d16_hi");
        memory(t, &mnemonics, bytes, Transfer::Store { part: Part::HIGH });
    }
}

fn atomics(t: &mut Table) {
    for_types!(T in u32, u64 => {
        atomic(t, "swap", "swap_b wrxchg_b storexchg_b", 1, |_, a: T, _| a);
        atomic(t, "cmpswap", "cmpswap_b cmpstore_b", 2, |old: T, a, expected| if old == expected { a } else { old });
        atomic(t, "", "cmpst_b", 2, |old: T, expected, a| if old == expected { a } else { old });
        atomic(t, "add", "add_u", 1, |old: T, a, _| old.wrapping_add(a));
        atomic(t, "sub", "sub_u", 1, |old: T, a, _| old.wrapping_sub(a));
        atomic(t, "", "rsub_u", 1, |old: T, a, _| a.wrapping_sub(old));
        atomic(t, "umin", "min_u", 1, |old: T, a, _| old.min(a));
        atomic(t, "umax", "max_u", 1, |old: T, a, _| old.max(a));
        atomic(t, "and", "and_b", 1, |old: T, a, _| old & a);
        atomic(t, "or", "or_b", 1, |old: T, a, _| old | a);
        atomic(t, "xor", "xor_b", 1, |old: T, a, _| old ^ a);
        atomic(t, "", "mskor_b", 2, |old: T, mask, a| old & !mask | a);
        atomic(t, "inc", "inc_u", 1, |old: T, limit, _| if old >= limit { 0 } else { old + 1 });
        atomic(t, "dec", "dec_u", 1, |old: T, limit, _| if old == 0 || old > limit { limit } else { old - 1 });
    });
    for_types!(T in i32, i64 => {
        atomic(t, "smin", "min_i", 1, |old: T, a, _| old.min(a));
        atomic(t, "smax", "max_i", 1, |old: T, a, _| old.max(a));
    });
    for_types!(T in f32, f64 => {
        atomic(t, "", "add_f", 1, |old: T, a, _| old + a);
        atomic(t, "fmin", "min_f min_num_f", 1, |old: T, a, _| Nan::Skip.min(old, a));
        atomic(t, "fmax", "max_f max_num_f", 1, |old: T, a, _| Nan::Skip.max(old, a));
    });
    atomic(t, "csub", "csub_u sub_clamp_u", 1, |old: u32, a, _| old.saturating_sub(a));
    atomic(t, "", "pk_add_f", 1, |old, a, _| packed(|a: f16, b| a + b)(old, a));
    atomic(t, "", "pk_add_bf", 1, |old, a, _| {
        packed(|a, b| (bf16::from_bits(a) + bf16::from_bits(b)).to_bits())(old, a)
    });
}

/// Defines an atomic for global memory and LDS. `untyped` is its global name before gfx11, and `typed` are its other
/// names up to their width.
fn atomic<T: Value>(table: &mut Table, untyped: &str, typed: &str, operands: usize, f: fn(T, T, T) -> T) {
    let n = T::TYPE.bits;
    let mut mnemonics = prefixed("atomic_", untyped).replace(' ', if T::TYPE.is_wide() { "_x2 " } else { " " });
    for (name, ty) in typed.split(' ').filter_map(|name| name.rsplit_once('_')) {
        mnemonics += &format!("atomic_{name}_{ty}{n} ds_{name}_{ty}{n} ds_{name}_rtn_{ty}{n} ");
    }
    let update = Box::new(move |old, [a, b]: [u64; 2]| f(T::unpack(old), T::unpack(a), T::unpack(b)).pack());
    memory(table, &mnemonics, 4 * T::TYPE.words() as u8, Transfer::Atomic { operands, update });
}
