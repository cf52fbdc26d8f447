//! `wavekit topk`

use std::path::PathBuf;

use anyhow::Result;
use wavekit::DeviceSpec;

use crate::npy::{self, Array};
use crate::output::Outputs;
use crate::scalar::Scalar;

#[derive(clap::Args)]
pub(crate) struct TopK {
    /// A .npy file of booleans, integers or floats
    #[arg(value_name = "IN")]
    input: PathBuf,

    /// How many to take from each row
    #[arg(short)]
    k: usize,

    /// Take the least, the least of them first
    #[arg(long)]
    smallest: bool,

    #[command(flatten)]
    outputs: Outputs,
}

impl TopK {
    pub(super) fn run(self, device: DeviceSpec) -> Result<()> {
        npy::read(&self.input, (&self, device))
    }
}

impl npy::Visitor for (&TopK, DeviceSpec) {
    fn visit<T: Scalar>(self, array: Array<T>) -> Result<()> {
        let (&TopK { k, smallest, ref outputs, .. }, device) = self;
        let (shape, len) = array.cut_to(k)?;
        let stream = super::open(device)?.stream()?;
        let keys = stream.upload(&array.data)?;
        let (mut values, mut indices) = (stream.zeros(len)?, stream.zeros(len)?);

        if len > 0 {
            let top_k = stream.top_k(&keys, k).row_len(array.row_len()).values(&mut values).indices(&mut indices);
            if smallest { top_k.smallest() } else { top_k }.run()?;
        }

        let indices = Array::new(shape.clone(), stream.download(&indices)?);
        outputs.deliver(&Array::<T> { dtype: array.dtype, shape, data: stream.download(&values)? }, Some(&indices))
    }
}
