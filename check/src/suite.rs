//! Running cases, and summing up.

use std::collections::BTreeMap;
use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::{fmt, thread};

use anyhow::Result;
use wavekit::{Device, Error, Stream};

use super::Case;

/// The most failures that a summary spells out.
const FAILURES_SHOWN: usize = 12;

/// What came of a run. It prints as a summary.
#[derive(Debug, Default)]
#[must_use]
pub struct Report {
    operations: BTreeMap<&'static str, Tally>,
    failures: Vec<String>,
    not_run: usize,
}

#[derive(Debug, Default)]
struct Tally {
    passed: usize,
    failed: usize,
}

/// Runs the cases on `threads` threads, each with a stream of its own, and calls `starting` before each case.
///
/// A driver's error ends the run, because it may leave a GPU unusable. Every case that was running then fails with it.
pub fn run(
    device: &Device,
    cases: &[Box<dyn Case>],
    threads: usize,
    starting: impl Fn(&dyn Case) + Sync,
) -> wavekit::Result<Report> {
    let mut report = Report::default();
    extend(&mut report, &streams(device, threads)?, cases, starting);
    Ok(report)
}

pub(super) fn streams(device: &Device, count: usize) -> wavekit::Result<Vec<Stream>> {
    (0..count).map(|_| device.stream()).collect()
}

/// The same as [`run`], with a thread for each of these streams, and a report that may have been started.
pub(super) fn extend(
    report: &mut Report,
    streams: &[Stream],
    cases: &[Box<dyn Case>],
    starting: impl Fn(&dyn Case) + Sync,
) {
    let outcomes: Vec<OnceLock<Result<()>>> = cases.iter().map(|_| OnceLock::new()).collect();
    let next = AtomicUsize::new(0);
    let work = |stream: &Stream| {
        while let index = next.fetch_add(1, Relaxed)
            && let Some(case) = cases.get(index)
        {
            starting(&**case);
            if let Err(error) = outcomes[index].get_or_init(|| case.run(stream))
                && let Some(Error::Driver { .. }) = error.downcast_ref()
            {
                next.store(cases.len(), Relaxed);
            }
        }
    };
    thread::scope(|scope| {
        for stream in streams {
            scope.spawn(|| work(stream));
        }
    });

    for (case, outcome) in cases.iter().zip(outcomes) {
        let tally = report.operations.entry(case.operation()).or_default();
        match outcome.into_inner() {
            Some(Ok(())) => tally.passed += 1,
            Some(Err(error)) => {
                tally.failed += 1;
                report.failures.push(format!("{case}\n    {error:#}"));
            }
            None => report.not_run += 1,
        }
    }
}

impl Report {
    /// Whether there were cases, and all of them passed.
    pub fn passed(&self) -> bool {
        !self.operations.is_empty() && self.failures.is_empty() && self.not_run == 0
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (operation, Tally { passed, failed }) in &self.operations {
            writeln!(f, "{operation:<14}{passed:>6} passed{failed:>6} failed")?;
        }
        for failure in self.failures.iter().take(FAILURES_SHOWN) {
            writeln!(f, "FAILED {failure}")?;
        }
        if self.failures.len() > FAILURES_SHOWN {
            writeln!(f, "... and {} more failures", self.failures.len() - FAILURES_SHOWN)?;
        }
        if self.not_run > 0 {
            writeln!(f, "{} cases were not run after the driver's error", self.not_run)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Fixed(bool);

    impl fmt::Display for Fixed {
        fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            write!(f, "always {}", self.0)
        }
    }

    impl Case for Fixed {
        fn operation(&self) -> &'static str {
            "fixed"
        }

        fn run(&self, _: &Stream) -> Result<()> {
            anyhow::ensure!(self.0, "wrong answer");
            Ok(())
        }
    }

    #[test]
    fn a_failure_is_counted_and_named() -> Result<()> {
        let device = Device::open("emu".parse()?)?;
        let run = |cases| run(&device, cases, 2, |_| ());
        let cases = [true, false, true].map(|passes| Box::new(Fixed(passes)) as Box<dyn Case>);
        let report = run(&cases)?;
        assert!(!report.passed());
        assert_eq!(
            report.to_string(),
            "fixed              2 passed     1 failed\nFAILED always false\n    wrong answer\n"
        );
        assert!(run(&cases[..1])?.passed());
        assert!(!run(&cases[..0])?.passed());
        Ok(())
    }
}
