//! `wavekit sort`

use std::path::PathBuf;

use anyhow::Result;
use wavekit::DeviceSpec;

use crate::npy::{self, Array};
use crate::output::Outputs;
use crate::scalar::Scalar;

#[derive(clap::Args)]
pub(crate) struct Sort {
    /// A .npy file of booleans, integers or floats
    #[arg(value_name = "IN")]
    input: PathBuf,

    /// Put the greatest first
    #[arg(long)]
    descending: bool,

    #[command(flatten)]
    outputs: Outputs,
}

impl Sort {
    pub(super) fn run(self, device: DeviceSpec) -> Result<()> {
        npy::read(&self.input, Job { options: &self, device })
    }
}

struct Job<'a> {
    options: &'a Sort,
    device: DeviceSpec,
}

impl npy::Visitor for Job<'_> {
    fn visit<T: Scalar>(self, array: Array<T>) -> Result<()> {
        let Sort { descending, outputs, .. } = self.options;
        let stream = super::open(self.device)?.stream()?;
        let keys = stream.upload(&array.data)?;
        let mut sorted = stream.zeros(keys.len())?;
        let mut indices = outputs.wants_indices().then(|| stream.zeros::<u32>(keys.len())).transpose()?;

        if !keys.is_empty() {
            let mut sort = stream.sort_into(&keys, &mut sorted).row_len(array.row_len());
            if *descending {
                sort = sort.descending();
            }
            match &mut indices {
                Some(indices) => sort.indices(indices).run()?,
                None => sort.run()?,
            }
        }

        let indices = indices.map(|indices| stream.download(&indices)).transpose()?;
        let indices = indices.map(|indices| Array::new(array.shape.clone(), indices));
        outputs.deliver(&Array { data: stream.download(&sorted)?, ..array }, indices.as_ref())
    }
}
