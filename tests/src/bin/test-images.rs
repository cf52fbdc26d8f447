//! Builds groups of test kernels into a folder, for a machine that has a GPU and no Rust toolchain.
//!
//! ```text
//! cargo run -p wavekit-tests --bin test-images -- sm_80 images GROUP...
//! WAVEKIT_TEST_DEVICES=cuda WAVEKIT_TEST_IMAGES=images TEST_BINARY --include-ignored
//! ```

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

use wavekit_tests::{group_image, image_name};

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = env::args().skip(1);
    let mut next = || arguments.next().ok_or("usage: test-images TARGET FOLDER GROUP...");
    let (target, folder) = (next()?.parse()?, PathBuf::from(next()?));
    fs::create_dir_all(&folder)?;
    for group in arguments {
        fs::write(folder.join(image_name(&group, target)), group_image(group.leak(), target))?;
    }
    Ok(())
}
