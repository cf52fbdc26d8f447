//! `wavekit scan` and `wavekit reduce`

use std::path::PathBuf;

use anyhow::{Result, ensure};
use wavekit::{Buffer, DeviceSpec, Op, Stream};

use crate::npy::{self, Array};
use crate::output::Output;
use crate::scalar::Scalar;

#[derive(clap::Args)]
pub(crate) struct Scan {
    /// A .npy file of booleans, integers or floats
    #[arg(value_name = "IN")]
    input: PathBuf,

    /// What combines the elements
    #[arg(long, default_value = "sum")]
    op: Operator,

    /// Leave each element out of its own result
    #[arg(long)]
    exclusive: bool,

    #[command(flatten)]
    output: Output,
}

#[derive(clap::Args)]
pub(crate) struct Reduce {
    /// A .npy file of booleans, integers or floats
    #[arg(value_name = "IN")]
    input: PathBuf,

    /// What to find
    #[arg(long, default_value = "sum")]
    op: Reduction,

    #[command(flatten)]
    output: Output,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Operator {
    Sum,
    Min,
    Max,
    And,
    Or,
    Xor,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Reduction {
    Sum,
    Min,
    Max,
    And,
    Or,
    Xor,
    Argmin,
    Argmax,
}

impl Scan {
    pub(super) fn run(self, device: DeviceSpec) -> Result<()> {
        npy::read(&self.input, (&self, device))
    }
}

impl Reduce {
    pub(super) fn run(self, device: DeviceSpec) -> Result<()> {
        npy::read(&self.input, (&self, device))
    }
}

impl npy::Visitor for (&Scan, DeviceSpec) {
    fn visit<T: Scalar>(self, array: Array<T>) -> Result<()> {
        let (Scan { op, exclusive, output, .. }, device) = self;
        let op = match op {
            Operator::Sum => Op::Sum,
            Operator::Min => Op::Min,
            Operator::Max => Op::Max,
            Operator::And => Op::And,
            Operator::Or => Op::Or,
            Operator::Xor => Op::Xor,
        };
        let stream = super::open(device)?.stream()?;
        let mut elements = upload_wide(&stream, &array)?;
        let scan = stream.scan(&mut elements, op).row_len(array.row_len().max(1));
        if *exclusive { scan.exclusive() } else { scan }.run()?;
        deliver::<T>(output, op, array.shape, stream.download(&elements)?)
    }
}

impl npy::Visitor for (&Reduce, DeviceSpec) {
    fn visit<T: Scalar>(self, array: Array<T>) -> Result<()> {
        let (&Reduce { op: reduction, ref output, .. }, device) = self;
        let op = match reduction {
            Reduction::Sum => Op::Sum,
            Reduction::Min | Reduction::Argmin => Op::Min,
            Reduction::Max | Reduction::Argmax => Op::Max,
            Reduction::And => Op::And,
            Reduction::Or => Op::Or,
            Reduction::Xor => Op::Xor,
        };
        let (len, shape) = (array.row_len(), array.shape[..array.shape.len() - 1].to_vec());
        ensure!(len > 0 || !matches!(op, Op::Min | Op::Max), "the last axis is empty, so it has no least or greatest");
        let rows = shape.iter().product::<u64>().try_into()?;

        let stream = super::open(device)?.stream()?;
        let input = upload_wide(&stream, &array)?;
        if let Reduction::Argmin | Reduction::Argmax = reduction {
            let mut indices = stream.zeros(rows)?;
            let call = match op {
                Op::Min => stream.argmin(&input, &mut indices),
                _ => stream.argmax(&input, &mut indices),
            };
            call.row_len(len).run()?;
            return output.deliver("indices", &Array::<u32>::new(shape, stream.download(&indices)?));
        }
        let mut totals = stream.zeros(rows)?;
        stream.reduce(&input, &mut totals, op).row_len(len).run()?;
        deliver::<T>(output, op, shape, stream.download(&totals)?)
    }
}

fn upload_wide<T: Scalar>(stream: &Stream, array: &Array<T>) -> Result<Buffer<T::Wide>> {
    Ok(stream.upload(&array.data.iter().map(|&key| T::widen(key)).collect::<Vec<_>>())?)
}

/// As in NumPy, only sums stay wide.
fn deliver<T: Scalar>(output: &Output, op: Op, shape: Vec<u64>, results: Vec<T::Wide>) -> Result<()> {
    match op {
        Op::Sum => output.deliver("values", &Array::<T::Wide>::new(shape, results)),
        _ => output.deliver("values", &Array::<T>::new(shape, results.into_iter().map(T::narrow).collect())),
    }
}
