//! The cases of select, partition and unique.

use std::fmt;
use std::iter::repeat_n;

use anyhow::{Context, Result};
use fastrand::Rng;
use wavekit::{Key, Stream};

use super::data::Kind;
use super::{Case, Element, KeyType, Layout, Operand, Plan, oracle};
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
    len: usize,
    /// The share of elements that are flagged, or that start a run.
    density: f64,
    layout: Layout,
    kind: Kind,
    seed: u64,
}

pub(super) fn plan(plan: &mut Plan) -> Vec<Box<dyn Case>> {
    let mut cases: Vec<Box<dyn Case>> = Vec::new();
    for len in plan.some_of(&[1, 31, 65, 1000, 4096, 8191, 8192, 8193]).into_iter().chain(plan.long_lens()) {
        for types in KeyType::BY_WIDTH {
            for form in [Form::Select, Form::Partition, Form::Unique { lengths: plan.rng.u8(..4) > 0 }] {
                let (key_type, density) = (plan.pick(types), plan.pick(&[0.0, 0.0001, 0.02, 0.5, 0.5, 1.0]));
                let (layout, kind, seed) = (plan.layouts()[0], plan.kind(), plan.rng.u64(..));
                cases.push(Box::new(CompactCase { form, key_type, len, density, layout, kind, seed }));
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

impl CompactCase {
    fn select<T: Element>(&self, stream: &Stream) -> Result<()> {
        let (data, flags) = (self.kind.generate::<T>(self.len, self.seed), self.flags());
        let [input, mut output] = [self.operand(stream, &data)?, self.blank(stream, self.len)?];
        let (flags_on_device, mut count) = (self.operand(stream, &flags)?, self.blank::<u32>(stream, 1)?);
        let (from, by, to, counted) =
            (input.slice()?, flags_on_device.slice()?, output.slice_mut()?, count.slice_mut()?);
        match self.form {
            Form::Partition => stream.partition(from, by, to, counted).run(),
            _ => stream.select(from, by, to, counted).run(),
        }?;

        let flagged =
            |wanted| data.iter().zip(&flags).filter(move |(_, flag)| (**flag != 0) == wanted).map(|(&item, _)| item);
        let mut expected: Vec<_> = flagged(true).collect();
        oracle::check_identical(&count.read(stream)?, &[expected.len() as u32]).context("count")?;
        if self.form == Form::Partition {
            expected.extend(flagged(false));
        }
        input.check_untouched(stream)?;
        output.check_starts_with(stream, &expected)
    }

    fn unique<K: Element + Key>(&self, stream: &Stream, wants_lengths: bool) -> Result<()> {
        let (keys, flags) = (self.kind.generate::<K>(self.len, self.seed), self.flags());
        let runs = flags.chunk_by(|_, next| *next == 0).zip(keys);
        let data: Vec<_> = runs.flat_map(|(run, key)| repeat_n(key, run.len())).collect();
        let [input, mut output] = [self.operand(stream, &data)?, self.blank(stream, self.len)?];
        let [mut lengths, mut count] = [self.blank::<u32>(stream, self.len)?, self.blank(stream, 1)?];
        let call = stream.unique(input.slice()?, output.slice_mut()?, count.slice_mut()?);
        if wants_lengths { call.run_lengths(lengths.slice_mut()?) } else { call }.run()?;

        let runs = data.chunk_by(|a, b| oracle::compare(a, b, false).is_eq());
        let (firsts, lens): (Vec<_>, Vec<_>) = runs.map(|run| (run[0], run.len() as u32)).unzip();
        oracle::check_identical(&count.read(stream)?, &[firsts.len() as u32]).context("count")?;
        input.check_untouched(stream)?;
        output.check_starts_with(stream, &firsts)?;
        lengths.check_starts_with(stream, if wants_lengths { &lens } else { &[] }).context("lengths")
    }

    fn flags(&self) -> Vec<u8> {
        let mut rng = Rng::with_seed(!self.seed);
        (0..self.len).map(|_| if rng.f64() < self.density { rng.u8(1..) } else { 0 }).collect()
    }

    fn operand<T: Element>(&self, stream: &Stream, data: &[T]) -> Result<Operand<T>> {
        Operand::input(stream, data, data.len(), self.layout)
    }

    fn blank<T: Element>(&self, stream: &Stream, len: usize) -> Result<Operand<T>> {
        Operand::output(stream, len, len, self.layout)
    }
}

impl fmt::Display for CompactCase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { form, key_type, len, density, layout, kind, .. } = self;
        write!(
            f,
            "{} {key_type} array of {len}: {form:?}, density {density}, {kind:?} data, {layout}",
            self.operation()
        )
    }
}
