//! A sort as its caller has described it, and its checks.

use std::ops::Range;

use wavekit_shared::codec::Format;

use super::job::Job;
use super::method;
use crate::dispatch::{self, Cut, Operand, Output, Plan, Read, Shapes, Slot, Write};
use crate::{Error, Result};

/// A sort of keys and values of any types.
#[derive(Debug)]
pub(super) struct Request<'a> {
    pub(super) format: Format,
    pub(super) keys: Operand<'a, Read>,
    pub(super) sorted_keys: Destination<'a>,
    /// They are given together with their destination.
    pub(super) values: Slot<'a, Read>,
    pub(super) sorted_values: Destination<'a>,
    pub(super) indices: Slot<'a, Write>,
    pub(super) cut: Cut<'a>,
    pub(super) bits: Option<Range<u32>>,
}

/// Where sorted keys or values go.
#[derive(Debug)]
pub(super) enum Destination<'a> {
    Nowhere,
    InPlace(Operand<'a, Write>),
    Apart(Operand<'a, Write>),
}

impl<'a> Request<'a> {
    /// An ascending sort of one row of keys alone.
    pub(super) fn new(format: Format, keys: Operand<'a, Read>, sorted_keys: Destination<'a>) -> Self {
        let (values, sorted_values, indices) = (Slot::Empty, Destination::Nowhere, Slot::Empty);
        Self { format, keys, sorted_keys, values, sorted_values, indices, cut: Cut::ONE_ROW, bits: None }
    }

    /// Checks the request, and returns `None` if there is nothing to sort.
    pub(super) fn check(&self, plan: &Plan<'_>) -> Result<Option<Job>> {
        let shapes = Shapes::new(plan.stream(), &self.cut, &self.keys)?;
        let (input, output) = (shapes.input, shapes.output()?);
        let place = |destination: &Destination<'_>| match destination {
            Destination::Nowhere => Ok(Output::ABSENT),
            Destination::InPlace(operand) => input.place(operand),
            Destination::Apart(operand) => output.place(operand),
        };
        let job = Job {
            format: self.format,
            bits: self.checked_bits()?,
            shape: shapes.shape,
            keys: input.place(&self.keys)?,
            values: input.place_optional(&self.values)?,
            sorted_keys: place(&self.sorted_keys)?,
            sorted_values: place(&self.sorted_values)?,
            indices: output.place_optional(&self.indices)?,
        };
        Ok((job.shape.count() > 0 && self.keys.len() > 0).then_some(job))
    }

    fn checked_bits(&self) -> Result<(u32, u32)> {
        let Some(bits) = &self.bits else { return Ok((0, self.format.bits())) };
        let reason = if self.format.is_float() {
            "only integer keys can be sorted by a range of bits".into()
        } else if bits.start > bits.end || bits.end > self.format.bits() {
            format!("{bits:?} is not a range of the bits of a {}-bit key", self.format.bits())
        } else {
            return Ok((bits.start, bits.end));
        };
        Err(Error::InvalidOptions { reason })
    }
}

impl dispatch::Request for Request<'_> {
    fn plan(&self, plan: &mut Plan<'_>) -> Result<()> {
        // SAFETY: the job has just been checked.
        self.check(plan)?.map_or(Ok(()), |job| unsafe { method::plan(plan, &job) })
    }
}
