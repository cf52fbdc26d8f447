//! `wavekit route`

use std::any::Any;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use half::f16;
use wavekit::DeviceSpec;

use crate::npy::{self, Array};
use crate::output::Outputs;
use crate::scalar::Scalar;

#[derive(clap::Args)]
#[command(mut_arg("values", |arg| arg.value_name("WEIGHTS").help(WEIGHTS_HELP)))]
#[command(mut_arg("indices", |arg| arg.help("Write the experts' ids to this .npy file, as uint32")))]
pub(crate) struct Route {
    /// A .npy file of floats: a logit for each expert along the last axis
    #[arg(value_name = "IN")]
    input: PathBuf,

    /// How many experts each token gets
    #[arg(short)]
    k: usize,

    /// What turns logits into scores
    #[arg(long, value_enum, default_value_t = Score::Sigmoid)]
    score: Score,

    /// A .npy file with a float for each expert, added to its score when choosing
    #[arg(long, value_name = "FILE")]
    bias: Option<PathBuf>,

    /// Split the experts into this many equal groups
    #[arg(long, value_name = "G", requires = "keep_groups")]
    groups: Option<usize>,

    /// Choose only within this many of the best groups
    #[arg(long, value_name = "N", requires = "groups")]
    keep_groups: Option<usize>,

    /// Divide each token's weights by their sum
    #[arg(long)]
    renormalize: bool,

    /// Multiply the weights by this
    #[arg(long, value_name = "S", default_value_t = 1.0, allow_negative_numbers = true)]
    scale: f32,

    #[command(flatten)]
    outputs: Outputs,
}

const WEIGHTS_HELP: &str =
    "Write the weights to this .npy file, as float32. With no file to write, a preview is printed";

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Score {
    Sigmoid,
    Softmax,
}

impl Route {
    pub(super) fn run(self, device: DeviceSpec) -> Result<()> {
        let logits = read_floats(&self.input)?;
        let bias = self.bias.as_deref().map(read_floats).transpose()?;
        self.route(device, &logits, bias.as_ref().map(|bias| &*bias.data))
    }

    fn route(&self, device: DeviceSpec, logits: &Array<f32>, bias: Option<&[f32]>) -> Result<()> {
        let (shape, len) = logits.cut_to(self.k)?;
        let stream = super::open(device)?.stream()?;
        let (on_device, bias) = (stream.upload(&logits.data)?, bias.map(|bias| stream.upload(bias)).transpose()?);
        let (mut weights, mut ids) = (stream.zeros(len)?, stream.zeros(len)?);

        let mut route = stream.route(&on_device, self.k, &mut weights, &mut ids).experts(logits.row_len());
        if let Some(bias) = &bias {
            route = route.bias(bias);
        }
        if let Some((count, kept)) = self.groups.zip(self.keep_groups) {
            route = route.groups(count, kept);
        }
        route = if self.score == Score::Softmax { route.softmax() } else { route };
        route = if self.renormalize { route.renormalize() } else { route };
        route.scale(self.scale).run()?;

        let ids = Array::new(shape.clone(), stream.download(&ids)?);
        self.outputs.deliver(&Array::<f32>::new(shape, stream.download(&weights)?), Some(&ids))
    }
}

/// Reads floats of any width as `f32`, which is what routing works in.
fn read_floats(path: &Path) -> Result<Array<f32>> {
    let mut floats = None;
    npy::read(path, (path, &mut floats))?;
    floats.context("the file was not read")
}

impl npy::Visitor for (&Path, &mut Option<Array<f32>>) {
    fn visit<T: Scalar>(self, array: Array<T>) -> Result<()> {
        let (path, floats) = self;
        let data: &dyn Any = &array.data;
        let data = if let Some(data) = data.downcast_ref::<Vec<f32>>() {
            data.clone()
        } else if let Some(data) = data.downcast_ref::<Vec<f16>>() {
            data.iter().map(|&x| x.into()).collect()
        } else if let Some(data) = data.downcast_ref::<Vec<f64>>() {
            data.iter().map(|&x| x as f32).collect()
        } else {
            bail!("cannot route with {}: dtype {} is not a float", path.display(), array.dtype.descr());
        };
        *floats = Some(Array::new(array.shape, data));
        Ok(())
    }
}
