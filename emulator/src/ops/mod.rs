//! What instructions do, by mnemonic. Nothing here knows how they are encoded.
//!
//! To add an instruction, give its mnemonic a closure in one of these modules. The closure's types tell the decoder
//! which operands it has. Opcode numbers are in `isa/opcodes`.

/// Runs a block once for each type, under the given alias.
macro_rules! for_types {
    ($alias:ident in $($type:ty),+ => $body:block) => {$({
        type $alias = $type;
        $body
    })+};
}

mod compare;
mod control;
mod convert;
mod float;
mod integer;
mod lanes;
mod memory;
mod real;
mod scalar;
mod value;

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

pub(crate) use control::{Condition, Control};
pub(crate) use memory::{MemoryOp, Transfer, Update};
pub(crate) use real::Real;
use value::Formula;
pub(crate) use value::{Input, Kind, MAX_SOURCES, Origin, Signature, Type, Value};

use crate::lanes::{Vector, WaveSize};

/// Finds what a mnemonic does. `"<mnemonic> clamp"` is the saturating form of an integer operation.
pub(crate) fn find(mnemonic: &str) -> Option<&'static Operation> {
    static TABLE: LazyLock<Table> = LazyLock::new(|| {
        let mut table = Table::default();
        compare::define(&mut table);
        control::define(&mut table);
        convert::define(&mut table);
        float::define(&mut table);
        integer::define(&mut table);
        lanes::define(&mut table);
        memory::define(&mut table);
        scalar::define(&mut table);
        table
    });
    TABLE.0.get(mnemonic).map(|operation| &**operation)
}

pub(crate) enum Operation {
    Control(Control),
    Scalar(ScalarOp),
    Vector(VectorOp),
    ScalarLoad { bytes: u8, signed: bool },
    Memory(MemoryOp),
}

type ScalarFn = dyn Fn(&[u64; MAX_SOURCES]) -> (u64, bool) + Send + Sync;
type VectorFn = dyn Fn(&Sources<'_>, &mut Results) + Send + Sync;

pub(crate) struct ScalarOp {
    pub(crate) signature: Signature,
    /// Gives the value and SCC. If a source is EXEC, the value goes there, and the destination gets what EXEC held.
    pub(crate) compute: Box<ScalarFn>,
}

pub(crate) struct VectorOp {
    pub(crate) signature: Signature,
    pub(crate) target: Target,
    pub(crate) compute: Box<VectorFn>,
}

/// Where the value of a vector operation goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Target {
    ActiveLanes,
    AllLanes,
    /// Lane 0 goes to a scalar register.
    Scalar,
    /// The first word goes to the destination and the second to the first source.
    Swap,
}

/// What a vector operation reads.
pub(crate) struct Sources<'a> {
    pub(crate) size: WaveSize,
    pub(crate) exec: u64,
    /// If set, what a lane gets from a lane for which the hardware or the compiler promises no value.
    pub(crate) poison: Option<u32>,
    /// The low and high words of each source.
    pub(crate) words: [[&'a Vector; 2]; MAX_SOURCES],
}

/// What a vector operation gives, for inactive lanes too.
#[repr(align(64))]
pub(crate) struct Results {
    pub(crate) words: [Vector; 2],
    /// All ones or all zeros.
    pub(crate) flags: Vector,
}

/// Each method takes mnemonics separated by spaces. In them `<t>` stands for the type of the first source, such as
/// `u32`, and `<n>` for its width.
#[derive(Default)]
struct Table(HashMap<String, Arc<Operation>>);

impl Table {
    fn insert(&mut self, mnemonics: &str, operation: Operation) {
        let operation = Arc::new(operation);
        for mnemonic in mnemonics.split_whitespace() {
            let earlier = self.0.insert(mnemonic.replace('+', " "), Arc::clone(&operation));
            assert!(earlier.is_none(), "{mnemonic} is defined twice");
        }
    }

    fn scalar<S, F: Formula<S>>(&mut self, mnemonics: &str, formula: F) {
        let compute = Box::new(move |sources: &[u64; MAX_SOURCES]| formula.apply(|position| sources[position]));
        let operation = Operation::Scalar(ScalarOp { signature: F::SIGNATURE, compute });
        self.insert(&expand(mnemonics, F::SIGNATURE.sources[0]), operation);
    }

    /// Defines an operation in which each lane works alone. `+clamp` after a mnemonic marks its saturating form.
    fn vector<S, F: Formula<S>>(&mut self, mnemonics: &str, formula: F) {
        self.whole_wave(mnemonics, F::SIGNATURE, Target::ActiveLanes, each_lane(formula));
    }

    /// Defines `s_<name>` and `v_<name>`.
    fn both<S, F: Formula<S>>(&mut self, names: &str, formula: F) {
        self.scalar(&prefixed("s_", names), formula);
        self.vector(&prefixed("v_", names), formula);
    }

    fn whole_wave(&mut self, mnemonics: &str, signature: Signature, target: Target, compute: Box<VectorFn>) {
        let operation = Operation::Vector(VectorOp { signature, target, compute });
        self.insert(&expand(mnemonics, signature.sources[0]), operation);
    }
}

/// The loop that the host's compiler vectorises, once for each formula.
fn each_lane<S, F: Formula<S>>(formula: F) -> Box<VectorFn> {
    Box::new(move |sources, results| {
        let words = sources.words;
        let source = |[low, high]: [&Vector; 2], lane: usize| u64::from(high[lane]) << 32 | u64::from(low[lane]);
        for lane in 0..sources.size.lanes() {
            let (value, flag) = formula.apply(|position| source(words[position], lane));
            if let Some(ty) = F::SIGNATURE.value {
                results.words[0][lane] = value as u32;
                if ty.is_wide() {
                    results.words[1][lane] = (value >> 32) as u32;
                }
            }
            if F::SIGNATURE.flag {
                results.flags[lane] = u32::from(flag).wrapping_neg();
            }
        }
    })
}

fn expand(mnemonics: &str, ty: Type) -> String {
    let letter = match ty.kind {
        Kind::Signed => "i<n>",
        Kind::Float => "f<n>",
        Kind::Unsigned | Kind::Flag => "u<n>",
    };
    mnemonics.replace("<t>", letter).replace("<n>", &ty.bits.to_string())
}

fn prefixed(prefix: &str, names: &str) -> String {
    names.split_whitespace().map(|name| format!("{prefix}{name} ")).collect()
}

/// Applies a function of two elements to both halves of packed operands.
fn packed<T: Copy>(f: impl Fn(T, T) -> T + Copy) -> impl Fn([T; 2], [T; 2]) -> [T; 2] + Copy {
    move |a, b| [f(a[0], b[0]), f(a[1], b[1])]
}

fn packed3<T: Copy>(f: impl Fn(T, T, T) -> T + Copy) -> impl Fn([T; 2], [T; 2], [T; 2]) -> [T; 2] + Copy {
    move |a, b, c| [f(a[0], b[0], c[0]), f(a[1], b[1], c[1])]
}
