//! The cases of select, partition and unique.

use std::fmt;
use std::iter::repeat_n;

use anyhow::{Context, Result};
use fastrand::Rng;
use wavekit::{Key, Stream};

use super::cut::cut;
use super::data::Kind;
use super::{Case, Cut, Element, KeyType, Layout, Operand, Plan, oracle};
use crate::with_key_type;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Form {
    Select,
    Partition,
    Unique { lengths: bool },
}

#[derive(Clone, Copy, Debug)]
struct CompactCase {
    form: Form,
    key_type: KeyType,
    cut: Cut,
    /// The share of elements that are flagged, or that start a run.
    density: f64,
    input: Layout,
    output: Layout,
    kind: Kind,
    seed: u64,
}

pub(super) fn plan(plan: &mut Plan) -> Vec<Box<dyn Case>> {
    let mut cases: Vec<Box<dyn Case>> = Vec::new();
    let mut cuts = plan.long_cuts();
    for len in plan.some_of(&[1, 31, 65, 1000, 4096, 8191, 8192, 8193]).into_iter().chain(plan.long_lens()) {
        cuts.push(Cut::Rows { rows: 1, len });
        cuts.extend((len <= 8192).then(|| Cut::Rows { rows: 1 + plan.rows(len), len }));
    }
    for cut in cuts {
        for types in KeyType::BY_WIDTH {
            for form in [Form::Select, Form::Partition, Form::Unique { lengths: plan.rng.u8(..4) > 0 }] {
                let (key_type, density) = (plan.pick(types), plan.pick(&[0.0, 0.0001, 0.02, 0.5, 0.5, 1.0]));
                let ([input, output], kind, seed) = (plan.layouts(), plan.kind(), plan.rng.u64(..));
                cases.push(Box::new(CompactCase { form, key_type, cut, density, input, output, kind, seed }));
            }
        }
    }
    cases
}

impl Case for CompactCase {
    fn operation(&self) -> &'static str {
        match self.form {
            Form::Select => "select",
            Form::Partition => "partition",
            Form::Unique { .. } => "unique",
        }
    }

    fn run(&self, stream: &Stream) -> Result<()> {
        with_key_type!(self.key_type, K => match self.form {
            Form::Unique { lengths } => self.unique::<K>(stream, lengths),
            _ => self.select::<K>(stream),
        })
    }
}

/// Tells a call's builder of the case's rows or segments.
macro_rules! shaped {
    ($case:expr, $call:expr, $offsets:expr) => {{
        let call = cut!($call, $case.cut, &$offsets, $case.input.gap);
        if let Cut::Rows { len, .. } = $case.cut { call.output_stride(len + $case.output.gap) } else { call }
    }};
}

impl CompactCase {
    fn select<T: Element>(&self, stream: &Stream) -> Result<()> {
        let Self { cut, form, .. } = *self;
        let (data, flags) = (self.kind.generate::<T>(cut.elements(), self.seed), self.flags());
        let (input, flags_on_device) = (self.operand(stream, &data)?, self.operand(stream, &flags)?);
        let (mut output, mut counts, offsets) = (self.blank::<T>(stream)?, self.counts(stream)?, cut.offsets(stream)?);
        let (from, by, to, counted) =
            (input.slice()?, flags_on_device.slice()?, output.slice_mut()?, counts.slice_mut()?);
        let call = if form == Form::Partition {
            stream.partition(from, by, to, counted)
        } else {
            stream.select(from, by, to, counted)
        };
        shaped!(self, call, offsets).run()?;

        let pack = |(row, flags): (&[T], &[u8])| {
            let flagged =
                |wanted| row.iter().zip(flags).filter(move |(_, flag)| (**flag != 0) == wanted).map(|(&item, _)| item);
            let rejected = flagged(false).filter(|_| form == Form::Partition);
            (flagged(true).chain(rejected).collect(), flagged(true).count() as u32)
        };
        let (rows, kept): (Vec<Vec<T>>, Vec<_>) = cut.split(&data).zip(cut.split(&flags)).map(pack).unzip();
        oracle::check_identical(&counts.read(stream)?, &kept).context("counts")?;
        input.check_untouched(stream)?;
        output.check_rows_start_with(stream, &rows)
    }

    fn unique<K: Element + Key>(&self, stream: &Stream, wants_lengths: bool) -> Result<()> {
        let (keys, flags) = (self.kind.generate::<K>(self.cut.elements(), self.seed), self.flags());
        let runs = flags.chunk_by(|_, next| *next == 0).zip(keys);
        let data: Vec<_> = runs.flat_map(|(run, key)| repeat_n(key, run.len())).collect();
        let (input, mut output, mut lengths) = (self.operand(stream, &data)?, self.blank(stream)?, self.blank(stream)?);
        let (mut counts, offsets) = (self.counts(stream)?, self.cut.offsets(stream)?);
        let call = stream.unique(input.slice()?, output.slice_mut()?, counts.slice_mut()?);
        let call = if wants_lengths { call.run_lengths(lengths.slice_mut()?) } else { call };
        shaped!(self, call, offsets).run()?;

        let runs = |row: &[K]| {
            row.chunk_by(|a, b| oracle::compare(a, b, false).is_eq()).map(|run| (run[0], run.len() as u32)).unzip()
        };
        let (firsts, lens): (Vec<Vec<K>>, Vec<Vec<u32>>) = self.cut.split(&data).map(runs).unzip();
        let expected: Vec<_> = firsts.iter().map(|row| row.len() as u32).collect();
        oracle::check_identical(&counts.read(stream)?, &expected).context("counts")?;
        input.check_untouched(stream)?;
        output.check_rows_start_with(stream, &firsts)?;
        lengths.check_rows_start_with(stream, if wants_lengths { &lens } else { &[] }).context("lengths")
    }

    fn flags(&self) -> Vec<u8> {
        let mut rng = Rng::with_seed(!self.seed);
        (0..self.cut.elements()).map(|_| if rng.f64() < self.density { rng.u8(1..) } else { 0 }).collect()
    }

    fn operand<T: Element>(&self, stream: &Stream, data: &[T]) -> Result<Operand<T>> {
        Operand::cut(stream, data, self.cut, self.input)
    }

    fn blank<T: Element>(&self, stream: &Stream) -> Result<Operand<T>> {
        Operand::cut_output(stream, self.cut, self.output)
    }

    fn counts(&self, stream: &Stream) -> Result<Operand<u32>> {
        let rows = self.cut.lens().len();
        Operand::output(stream, rows, rows, self.output)
    }
}

impl fmt::Display for CompactCase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { form, key_type, cut, density, input, output, kind, .. } = self;
        write!(
            f,
            "{} {key_type} {cut}, {form:?}, density {density}, {kind:?} data, {input} to {output}",
            self.operation()
        )
    }
}
