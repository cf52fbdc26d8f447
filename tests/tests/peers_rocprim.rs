//! The emulator runs code that was written for the hardware, by others: rocPRIM's collectives, compiled by clang.

use anyhow::{Result, ensure};
use wavekit_counts::Element::{F32, I16, U32, U64};
use wavekit_counts::Operation::{ExclusiveScan, InclusiveScan, Reduce, Sort};
use wavekit_counts::Scope::{Block, Wave};
use wavekit_counts::rocprim::{self, Candidate, Headers};
use wavekit_counts::{Work, wave_size};
use wavekit_emulator::{Error, FaultKind, Schedule};

/// Every operation on each element type, then on `u32` in awkward shapes.
fn works(wave_size: u32) -> Vec<Work> {
    let mut works = Vec::new();
    for operation in [Sort, InclusiveScan, ExclusiveScan, Reduce] {
        let mut add = |scope, element, lanes, items| works.push(Work { scope, operation, element, lanes, items });
        for element in [U32, U64, I16, F32] {
            add(Wave, element, wave_size, 1);
            add(Block, element, 128, 2);
        }

        // Groups narrower than a wave, blocks whose last wave is partly filled, and the largest block.
        add(Wave, U32, 2, 1);
        add(Wave, U32, 16, 1);
        add(Block, U32, 100, 1);
        add(Block, U32, 200, 3);
        add(Block, U32, 1024, 1);
        if operation == Sort {
            add(Wave, U32, 8, 4);
        } else {
            // A group that is not a power of two goes through LDS.
            add(Wave, U32, 21, 1);
        }
    }
    works
}

/// Whether the lanes that gather a block's items run past their end. rocPRIM never uses what those lanes find.
fn reads_unwritten_lds(candidate: &Candidate) -> bool {
    candidate.algorithm == "reduce_then_scan" && !candidate.work.lanes.is_multiple_of(candidate.kernel.wave_size())
}

/// Runs a kernel in order, and with its waves interleaved at random.
fn check(candidate: &Candidate) -> Result<()> {
    let Candidate { work, kernel, .. } = candidate;
    let mut launch = work.launch();
    if reads_unwritten_lds(candidate) {
        let fault = work.run(kernel, &launch).err().and_then(|error| error.downcast().ok());
        let noticed =
            matches!(fault, Some(Error::Fault(fault)) if matches!(fault.kind, FaultKind::LdsUnwritten { .. }));
        ensure!(noticed, "`{}` read unwritten LDS unnoticed", kernel.name());
        launch = launch.check_lds(false);
    }
    work.run(kernel, &launch)?;
    work.run(kernel, &launch.schedule(Schedule::Hostile { seed: 0, resident: 2 })).map(drop)
}

fn collectives_agree_with_std(processor: &str) {
    let candidates = rocprim::compile(&Headers::Debian, processor, &works(wave_size(processor))).unwrap();
    let errors: Vec<_> = candidates.iter().filter_map(|kernel| check(kernel).err()).map(|e| e.to_string()).collect();
    assert!(errors.is_empty(), "{} of {} kernels failed:\n{}", errors.len(), candidates.len(), errors.join("\n"));
}

#[test]
#[ignore = "needs clang and rocPRIM: cargo xtask peers"]
fn the_peer_is_right_on_gfx90a() {
    collectives_agree_with_std("gfx90a");
}

#[test]
#[ignore = "needs clang and rocPRIM: cargo xtask peers"]
fn the_peer_is_right_on_gfx942() {
    collectives_agree_with_std("gfx942");
}

#[test]
#[ignore = "needs clang and rocPRIM: cargo xtask peers"]
fn the_peer_is_right_on_gfx1030() {
    collectives_agree_with_std("gfx1030");
}

#[test]
#[ignore = "needs clang and rocPRIM: cargo xtask peers"]
fn a_peer_that_does_other_work_is_caught() {
    let work = Work { scope: Wave, operation: InclusiveScan, element: U32, lanes: 16, items: 1 };
    let kernel = &rocprim::compile(&Headers::Debian, "gfx942", &[work]).unwrap()[0].kernel;
    work.run(kernel, &work.launch()).unwrap();
    for other in [Work { lanes: 32, ..work }, Work { operation: ExclusiveScan, ..work }] {
        assert!(other.run(kernel, &work.launch()).unwrap_err().to_string().contains("wrote"), "{other}");
    }
}
