//! Every operation, checked and then timed on device events.

mod arrays;
mod copy;
mod route;
mod sort;
mod top_k;

use anyhow::{Result, bail, ensure};
use wavekit_benches::{Settings, Timer};

fn main() -> Result<()> {
    let mut timer = Timer::from_args();
    let Settings { device, suites, distribution, elements, row_lens } = Settings::from_env()?;
    // compare.py takes the first line for the platform.
    println!("{}, wavekit on {}", device.name(), device.spec());

    let stream = device.stream()?;
    let keys = distribution.keys(elements);
    copy::measure(&mut timer, &stream, &keys)?;

    // A case that fails does not cost the others their results.
    let mut outcomes = Vec::new();
    for suite in suites {
        match &*suite {
            "sort" => {
                let mut sorts = sort::Sorts::new(&stream, &keys)?;
                for &len in &row_lens {
                    outcomes.extend([sorts.measure_sort(&mut timer, len), sorts.measure_argsort(&mut timer, len)]);
                }
            }
            "top-k" => {
                outcomes.extend(top_k::measure(&mut timer, &stream, &keys));
                outcomes.extend(route::measure(&mut timer, &stream, &keys));
            }
            "arrays" => outcomes.extend(arrays::measure(&mut timer, &stream, elements)),
            _ => bail!("there is no suite named {suite:?}"),
        }
    }
    let failures = outcomes.into_iter().filter_map(Result::err).inspect(|error| eprintln!("{error:#}")).count();
    ensure!(failures == 0, "{failures} cases failed");
    Ok(())
}
