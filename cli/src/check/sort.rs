//! The cases of sort, argsort and sort with values.

use std::fmt;

use anyhow::{Context, Result};
use wavekit::{Key, Stream};

use super::data::Kind;
use super::{Case, Element, KeyType, Layout, Operand, Plan, oracle};
use crate::with_key_type;

/// The longest row that can be sorted.
pub const MAX_ROW_LEN: usize = 8192;

/// Where something that is sorted ends up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// Where it came from.
    InPlace,
    /// In another buffer.
    Separate,
}

/// What a call sorts, and what it gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// Keys alone.
    Keys(Place),
    /// Keys and their indices.
    Indexed(Place),
    /// Only the indices.
    Argsort,
    /// Keys, and values of four bytes.
    Values32(Place, Place),
    /// Keys, and values of eight bytes.
    Values64(Place, Place),
}

/// One sort.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct SortCase {
    pub form: Form,
    pub key_type: KeyType,
    pub rows: usize,
    pub row_len: usize,
    pub descending: bool,
    /// Of the inputs, and so of whatever is sorted in place.
    pub input: Layout,
    /// Of the separate outputs.
    pub output: Layout,
    pub kind: Kind,
    pub seed: u64,
}

pub(super) fn plan(plan: &mut Plan) -> Vec<Box<dyn Case>> {
    let mut cases: Vec<Box<dyn Case>> = Vec::new();
    for row_len in plan.row_lens(MAX_ROW_LEN) {
        for key_type in plan.key_types() {
            let [a, b, c, d, e, f] = [(); 6].map(|()| if plan.rng.bool() { Place::InPlace } else { Place::Separate });
            let indexed = if plan.rng.bool() { Form::Indexed(b) } else { Form::Argsort };
            for form in [Form::Keys(a), indexed, Form::Values32(c, d), Form::Values64(e, f)] {
                let (rows, kind, [input, output]) = (plan.rows(row_len), plan.kind(), plan.layouts());
                let (descending, seed) = (plan.rng.bool(), plan.rng.u64(..));
                cases.push(Box::new(SortCase { form, key_type, rows, row_len, descending, input, output, kind, seed }));
            }
        }
    }
    cases
}

impl Case for SortCase {
    fn operation(&self) -> &'static str {
        match self.form {
            Form::Keys(_) => "sort",
            Form::Indexed(_) | Form::Argsort => "argsort",
            Form::Values32(..) | Form::Values64(..) => "sort-values",
        }
    }

    fn run(&self, stream: &Stream) -> Result<()> {
        with_key_type!(self.key_type, K => match self.form {
            Form::Values64(..) => self.run_with::<K, u64>(stream),
            _ => self.run_with::<K, u32>(stream),
        })
    }
}

impl SortCase {
    fn run_with<K: Element + Key, V: Element>(&self, stream: &Stream) -> Result<()> {
        let Self { form, rows, row_len, descending, input, output, kind, seed, .. } = *self;
        let len = rows * row_len;
        let (key_place, value_place) = match form {
            Form::Keys(keys) | Form::Indexed(keys) => (Some(keys), None),
            Form::Argsort => (None, None),
            Form::Values32(keys, values) | Form::Values64(keys, values) => (Some(keys), Some(values)),
        };
        let mut keys = Column::new(stream, self, kind.generate::<K>(len, seed), key_place)?;
        let values = || Column::new(stream, self, Kind::Bits.generate::<V>(len, !seed), value_place);
        let mut values = value_place.map(|_| values()).transpose()?;
        let indexed = matches!(form, Form::Indexed(_) | Form::Argsort);
        let mut indices = indexed.then(|| Operand::<u32>::output(stream, len, row_len, output)).transpose()?;

        let mut sort = match (&mut keys.output, &mut indices) {
            (None, Some(indices)) if form == Form::Argsort => stream.argsort(keys.input.slice()?, indices.slice_mut()?),
            (sorted, indices) => {
                let sort = match sorted {
                    Some(sorted) => stream.sort_into(keys.input.slice()?, sorted.slice_mut()?),
                    None => stream.sort(keys.input.slice_mut()?),
                };
                match (indices, &mut values) {
                    (Some(indices), _) => sort.indices(indices.slice_mut()?),
                    (_, Some(Column { input, output: Some(output), .. })) => {
                        sort.values_into(input.slice()?, output.slice_mut()?)
                    }
                    (_, Some(Column { input, output: None, .. })) => sort.values(input.slice_mut()?),
                    (None, None) => sort,
                }
            }
        };
        sort = sort.rows(row_len);
        if input.gap > 0 {
            sort = sort.stride(row_len + input.gap);
        }
        if output.gap > 0 {
            sort = sort.output_stride(row_len + output.gap);
        }
        if descending { sort.descending() } else { sort }.run()?;

        let order: Vec<_> = keys.data.chunks(row_len).map(|row| oracle::argsort(row, descending)).collect();
        let check_keys = if matches!(form, Form::Keys(_)) { oracle::check_equivalent } else { oracle::check_identical };
        keys.check(stream, &order, check_keys).context("keys")?;
        if let Some(values) = values {
            values.check(stream, &order, oracle::check_identical).context("values")?;
        }
        if let Some(indices) = indices {
            let found = indices.read(stream).context("indices")?;
            oracle::check_rows(&found, order, oracle::check_identical).context("indices")?;
        }
        Ok(())
    }
}

/// The keys or the values of a case.
struct Column<T> {
    data: Vec<T>,
    /// `None` if it is only read.
    place: Option<Place>,
    input: Operand<T>,
    output: Option<Operand<T>>,
}

impl<T: Element> Column<T> {
    fn new(stream: &Stream, case: &SortCase, data: Vec<T>, place: Option<Place>) -> Result<Self> {
        let input = Operand::input(stream, &data, case.row_len, case.input)?;
        let output = || Operand::output(stream, data.len(), case.row_len, case.output);
        let output = (place == Some(Place::Separate)).then(output).transpose()?;
        Ok(Self { data, place, input, output })
    }

    /// Checks that the rows of its place are in `order`, and that nothing else has changed.
    fn check(&self, stream: &Stream, order: &[Vec<u32>], same: fn(&[T], &[T]) -> Result<()>) -> Result<()> {
        if self.place != Some(Place::InPlace) {
            self.input.check_untouched(stream)?;
        }
        let (Some(_), Some(first)) = (self.place, order.first()) else { return Ok(()) };
        let found = self.output.as_ref().unwrap_or(&self.input).read(stream)?;
        let expected = self.data.chunks(first.len()).zip(order).map(|(row, order)| oracle::gather(row, order));
        oracle::check_rows(&found, expected, same)
    }
}

impl fmt::Display for SortCase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { form, key_type, rows, row_len, descending, input, output, kind, .. } = self;
        let direction = if *descending { "descending" } else { "ascending" };
        write!(f, "{} {key_type} rows of {row_len}: {rows} rows, {direction}, {form:?}, ", self.operation())?;
        write!(f, "{kind:?} keys, input {input}, output {output}")
    }
}
