//! Hands each input to the peers, so that they run on the very same keys.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use wavekit_check::Element;

use crate::Input;

/// A folder with a list of cases, `cases.txt`, and a file of keys for each input. Without a folder it keeps nothing.
///
/// A line of the list is `OPERATION KEY_TYPE DATA ROWS ROW_LEN K FILE`, where the operation is `sort` or `top-k`. The
/// file has whole rows as they lie in memory, which a peer repeats until it has `ROWS`.
#[derive(Debug)]
pub struct Peers(Option<(PathBuf, File)>);

impl Peers {
    /// Starts an empty list.
    pub fn new(folder: Option<&Path>) -> Result<Self> {
        let Some(folder) = folder else { return Ok(Self(None)) };
        let list = fs::create_dir_all(folder).and_then(|()| File::create(folder.join("cases.txt")));
        Ok(Self(Some((folder.into(), list.with_context(|| format!("cannot write in {}", folder.display()))?))))
    }

    /// Asks for the sort and the stable argsort of each row.
    pub fn sort<K: Element>(&self, input: &Input<K>) -> Result<()> {
        self.add("sort", input, 0)
    }

    /// Asks for the `k` greatest keys of each row.
    pub fn top_k<K: Element>(&self, input: &Input<K>, k: usize) -> Result<()> {
        self.add("top-k", input, k)
    }

    fn add<K: Element>(&self, operation: &str, input: &Input<K>, k: usize) -> Result<()> {
        let Some((folder, list)) = &self.0 else { return Ok(()) };
        let (Input { data, rows, row_len, sample }, key_type) = (input, input.key_type());
        let file = format!("{key_type}-{data}-{}x{row_len}.bin", sample.len() / row_len);
        fs::write(folder.join(&file), bytemuck::cast_slice(sample))
            .and_then(|()| writeln!(&*list, "{operation} {key_type} {data} {rows} {row_len} {k} {file}"))
            .with_context(|| format!("cannot write in {}", folder.display()))
    }
}
