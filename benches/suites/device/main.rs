//! Every operation, checked and then timed on device events.

mod copy;
mod sort;

use anyhow::{Result, ensure};
use wavekit_benches::{Settings, Timer};

fn main() -> Result<()> {
    let mut timer = Timer::from_args();
    let Settings { device, distribution, elements, row_lens } = Settings::from_env()?;
    // compare.py takes the first line for the platform.
    println!("{}, wavekit on {}", device.name(), device.spec());

    let stream = device.stream()?;
    let keys = distribution.keys(elements);
    copy::measure(&mut timer, &stream, &keys)?;

    // A case that fails does not cost the others their results.
    let mut sorts = sort::Sorts::new(&stream, &keys)?;
    let failures = row_lens
        .into_iter()
        .flat_map(|row_len| [sorts.measure_sort(&mut timer, row_len), sorts.measure_argsort(&mut timer, row_len)])
        .filter_map(Result::err)
        .inspect(|error| eprintln!("{error:#}"))
        .count();
    ensure!(failures == 0, "{failures} cases failed");
    Ok(())
}
