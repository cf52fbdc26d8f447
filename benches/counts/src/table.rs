//! The counts as a Markdown table.

use anyhow::Result;
use wavekit_counts::{Work, markdown};
use wavekit_emulator::{Counters, Kernel};

const COLUMNS: usize = 13;
const HEADER: [&str; COLUMNS] = [
    "work",
    "lanes x items",
    "code",
    "vector",
    "scalar",
    "LDS",
    "memory",
    "all",
    "ratio",
    "conflicts",
    "VGPRs",
    "SGPRs",
    "LDS bytes",
];

/// A checked run of one kernel.
pub(crate) struct Run {
    name: String,
    kernel: Kernel,
    dynamic_lds_bytes: u32,
    pub(crate) counters: Counters,
}

impl Run {
    pub(crate) fn new(name: &str, work: Work, kernel: &Kernel, dynamic_lds_bytes: u32) -> Result<Self> {
        let counters = work.run(kernel, &work.launch().dynamic_lds_bytes(dynamic_lds_bytes))?;
        Ok(Self { name: name.into(), kernel: kernel.clone(), dynamic_lds_bytes, counters })
    }

    /// Counts are the mean for one wave.
    fn row(&self, work: String, shape: String, ratio: String) -> [String; COLUMNS] {
        let Self { name, kernel, dynamic_lds_bytes, counters } = self;
        let mean = |count: u64| format!("{:.0}", count as f64 / counters.waves as f64);
        [
            work,
            shape,
            name.clone(),
            mean(counters.vector),
            mean(counters.scalar),
            mean(counters.lds),
            mean(counters.memory),
            mean(counters.instructions()),
            ratio,
            mean(counters.bank_conflicts),
            kernel.vgprs().to_string(),
            kernel.sgprs().to_string(),
            (kernel.lds_bytes() + dynamic_lds_bytes).to_string(),
        ]
    }
}

/// Our kernel and rocPRIM's best on the same work.
pub(crate) struct Comparison {
    pub(crate) work: Work,
    pub(crate) ours: Run,
    pub(crate) peer: Run,
}

impl Comparison {
    fn rows(&self) -> [[String; COLUMNS]; 2] {
        let Self { work, ours, peer } = self;
        let name =
            format!("{:?} {:?} {} {:?}", work.scope, work.operation, work.row_len(), work.element).to_lowercase();
        let ratio = ours.counters.instructions() as f64 / peer.counters.instructions() as f64;
        [
            ours.row(name, format!("{} x {}", work.lanes, work.items), format!("{ratio:.2}")),
            peer.row(String::new(), String::new(), String::new()),
        ]
    }
}

pub(crate) fn render(comparisons: &[Comparison]) -> String {
    markdown(HEADER, comparisons.iter().flat_map(Comparison::rows))
}
