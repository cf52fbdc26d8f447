//! Lists the kernels under `prebuilt/` that the features call for, for `src/prebuilt.rs` to embed.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=prebuilt");
    let root = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("prebuilt");

    let mut table = String::from("&[\n");
    for folder in entries(&root)?.iter().filter(|path| path.is_dir()) {
        let target = folder.file_name().ok_or("a target has no name")?;
        let users: &[_] = if target.as_encoded_bytes().starts_with(b"gfx") { &["HIP", "EMULATOR"] } else { &["CUDA"] };
        if users.iter().all(|feature| env::var_os(format!("CARGO_FEATURE_{feature}")).is_none()) {
            continue;
        }
        for file in entries(folder)?.iter().filter(|path| path.extension().is_some_and(|end| end == "zst")) {
            let module = file.file_prefix().ok_or("a module has no name")?;
            let is_assembled = file.with_extension("").extension().is_some_and(|end| end == "cubin");
            let fields = format!("target: {target:?}, is_assembled: {is_assembled}, module: {module:?}");
            writeln!(table, "Image {{ {fields}, zstd: include_bytes!({file:?}) }},")?;
        }
    }
    table.push(']');
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("prebuilt.rs"), table)?)
}

/// The contents of `folder`, sorted so that builds are reproducible.
fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}
