//! The shape and options of a launch.

/// How to run a kernel: the grid, the block, dynamic LDS and the schedule.
///
/// ```
/// use wavekit_emulator::{Launch, Schedule};
///
/// let launch = Launch::new([100, 1, 1], [256, 1, 1])
///     .dynamic_lds_bytes(4096)
///     .schedule(Schedule::Hostile { seed: 7, resident: 2 });
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Launch {
    pub(crate) grid: [u32; 3],
    pub(crate) block: [u32; 3],
    pub(crate) dynamic_lds_bytes: u32,
    pub(crate) schedule: Schedule,
    pub(crate) check_lds: bool,
    pub(crate) instruction_limit: u64,
}

impl Launch {
    /// A launch of `grid` blocks of `block` threads each.
    pub fn new(grid: [u32; 3], block: [u32; 3]) -> Self {
        Self {
            grid,
            block,
            dynamic_lds_bytes: 0,
            schedule: Schedule::Parallel,
            check_lds: true,
            instruction_limit: 1 << 30,
        }
    }

    /// Gives each block this much LDS beyond what the kernel declares.
    pub fn dynamic_lds_bytes(self, dynamic_lds_bytes: u32) -> Self {
        Self { dynamic_lds_bytes, ..self }
    }

    /// Chooses the order in which blocks and waves run. The default is [`Schedule::Parallel`].
    pub fn schedule(self, schedule: Schedule) -> Self {
        Self { schedule, ..self }
    }

    /// Whether races on LDS and reads of unwritten LDS are faults, as they are by default.
    pub fn check_lds(self, check_lds: bool) -> Self {
        Self { check_lds, ..self }
    }

    /// Makes it a fault for one block to execute more instructions than this. The default is 2³⁰.
    ///
    /// A deadlock among blocks that only poll is found long before that. The limit is for loops that keep changing
    /// registers or memory, yet never end.
    pub fn instruction_limit(self, instruction_limit: u64) -> Self {
        Self { instruction_limit, ..self }
    }
}

/// The order in which blocks and their waves run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Schedule {
    /// The fastest: blocks start in grid order, one on each thread of rayon's pool.
    #[default]
    Parallel,
    /// Blocks start in a random order, and the waves of those that are resident interleave at random. Runs on the
    /// calling thread, and the same seed gives the same run.
    Hostile {
        /// Chooses the order.
        seed: u64,
        /// How many blocks are resident at once; at least 1.
        resident: u32,
    },
}
