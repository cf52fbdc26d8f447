//! Launches the kernel in `kernel/` on a GPU, or on the emulator if there is none.

use std::error::Error;

use kernel::{THREADS, WINDOW_LEN, WINDOWS};
use wavekit::{Device, Launch, Module};

// `fn image(target)`, which build.rs writes.
include!(concat!(env!("OUT_DIR"), "/kernel.rs"));

/// The readings of one sensor.
const READINGS: usize = WINDOWS * WINDOW_LEN;

/// The level of each window of each sensor.
fn smooth(device: &Device, readings: &[[f32; READINGS]], weight: f32) -> Result<Vec<f32>, Box<dyn Error>> {
    let image = image(device.target().name()).ok_or("the kernel was not built for this device")?;
    let kernel = Module::load(device, image)?.kernel("smooth")?;

    let stream = device.stream()?;
    let shape = Launch::new(readings.len().try_into()?, THREADS);
    let mut levels = stream.zeros(readings.len() * WINDOWS)?;
    let readings = stream.upload(readings.as_flattened())?;
    // SAFETY: these are the kernel's parameters, and each block has its readings and room for its levels.
    unsafe { stream.launch(&kernel, shape, (&readings, &mut levels, weight)) }?;
    Ok(stream.download(&levels)?)
}

/// A sensor that reads `before` and then `after`, with noise and a spike in every window.
fn step(before: f32, after: f32) -> [f32; READINGS] {
    std::array::from_fn(|time| {
        let level = if time < READINGS / 2 { before } else { after };
        if time % 13 == 0 { 1e6 } else { level + (time as f32).sin() / 4.0 }
    })
}

fn main() -> Result<(), Box<dyn Error>> {
    let device = Device::auto()?;
    println!("Every eighth level, on {}:", device.name());
    for sensor in smooth(&device, &[step(10.0, 20.0), step(5.0, -5.0)], 0.2)?.chunks(WINDOWS) {
        println!("{:5.1?}", sensor.iter().step_by(8).collect::<Vec<_>>());
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use approx::abs_diff_eq;
    use wavekit::{DeviceSpec, Target};

    use super::*;

    fn assert_agrees_with_a_plain_loop(device: &Device) {
        let readings = [step(10.0, 20.0), step(5.0, -5.0), step(0.0, 0.0)];
        let levels = smooth(device, &readings, 0.2).unwrap();
        assert_eq!(levels.len(), readings.len() * WINDOWS);
        for (mut readings, levels) in readings.into_iter().zip(levels.chunks(WINDOWS)) {
            let mut average = None;
            for (window, level) in readings.chunks_mut(WINDOW_LEN).zip(levels) {
                window.sort_by(f32::total_cmp);
                let median = window[WINDOW_LEN / 2];
                let expected = *average.insert(average.map_or(median, |average: f32| 0.8 * average + 0.2 * median));
                assert!(abs_diff_eq!(*level, expected, epsilon = 9e-5), "{}: {level}, not {expected}", device.name());
            }
        }
    }

    /// The emulator also fails a launch that races or reaches out of bounds.
    #[test]
    fn it_is_right_on_every_emulated_gpu() {
        for &target in Target::AMD {
            assert_agrees_with_a_plain_loop(&Device::open(DeviceSpec::Emulator(target)).unwrap());
        }
    }

    #[test]
    fn it_is_right_on_the_default_device() {
        assert_agrees_with_a_plain_loop(&Device::auto().unwrap());
    }
}
