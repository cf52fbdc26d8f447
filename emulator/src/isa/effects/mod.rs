//! What an instruction reads, writes, counts and waits for. Every check of timing works from this description.

mod decoded;
mod text;
mod wait;

use smallvec::SmallVec;
pub(crate) use wait::{Counter, Dependency, Wait};

use super::{Operand, Part, sgpr};

/// An instruction as the checks of timing see it.
pub(crate) struct Effects {
    /// The instruction's offset in the code object.
    pub(crate) address: u32,
    pub(crate) class: Class,
    /// M0 is added to the numbers of some registers, so they are known only when the instruction runs.
    pub(crate) is_indexed: bool,
    pub(crate) uses: SmallVec<[Use; 5]>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Class {
    Valu(Valu),
    Salu,
    /// A branch, a call, a return or the end of the program.
    Jump,
    /// `s_nop`, with the wait states that it lasts.
    Nop(u8),
    Wait(Wait),
    Memory(Request),
    /// The wave tells its block that it has reached a barrier.
    Barrier,
    /// Nothing is known of the instruction, not even where it ends.
    Unknown,
}

/// What sets an instruction of the vector ALU apart in the rules for hazards.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Valu {
    pub(crate) kind: ValuKind,
    pub(crate) has_dpp: bool,
    /// SDWA or `op_sel` puts the result in a part of the destination.
    pub(crate) places_result: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum ValuKind {
    #[default]
    Plain,
    Nop,
    Transcendental,
    Dot,
    DivFmas,
    /// `v_readlane` and `v_readfirstlane`.
    ReadLane,
    WriteLane,
    Permlane,
}

/// An operation that completes some time after it is issued. The kinds differ in how they are counted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Request {
    /// Anything that goes through the scalar cache, or a message with an answer.
    Scalar,
    Lds,
    /// A swizzle or a permute, which is queued with LDS accesses but touches no memory.
    Crossbar,
    /// A global, scratch, buffer or image load, or an atomic that returns a value.
    Load,
    /// The same kinds of store, or an atomic that returns nothing.
    Store,
    /// These two may go to LDS or to other memory, according to their addresses.
    FlatLoad,
    FlatStore,
    /// A load whose data goes straight to LDS.
    LoadToLds,
    /// An image load through a sampler.
    Sample,
    /// A ray's intersection with a bounding volume hierarchy.
    Bvh,
    /// The invalidation of a vector cache before gfx12, which is not counted.
    Invalidate,
}

/// Registers that an instruction uses, and what for.
#[derive(Clone, Copy)]
pub(crate) struct Use {
    pub(crate) registers: Registers,
    pub(crate) role: Role,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Destination,
    Source,
    /// A source with a bit for each lane: a condition or a carry.
    Mask,
    /// The lane of `v_readlane` or `v_writelane`.
    LaneSelect,
    /// What a dot product is added to.
    Accumulator,
    /// More than 64 bits of data for a store, which reads the last of them late.
    WideData,
    /// EXEC for an instruction that works across lanes, or M0 for one that indexes or sends a message.
    Implicit,
}

/// Consecutive registers. The scalar ones keep their numbers, and the vector ones follow.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Registers {
    first: u16,
    count: u8,
    /// Bit 0 stands for the low 16 bits of each register, and bit 1 for the high.
    halves: u8,
}

impl Registers {
    const FIRST_VECTOR: u16 = 128;

    pub(crate) const VCC: Self = Self::scalar(sgpr::VCC, 2);
    pub(crate) const M0: Self = Self::scalar(sgpr::M0, 1);
    pub(crate) const EXEC: Self = Self::scalar(sgpr::EXEC, 2);
    /// Stands for the block's LDS where it is tracked like a register. No instruction names it.
    pub(crate) const LDS: Self = Self::vector(512, 1);

    const fn scalar(first: u8, count: usize) -> Self {
        Self { first: first as u16, count: count as u8, halves: 0b11 }
    }

    const fn vector(first: u16, count: usize) -> Self {
        Self { first: Self::FIRST_VECTOR + first, count: count as u8, halves: 0b11 }
    }

    pub(crate) fn of(operand: Operand, count: usize) -> Option<Self> {
        match operand {
            Operand::Scalar(first) => Some(Self::scalar(first, count)),
            Operand::Vector(first) => Some(Self::vector(first, count)),
            _ => None,
        }
    }

    /// Narrows these to a part, if that is one of their halves.
    fn part(self, part: Part) -> Self {
        match part {
            Part::LOW => Self { halves: 0b01, ..self },
            Part::HIGH => Self { halves: 0b10, ..self },
            _ => self,
        }
    }

    pub(crate) fn whole(self) -> Self {
        Self { halves: 0b11, ..self }
    }

    pub(crate) fn is_scalar(self) -> bool {
        self.first < Self::FIRST_VECTOR
    }

    /// A bit for each of these that is a scalar register.
    pub(crate) fn scalar_bits(self) -> u128 {
        if self.is_scalar() { ((1 << self.count.min(32)) - 1) << self.first } else { 0 }
    }

    #[inline(always)]
    pub(crate) fn overlaps(self, other: Self) -> bool {
        let starts_before_end = |a: Self, b: Self| a.first < b.first + u16::from(b.count);
        starts_before_end(self, other) & starts_before_end(other, self) & (self.halves & other.halves != 0)
    }
}

impl Effects {
    fn new(address: u32, class: Class) -> Self {
        Self { address, class, is_indexed: false, uses: SmallVec::new() }
    }

    fn add(&mut self, role: Role, registers: Option<Registers>) {
        self.uses.extend(registers.map(|registers| Use { registers, role }));
    }

    pub(crate) fn reads(&self) -> impl Iterator<Item = Use> {
        self.uses.iter().copied().filter(|used| used.role != Role::Destination)
    }

    pub(crate) fn writes(&self) -> impl Iterator<Item = Registers> {
        self.uses.iter().filter(|used| used.role == Role::Destination).map(|used| used.registers)
    }
}

impl Request {
    /// Whether it goes to the vector memory unit, and not to the scalar cache or only to LDS.
    pub(crate) fn is_vector_memory(self) -> bool {
        !matches!(self, Self::Scalar | Self::Lds | Self::Crossbar)
    }
}
