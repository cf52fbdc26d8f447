//! A wave's registers.

use crate::isa::{Operand, sgpr};
use crate::lanes::{Vector, WaveSize};
use crate::memory::POISON;

#[derive(Clone, PartialEq, Eq)]
pub(super) struct Registers {
    pub(super) size: WaveSize,
    pub(super) scc: bool,
    /// M0 says which operands of vector instructions are indexed, and by how much.
    pub(super) indexing: bool,
    /// Numbered as in instructions, so VCC, M0 and EXEC are among them.
    pub(super) scalars: [u32; 128],
    /// As many as the wave's code names.
    pub(super) vectors: Vec<Vector>,
}

impl Registers {
    pub(super) fn new(size: WaveSize) -> Self {
        Self { size, scc: false, indexing: false, scalars: [0; 128], vectors: Vec::new() }
    }

    /// Fills every register with junk. There are always three vector registers, for the thread's coordinates.
    pub(super) fn reset(&mut self) {
        (self.scc, self.indexing, self.scalars) = (false, false, [POISON; 128]);
        self.vectors.clear();
        self.reserve(3);
    }

    /// Makes sure that there are this many vector registers.
    pub(super) fn reserve(&mut self, count: usize) {
        if self.vectors.len() < count {
            self.vectors.resize(count, [POISON; 64]);
        }
    }

    #[inline(always)]
    pub(super) fn exec(&self) -> u64 {
        self.mask(sgpr::EXEC)
    }

    pub(super) fn set_exec(&mut self, mask: u64) {
        self.write(Operand::Scalar(sgpr::EXEC), self.size == WaveSize::Wave64, mask);
    }

    #[inline(always)]
    pub(super) fn mask(&self, register: u8) -> u64 {
        self.read(Operand::Scalar(register), true) & self.size.all()
    }

    /// Reads an operand that is the same for all lanes.
    #[inline(always)]
    pub(super) fn read(&self, operand: Operand, wide: bool) -> u64 {
        let word = |register: usize| u64::from(self.scalars[register % 128]);
        match operand {
            Operand::Scalar(first) if wide => word(usize::from(first) + 1) << 32 | word(first.into()),
            Operand::Scalar(register) => word(register.into()),
            Operand::Constant(bits) => bits,
            Operand::Scc => self.scc.into(),
            Operand::Null | Operand::Vector(_) | Operand::LaneIndex => 0,
        }
    }

    /// Writes a scalar register, or a pair.
    #[inline(always)]
    pub(super) fn write(&mut self, operand: Operand, wide: bool, value: u64) {
        if let Operand::Scalar(first) = operand {
            self.scalars[usize::from(first) % 128] = value as u32;
            if wide {
                self.scalars[(usize::from(first) + 1) % 128] = (value >> 32) as u32;
            }
        }
    }

    /// The registers from `first` on.
    #[inline(always)]
    pub(super) fn vectors_from(&self, first: u16) -> &[Vector] {
        &self.vectors[first.into()..]
    }
}
