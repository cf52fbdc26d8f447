//! What a kernel is to do, and a checked run of one that claims to.

use std::fmt;

use anyhow::{Result, bail};
use bytemuck::{cast_slice, cast_slice_mut};
use fastrand::Rng;
use wavekit_emulator::{Counters, Kernel, Launch, Machine};

use crate::oracle::{Number, expected};

/// The threads in a block of wave collectives.
const THREADS: u32 = 256;

/// The blocks in a run.
const BLOCKS: u32 = 4;

/// Who works together on a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// A group of lanes in one wave.
    Wave,
    /// A whole block.
    Block,
}

/// What is done to a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    /// An ascending sort of keys alone.
    Sort,
    /// Running sums that include each element.
    InclusiveScan,
    /// Running sums that start at zero.
    ExclusiveScan,
    /// The sum, of which the output has one a row.
    Reduce,
}

/// The type of the elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Element {
    U32,
    U64,
    I16,
    F32,
}

/// One collective on rows of `lanes * items` elements. Its kernels take an input and an output pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Work {
    /// Who works together on a row.
    pub scope: Scope,
    /// What is done to a row.
    pub operation: Operation,
    /// The type of the elements.
    pub element: Element,
    /// The lanes that hold a row.
    pub lanes: u32,
    /// The neighbouring elements that each lane holds.
    pub items: u32,
}

impl Work {
    /// The threads in a block. Only groups of a power of two can share a wave.
    pub fn threads(self) -> u32 {
        if self.scope == Scope::Wave && self.lanes.is_power_of_two() { THREADS } else { self.lanes }
    }

    /// The elements in a row.
    pub fn row_len(self) -> usize {
        (self.lanes * self.items) as usize
    }

    /// The grid and block of a run.
    pub fn launch(self) -> Launch {
        Launch::new([BLOCKS, 1, 1], [self.threads(), 1, 1])
    }

    /// Runs `kernel` on random rows, and fails unless every element of its output is right.
    ///
    /// `launch` is [`Work::launch`], with any options.
    pub fn run(self, kernel: &Kernel, launch: &Launch) -> Result<Counters> {
        match self.element {
            Element::U32 => self.run_on::<u32>(kernel, launch),
            Element::U64 => self.run_on::<u64>(kernel, launch),
            Element::I16 => self.run_on::<i16>(kernel, launch),
            Element::F32 => self.run_on::<f32>(kernel, launch),
        }
    }

    fn run_on<T: Number>(self, kernel: &Kernel, launch: &Launch) -> Result<Counters> {
        let mut rng = Rng::with_seed(0);
        let input: Vec<_> = (0..BLOCKS * self.threads() * self.items).map(|_| T::random(&mut rng)).collect();
        let expected: Vec<_> = input.chunks(self.row_len()).flat_map(|row| expected(self.operation, row)).collect();

        let machine = Machine::new();
        let (from, to) = (machine.allocate(size_of_val(&*input))?, machine.allocate(size_of_val(&*expected))?);
        machine.write(from, cast_slice(&input))?;
        let counters = machine.launch(kernel, launch, &[&from.to_le_bytes(), &to.to_le_bytes()])?;
        let mut output = vec![T::zeroed(); expected.len()];
        machine.read(to, cast_slice_mut(&mut output))?;

        if let Some(i) = output.iter().zip(&expected).position(|(output, expected)| output != expected) {
            bail!("`{}` wrote {:?} at {i}, not {:?}", kernel.name(), output[i], expected[i]);
        }
        Ok(counters)
    }
}

/// A name fit for a kernel, such as `wave_sort_u32_16x4`.
impl fmt::Display for Work {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { scope, operation, element, lanes, items } = self;
        f.pad(&format!("{scope:?}_{operation:?}_{element:?}_{lanes}x{items}").to_lowercase())
    }
}
