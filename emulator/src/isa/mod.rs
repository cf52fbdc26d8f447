//! Decoded instructions, in one form for every processor.

mod caches;
mod decode;
mod dpp;
mod effects;
pub(crate) mod gfx7;
mod opcodes;
mod operand;
mod print;

pub(crate) use caches::Fence;
pub(crate) use decode::Decoder;
pub(crate) use dpp::{Dpp, DppControl};
pub(crate) use effects::{Class, Counter, Dependency, Effects, Registers, Request, Role, Use, Valu, ValuKind};
pub(crate) use operand::{Destination, Indexed, Operand, Part, Rest, Source, View, sgpr};

use crate::ops::{Control, MemoryOp, ScalarOp, VectorOp};
use crate::processor::Processor;

pub(crate) struct Instruction {
    /// The offset in the code object.
    pub(crate) address: u32,
    pub(crate) bytes: u8,
    pub(crate) unit: Unit,
    pub(crate) action: Action,
    processor: Processor,
    /// Empty if the opcode is unknown.
    mnemonic: &'static str,
}

impl Instruction {
    /// The offset of the instruction that follows.
    pub(crate) fn end(&self) -> u64 {
        u64::from(self.address) + u64::from(self.bytes)
    }

    /// The offset that `s_branch` or `s_cbranch_*` goes to.
    pub(crate) fn branch_target(&self) -> Option<u64> {
        let Action::Control(Flow { control: Control::Branch(_), immediate, .. }) = self.action else { return None };
        Some(self.end().wrapping_add_signed(4 * i64::from(immediate? as i16)))
    }
}

/// What counts the instruction.
#[derive(Clone, Copy)]
pub(crate) enum Unit {
    Vector,
    Scalar,
    Lds,
    Memory,
}

pub(crate) enum Action {
    Control(Flow),
    Scalar(ScalarAlu),
    Vector(VectorAlu),
    /// Both read their sources before either writes.
    Dual(Box<[VectorAlu; 2]>),
    ScalarLoad(ScalarLoad),
    Access(Access),
    /// A fault if it is reached. It names what is not emulated.
    Unsupported(&'static str),
}

pub(crate) struct Flow {
    pub(crate) control: Control,
    pub(crate) destination: Option<Destination>,
    pub(crate) source: Option<Source>,
    pub(crate) immediate: Option<u16>,
    cache: CachePolicy,
}

#[derive(Clone)]
pub(crate) struct ScalarAlu {
    pub(crate) op: &'static ScalarOp,
    pub(crate) destination: Option<Destination>,
    /// As the operation's signature lists them.
    pub(crate) sources: Box<[Source]>,
    pub(crate) saves_exec: bool,
    pub(crate) indexed: Indexed,
}

#[derive(Clone)]
pub(crate) struct VectorAlu {
    pub(crate) op: &'static VectorOp,
    pub(crate) destination: Option<Destination>,
    /// Where the mask of a comparison or the carries go.
    pub(crate) flag: Option<Destination>,
    /// The mask also goes to EXEC.
    pub(crate) writes_exec: bool,
    /// As the operation's signature lists them.
    pub(crate) sources: Box<[Source]>,
    /// Moves the first source between lanes.
    pub(crate) dpp: Option<Box<Dpp>>,
    /// Limits a float to [0, 1]. For an integer, `op` is already the saturating form.
    pub(crate) clamp: bool,
    /// Scales a float: 1 doubles it, 2 quadruples it and 3 halves it.
    pub(crate) omod: u8,
    pub(crate) uses_floats: bool,
    pub(crate) indexed: Indexed,
    encoding: Encoding,
    mnemonic: &'static str,
}

/// How a vector instruction is encoded, which shows in how it is written.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Encoding {
    /// VOP1, VOP2 or VOPC.
    Short,
    /// One of those, promoted to VOP3.
    Promoted,
    Vop3,
    Packed,
    Sdwa,
    Dual,
}

pub(crate) struct ScalarLoad {
    pub(crate) bytes: u8,
    pub(crate) signed: bool,
    pub(crate) destination: u8,
    /// The address is the sum of these three.
    pub(crate) base: Operand,
    pub(crate) index: Option<Operand>,
    pub(crate) offset: Option<i32>,
    cache: CachePolicy,
}

/// An instruction in which each lane has its own address.
pub(crate) struct Access {
    pub(crate) op: &'static MemoryOp,
    pub(crate) space: Space,
    /// The address is the sum of these three. For two addresses, the offset's low bytes hold one offset each.
    pub(crate) address: Option<u16>,
    pub(crate) base: Option<Operand>,
    pub(crate) offset: i32,
    /// The first register of each data operand.
    pub(crate) data: [Option<u16>; 2],
    pub(crate) destination: Option<u16>,
    /// A permute stays within groups of this many lanes.
    pub(crate) crossbar_lanes: u8,
    cache: CachePolicy,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Space {
    Lds,
    Global,
    Scratch,
    /// Any of those three, according to the address.
    Flat,
    /// Described by the four scalar registers from this one. `base` counts bytes of the whole wave.
    Buffer(u8),
}

impl Access {
    /// Whether the vector register of the address is a pair.
    pub(crate) fn has_wide_address(&self) -> bool {
        matches!(self.space, Space::Global | Space::Flat) && self.base.is_none()
    }
}

/// Cache controls. They change no result here, but the check of coherence follows them.
#[derive(Clone, Copy, Default)]
enum CachePolicy {
    #[default]
    None,
    /// `glc`, `slc` and `dlc`, which gfx942 and gfx950 call `sc0`, `nt` and `sc1`.
    Bits([bool; 3]),
    Scoped {
        hint: u8,
        scope: u8,
    },
}
