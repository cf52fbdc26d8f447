//! The greatest or least keys of each row.

mod chunk_max;
mod in_registers;
mod job;
mod method;
mod request;
mod sample_filter;
mod two_pass;

use std::hash::{BuildHasher, RandomState};
use std::marker::PhantomData;

use self::request::Request;
use crate::dispatch::{Call, Cut, Operand, Slot, call_methods};
use crate::{Key, Result, Slice, SliceMut, Stream};

impl Stream {
    /// Prepares to find the `k` greatest of `keys`.
    ///
    /// ```
    /// let stream = wavekit::Device::auto()?.stream()?;
    /// let keys = stream.upload(&[0.5f32, 7.0, -1.0, 7.0, 3.0, 2.0, f32::NAN, 4.0])?;
    /// let (mut values, mut indices) = (stream.zeros(4)?, stream.zeros(4)?);
    /// stream.top_k(&keys, 2).row_len(4).values(&mut values).indices(&mut indices).run()?;
    /// assert_eq!(stream.download(&indices)?, [1, 3, 2, 3]);
    /// assert_eq!(stream.download(&values)?[..2], [7.0, 7.0]);
    /// # Ok::<(), wavekit::Error>(())
    /// ```
    pub fn top_k<'a, K: Key>(&'a self, keys: impl Into<Slice<'a, K>>, k: usize) -> TopK<'a, K> {
        let request = Request {
            format: K::FORMAT.descending(),
            keys: Operand::input("the keys", keys),
            k,
            is_ordered: true,
            // A sample that nobody can foresee is one that no input can be built against.
            seed: RandomState::new().hash_one(()) as u32,
            values: Slot::Empty,
            indices: Slot::Empty,
            lengths: Slot::Empty,
            cut: Cut::ONE_ROW,
        };
        TopK(Call::new(self, request), PhantomData)
    }
}

/// The index in a place that a row is too short to fill. See [`TopK::lengths`].
pub const NO_INDEX: u32 = u32::MAX;

/// A top-k that is being described. Make one with [`Stream::top_k`], and give it [`values`](Self::values),
/// [`indices`](Self::indices) or both to write.
///
/// The result is exactly the first `k` of a stable sort: it is in order, and among ties the lowest index comes first.
/// The keys are one row unless told otherwise.
///
/// For `k` up to 2,048, rows of up to 16,384 keys need no other memory, and longer ones at most a seventh of their own
/// size. A greater `k` needs room for a few more than `k` keys of each row, and for a [`Sort`](crate::Sort) of those.
#[derive(Debug)]
#[must_use = "nothing is selected until `run` is called"]
pub struct TopK<'a, K>(Call<'a, Request<'a>>, PhantomData<K>);

impl<'a, K: Key> TopK<'a, K> {
    /// Selects from each row of `len` keys by itself. `k` may be anything up to `len`.
    pub fn row_len(mut self, len: usize) -> Self {
        self.0.request.cut.row_len = Some(len);
        self
    }

    /// Takes the least keys, the least of them first.
    pub fn smallest(mut self) -> Self {
        self.0.request.format = K::FORMAT;
        self
    }

    /// Writes the same `k` keys in any order, which is faster if `k` is large.
    ///
    /// Each value still has the place of its index, and the places that a [short row](Self::lengths) cannot fill are still
    /// the last. The order may differ from run to run.
    ///
    /// ```
    /// let stream = wavekit::Device::auto()?.stream()?;
    /// let (keys, mut indices) = (stream.upload(&[4, 9, 4, 1, 7])?, stream.zeros(3)?);
    /// stream.top_k(&keys, 3).unordered().indices(&mut indices).run()?;
    /// let mut found = stream.download(&indices)?;
    /// found.sort();
    /// assert_eq!(found, [0, 1, 4]);
    /// # Ok::<(), wavekit::Error>(())
    /// ```
    pub fn unordered(mut self) -> Self {
        self.0.request.is_ordered = false;
        self
    }

    /// Writes the chosen keys, `k` for each row.
    pub fn values(mut self, values: impl Into<SliceMut<'a, K>>) -> Self {
        self.0.request.values.fill(Operand::output("the values", values));
        self
    }

    /// Writes the place in its row that each chosen key comes from, `k` for each row.
    pub fn indices(mut self, indices: impl Into<SliceMut<'a, u32>>) -> Self {
        self.0.request.indices.fill(Operand::output("the indices", indices));
        self
    }

    /// Says for each row how many of its keys count, from the start. A length above that of the rows counts them all.
    ///
    /// If a row has fewer than `k`, its last places get [`NO_INDEX`] and the key that comes last in the order: -inf or the
    /// least integer, or with [`smallest`](Self::smallest) a NaN or the greatest integer.
    ///
    /// ```
    /// let stream = wavekit::Device::auto()?.stream()?;
    /// let (keys, lengths) = (stream.upload(&[1, 2, 3, 4, 5, 6])?, stream.upload(&[3, 1])?);
    /// let mut indices = stream.zeros(4)?;
    /// stream.top_k(&keys, 2).row_len(3).lengths(&lengths).indices(&mut indices).run()?;
    /// assert_eq!(stream.download(&indices)?, [2, 1, 0, wavekit::NO_INDEX]);
    /// # Ok::<(), wavekit::Error>(())
    /// ```
    pub fn lengths(mut self, lengths: impl Into<Slice<'a, u32>>) -> Self {
        self.0.request.lengths.fill(Operand::input("the lengths", lengths));
        self
    }

    /// Says that rows of keys start `stride` elements apart. What lies between them is not read.
    ///
    /// A slice may end anywhere from the end of its last row to the start of where the next would be.
    pub fn stride(mut self, stride: usize) -> Self {
        self.0.request.cut.stride = Some(stride);
        self
    }

    /// The same as [`stride`](Self::stride), for the values and indices. What lies between their rows is left alone.
    pub fn output_stride(mut self, stride: usize) -> Self {
        self.0.request.cut.output_stride = Some(stride);
        self
    }

    /// Fixes which keys are sampled, so that tests can mislead the sample and repeat a failure.
    #[doc(hidden)]
    pub fn sample_seed(mut self, seed: u32) -> Self {
        self.0.request.seed = seed;
        self
    }

    call_methods!();

    /// Queues the selection, without waiting for it.
    ///
    /// # Errors
    ///
    /// Nothing is changed if there is no output, if `k` is too large, if the operands do not hold the same whole number
    /// of rows, if one belongs to another device, or if a row has 2³² keys or more.
    pub fn run(self) -> Result<()> {
        self.0.run()
    }
}
