//! The keys of the benchmarks on rows: drawn from a distribution, or real.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Error, Result};
use npyz::NpyFile;
use rayon::prelude::*;
use wavekit::{SliceMut, Stream};
use wavekit_check::{Distribution, Element};

/// Rows are drawn until they hold this many keys, and then repeated. No sort or top-k can gain from that, as a row knows
/// nothing of the others.
const SAMPLE_KEYS: usize = 1 << 20;

/// Where keys come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Data {
    /// Seeded random keys.
    Drawn(Distribution),
    /// The cosine similarities of a language model's embeddings, from `examples/data`.
    Similarity,
    /// A language model's logits, from `examples/data`.
    Logits,
}

impl Data {
    /// Uniform keys, then the other distributions, then the real data.
    pub fn all() -> Vec<Self> {
        Distribution::all().iter().copied().map(Self::Drawn).chain([Self::Similarity, Self::Logits]).collect()
    }

    /// `rows` rows of `row_len` keys, the same in every run.
    ///
    /// Real data is cut into rows of that length. There is none for integers, or for rows that are longer than its file.
    pub fn input<K: Element>(self, rows: usize, row_len: usize) -> Option<Input<K>> {
        let distinct_rows = (SAMPLE_KEYS / row_len).clamp(1, rows);
        let real = |file: &[u8]| {
            let values = NpyFile::new(file).and_then(NpyFile::into_vec::<f32>).expect("the sample data is f32");
            let whole_rows = values.chunks_exact(row_len).take(distinct_rows);
            whole_rows.flatten().map(|&value| K::from_f64(value.into())).collect()
        };
        let sample: Vec<K> = match self {
            Self::Drawn(distribution) => (0..distinct_rows as u64)
                .into_par_iter()
                .flat_map_iter(|row| distribution.generate(1, row_len, row))
                .collect(),
            _ if !K::IS_FLOAT => return None,
            Self::Similarity => real(include_bytes!("../../examples/data/similarity.npy")),
            Self::Logits => real(include_bytes!("../../examples/data/logits.npy")),
        };
        (!sample.is_empty()).then(|| Input { data: self.to_string(), rows, row_len, sample })
    }
}

impl fmt::Display for Data {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Drawn(distribution) => distribution.fmt(f),
            Self::Similarity => f.pad("similarity"),
            Self::Logits => f.pad("logits"),
        }
    }
}

impl FromStr for Data {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Self::all().into_iter().find(|data| data.to_string() == name).with_context(|| {
            let names: Vec<_> = Self::all().iter().map(Self::to_string).collect();
            format!("there is no data named {name:?}; there are {}", names.join(", "))
        })
    }
}

/// Packed rows of keys.
#[derive(Clone, Debug)]
pub struct Input<K> {
    /// The name of the data.
    pub data: String,
    /// The number of rows.
    pub rows: usize,
    /// The number of keys in a row.
    pub row_len: usize,
    /// The first rows, which the others repeat.
    pub sample: Vec<K>,
}

impl<K> Input<K> {
    /// The number of keys in all rows.
    pub fn elements(&self) -> usize {
        self.rows * self.row_len
    }

    /// The keys of a row.
    pub fn row(&self, row: usize) -> &[K] {
        &self.sample[row * self.row_len % self.sample.len()..][..self.row_len]
    }

    /// The name of the keys' type, such as `bf16`.
    pub fn key_type(&self) -> &'static str {
        let path = std::any::type_name::<K>();
        path.rsplit_once(':').map_or(path, |(_, name)| name)
    }
}

/// Fills `to` with repeats of `pattern`, which crosses to the device only once.
pub fn repeat<T: Element>(stream: &Stream, pattern: &[T], to: &mut SliceMut<'_, T>) -> Result<()> {
    let mut filled = pattern.len().min(to.len());
    stream.write(&pattern[..filled], to.slice_mut(..filled)?)?;
    while filled < to.len() {
        let more = filled.min(to.len() - filled);
        let (done, next) = to.slice_mut(..filled + more)?.split_at(filled)?;
        stream.copy(done.slice(..more)?, next)?;
        filled += more;
    }
    Ok(())
}

/// Sets every bit of an output. That is a NaN and an index past any row, so an element left unwritten is caught.
pub fn blank<T: Element>(stream: &Stream, output: &mut SliceMut<'_, T>) -> Result<()> {
    repeat(stream, &[T::with_bits(!0); 1 << 12], output)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn real_data_is_cut_into_whole_rows_that_repeat() {
        let input = Data::Similarity.input::<f32>(40, 4096).unwrap();
        assert_eq!(input.sample.len(), 15 * 4096);
        assert_eq!(input.row(16), input.row(1));
        assert_ne!(input.row(2), input.row(1));
        assert!(Data::Similarity.input::<f32>(1, 64_001).is_none() && Data::Logits.input::<i32>(1, 8).is_none());
    }

    #[test]
    fn data_and_key_types_have_the_names_that_peers_know() {
        assert!(Data::all().into_iter().all(|data| data.to_string().parse().ok() == Some(data)));
        assert!("gauss".parse::<Data>().unwrap_err().to_string().contains("similarity"));
        assert_eq!(Data::Logits.input::<half::bf16>(1, 8).unwrap().key_type(), "bf16");
        assert_eq!(Data::Logits.input::<f32>(1, 8).unwrap().key_type(), "f32");
    }
}
