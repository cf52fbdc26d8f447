//! The counts of whole calls as a Markdown table.

use anyhow::{Context, Result};
use wavekit::Target;
use wavekit_counts::markdown;
use wavekit_emulator::Counters;
use wavekit_occupancy::{Block, Limits};
use wavekit_test_hip::Executed;

const HEADER: [&str; 11] = [
    "work",
    "code",
    "launches",
    "instructions for 64",
    "conflicts for 64",
    "bytes read each",
    "bytes written each",
    "threads",
    "VGPRs",
    "LDS bytes",
    "waves a SIMD",
];

/// A checked call, and what it ran on the device.
pub(crate) struct Run {
    pub(crate) work: &'static str,
    pub(crate) code: &'static str,
    pub(crate) executed: Vec<Executed>,
}

impl Run {
    /// Counts are of the whole call. The block and its occupancy are those of the launch that executed most.
    fn row(&self, len: usize, limits: Limits) -> Result<[String; HEADER.len()]> {
        let (mut total, mut launches) = (Counters::default(), Vec::new());
        for work in &self.executed {
            match *work {
                Executed::Fill { bytes } => total.bytes_written += bytes as u64,
                Executed::Copy { bytes } => {
                    total.bytes_read += bytes as u64;
                    total.bytes_written += bytes as u64;
                }
                Executed::Launch { ref kernel, threads, shared_bytes, counters } => {
                    let lds_bytes = kernel.lds_bytes() + shared_bytes;
                    let block = Block { threads, vgprs: kernel.vgprs(), sgprs: kernel.sgprs(), lds_bytes };
                    launches.push((counters.instructions(), block));
                    total = total + counters;
                }
            }
        }
        let &(_, block) = launches.iter().max_by_key(|(executed, _)| executed).context("a call launched nothing")?;
        let each = |count: u64| count as f64 / len as f64;
        Ok([
            self.work.replace('_', " "),
            self.code.into(),
            launches.len().to_string(),
            format!("{:.1}", each(64 * total.instructions())),
            format!("{:.1}", each(64 * total.bank_conflicts)),
            format!("{:.2}", each(total.bytes_read)),
            format!("{:.2}", each(total.bytes_written)),
            block.threads.to_string(),
            block.vgprs.to_string(),
            block.lds_bytes.to_string(),
            limits.waves(block).to_string(),
        ])
    }
}

/// A line for each run on `len` elements.
pub(crate) fn render(runs: &[Run], len: usize, target: Target) -> Result<String> {
    let limits = Limits::of(target)?;
    Ok(markdown(HEADER, runs.iter().map(|run| run.row(len, limits)).collect::<Result<Vec<_>>>()?))
}
