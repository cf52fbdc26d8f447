//! The calls that can be timed, and the checks of what they wrote.

use std::fmt;

use anyhow::{Context, Result};
use wavekit::{Buffer, Key, Stream};
use wavekit_cli::check::data::Kind;
use wavekit_cli::check::{Element, oracle};

use super::timing::Measurement;

/// The number of rows that are checked, spread evenly from the first to the last.
const ROWS_CHECKED: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Operation {
    /// Sorted keys
    Sort,
    /// Sorted keys and their indices
    Argsort,
    /// Only the indices
    Indices,
    /// Sorted keys and the four-byte values that travel with them
    Pairs,
    /// The greatest k keys and their indices
    Topk,
    /// The best k experts and their weights, by sigmoid with a bias. Only for up to 1,024 logits of up to 32 bits
    Route,
    /// The sum of each row. Not for integers of 8 or 16 bits
    Reduce,
    /// The running sums of each row. Not for integers of 8 or 16 bits
    Scan,
    /// A random half of all the keys, by flags
    Select,
    /// The first of each run of equal keys, among all the keys
    Unique,
}

impl Operation {
    /// Whether it works on rows, and not only on one array.
    pub(super) fn takes_rows(self) -> bool {
        !matches!(self, Self::Select | Self::Unique)
    }
}

impl fmt::Display for Operation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

/// Keys, on the host and on the device. Every call leaves them as they are, so each does the same work.
pub(super) struct Input<K> {
    pub(super) host: Vec<K>,
    pub(super) device: Buffer<K>,
}

impl<K: Element + Key> Input<K> {
    pub(super) fn new(stream: &Stream, kind: Kind, len: usize) -> Result<Self> {
        // The device goes first, because it refuses a size that is too large where the host would abort.
        let mut device = stream.zeros(len)?;
        let host = kind.generate(len, 0);
        stream.write(&host, &mut device)?;
        Ok(Self { host, device })
    }

    pub(super) fn len(&self) -> usize {
        self.host.len()
    }

    pub(super) fn time_copy(&self, stream: &Stream) -> Result<Measurement> {
        let mut copy = stream.zeros(self.len())?;
        Ok(Measurement::take(stream, 2 * size_of_val(&*self.host), || stream.copy(&self.device, &mut copy))?)
    }

    /// Times `operation` on as many whole rows as there are keys for, and checks its output. `None` if it does not apply.
    pub(super) fn time(
        &self,
        stream: &Stream,
        operation: Operation,
        row_len: usize,
        k: usize,
    ) -> Option<Result<Measurement>> {
        match operation {
            Operation::Topk => Some(self.time_top_k(stream, row_len, k.min(row_len))),
            Operation::Route => self.time_route(stream, row_len, k.min(row_len)),
            Operation::Reduce | Operation::Scan => self.time_sum(stream, row_len, operation == Operation::Scan),
            Operation::Select => Some(self.time_select(stream)),
            Operation::Unique => Some(self.time_unique(stream)),
            _ => Some(self.time_sort(stream, operation, row_len)),
        }
    }

    fn time_sort(&self, stream: &Stream, operation: Operation, row_len: usize) -> Result<Measurement> {
        let rows = self.len() / row_len;
        let len = rows * row_len;
        let len_if = |used| if used { len } else { 0 };

        let keys = self.device.slice(..len)?;
        let mut sorted = stream.zeros::<K>(len_if(operation != Operation::Indices))?;
        let mut indices = stream.zeros::<u32>(len_if(operation != Operation::Sort))?;
        // Each value is its key's index, so that one check serves for both.
        let values = (0..row_len as u32).cycle().take(len_if(operation == Operation::Pairs));
        let values = stream.upload(&values.collect::<Vec<_>>())?;

        let bytes = (len + sorted.len()) * size_of::<K>() + (values.len() + indices.len()) * size_of::<u32>();
        let measurement = Measurement::take(stream, bytes, || match operation {
            Operation::Sort => stream.sort_into(keys, &mut sorted).row_len(row_len).run(),
            Operation::Argsort => stream.sort_into(keys, &mut sorted).row_len(row_len).indices(&mut indices).run(),
            Operation::Indices => stream.argsort(keys, &mut indices).row_len(row_len).run(),
            _ => stream.sort_into(keys, &mut sorted).row_len(row_len).values_into(&values, &mut indices).run(),
        })?;

        for row in checked_rows(rows) {
            let span = row * row_len..(row + 1) * row_len;
            let order = oracle::argsort(&self.host[span.clone()], false);
            if !sorted.is_empty() {
                let expected = oracle::gather(&self.host[span.clone()], &order);
                oracle::check_equivalent(&stream.download(sorted.slice(span.clone())?)?, &expected)
                    .with_context(|| format!("wrong keys in row {row}"))?;
            }
            if !indices.is_empty() {
                oracle::check_identical(&stream.download(indices.slice(span)?)?, &order)
                    .with_context(|| format!("wrong indices in row {row}"))?;
            }
        }
        Ok(measurement)
    }
}

pub(super) fn checked_rows(rows: usize) -> impl Iterator<Item = usize> {
    let count = rows.min(ROWS_CHECKED);
    (0..count).map(move |sample| sample * (rows - 1) / (count - 1).max(1))
}
