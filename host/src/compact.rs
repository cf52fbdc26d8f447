//! Packing some of an array's elements together: select, partition and unique.

use bytemuck::Pod;
use wavekit_shared::chain;
use wavekit_shared::codec::Format;
use wavekit_shared::tuning::{THREADS, tile_len};

use crate::layout::{Layout, Operand};
use crate::{Arguments, Key, Launch, Result, Slice, SliceMut, Stream};

impl Stream {
    /// Prepares to copy the elements whose flags are not zero to the start of `output`, in order.
    ///
    /// Their number goes to `count`, which has one element. The rest of `output`, which is as long as `input`, is left
    /// alone. An element is any plain type of 1, 2, 4 or 8 bytes.
    ///
    /// ```
    /// let stream = wavekit::Device::auto()?.stream()?;
    /// let (input, flags) = (stream.upload(&[10, 11, 12, 13])?, stream.upload(&[0, 1, 0, 1])?);
    /// let (mut output, mut count) = (stream.zeros(4)?, stream.zeros(1)?);
    /// stream.select(&input, &flags, &mut output, &mut count).run()?;
    /// assert_eq!((stream.download(&output)?, stream.download(&count)?), (vec![11, 13, 0, 0], vec![2]));
    /// # Ok::<(), wavekit::Error>(())
    /// ```
    pub fn select<'a, T: Pod>(
        &'a self,
        input: impl Into<Slice<'a, T>>,
        flags: impl Into<Slice<'a, u8>>,
        output: impl Into<SliceMut<'a, T>>,
        count: impl Into<SliceMut<'a, u32>>,
    ) -> Select<'a> {
        const { assert!(matches!(size_of::<T>(), 1 | 2 | 4 | 8), "an element has 1, 2, 4 or 8 bytes") };
        let operands = Operands::new(self, input.into(), output.into(), count.into());
        Select { operands, flags: Operand::new("the flags", flags.into()), keeps_rejected: false }
    }

    /// The same as [`select`](Self::select), but the other elements follow the selected ones, also in order.
    ///
    /// ```
    /// let stream = wavekit::Device::auto()?.stream()?;
    /// let (input, flags) = (stream.upload(&[10, 11, 12, 13])?, stream.upload(&[0, 1, 0, 1])?);
    /// let (mut output, mut count) = (stream.zeros(4)?, stream.zeros(1)?);
    /// stream.partition(&input, &flags, &mut output, &mut count).run()?;
    /// assert_eq!(stream.download(&output)?, [11, 13, 10, 12]);
    /// # Ok::<(), wavekit::Error>(())
    /// ```
    pub fn partition<'a, T: Pod>(
        &'a self,
        input: impl Into<Slice<'a, T>>,
        flags: impl Into<Slice<'a, u8>>,
        output: impl Into<SliceMut<'a, T>>,
        count: impl Into<SliceMut<'a, u32>>,
    ) -> Select<'a> {
        Select { keeps_rejected: true, ..self.select(input, flags, output, count) }
    }

    /// Prepares to copy the first key of each run of keys that tie to the start of `output`, and their number to `count`.
    ///
    /// Zeros of both signs tie, and so do NaNs. The rest of `output`, which is as long as `keys`, is left alone.
    ///
    /// ```
    /// let stream = wavekit::Device::auto()?.stream()?;
    /// let keys = stream.upload(&[7u8, 7, 7, 2, 7])?;
    /// let (mut output, mut lengths, mut count) = (stream.zeros(5)?, stream.zeros(5)?, stream.zeros(1)?);
    /// stream.unique(&keys, &mut output, &mut count).run_lengths(&mut lengths).run()?;
    /// assert_eq!(stream.download(&count)?, [3]);
    /// assert_eq!(stream.download(output.slice(..3)?)?, [7, 2, 7]);
    /// assert_eq!(stream.download(lengths.slice(..3)?)?, [3, 1, 1]);
    /// # Ok::<(), wavekit::Error>(())
    /// ```
    pub fn unique<'a, K: Key>(
        &'a self,
        keys: impl Into<Slice<'a, K>>,
        output: impl Into<SliceMut<'a, K>>,
        count: impl Into<SliceMut<'a, u32>>,
    ) -> Unique<'a> {
        Unique {
            operands: Operands::new(self, keys.into(), output.into(), count.into()),
            format: K::FORMAT,
            lengths: None,
        }
    }
}

/// A selection that is being described. Make one with [`Stream::select`] or [`Stream::partition`].
#[derive(Debug)]
#[must_use = "nothing is selected until `run` is called"]
pub struct Select<'a> {
    operands: Operands<'a>,
    flags: Operand<'a>,
    keeps_rejected: bool,
}

impl Select<'_> {
    /// The stream's [scratch](Stream::reserve_scratch) that this needs.
    pub fn scratch_bytes(&self) -> Result<usize> {
        Ok(self.operands.check()?.scratch_bytes())
    }

    /// Queues the selection, without waiting for it.
    ///
    /// # Errors
    ///
    /// Nothing is changed if an operand has the wrong length or belongs to another device, or if there are 2³² elements
    /// or more.
    pub fn run(self) -> Result<()> {
        let job @ Job { stream, input, output, count, len, .. } = self.operands.check()?;
        let flags = self.flags.whole(stream.device(), len as usize)?.address;
        // SAFETY: these are the kernel's arguments, and the operands have been checked.
        let launch = |output: u64, keep: bool| unsafe {
            job.launch("select", |chain| (input, flags, output, count, len, u32::from(keep), chain))
        };
        if self.keeps_rejected {
            // The rejected elements start where the selected ones end, so those are counted first.
            launch(0, false)?;
        }
        launch(output, self.keeps_rejected)
    }
}

/// A search for runs of equal keys that is being described. Make one with [`Stream::unique`].
#[derive(Debug)]
#[must_use = "nothing is written until `run` is called"]
pub struct Unique<'a> {
    operands: Operands<'a>,
    format: Format,
    lengths: Option<Operand<'a>>,
}

impl<'a> Unique<'a> {
    /// Also writes the length of each run to the start of `lengths`, which is as long as the keys.
    pub fn run_lengths(self, lengths: impl Into<SliceMut<'a, u32>>) -> Self {
        Self { lengths: Some(Operand::new("the run lengths", lengths.into().into())), ..self }
    }

    /// The stream's [scratch](Stream::reserve_scratch) that this needs.
    pub fn scratch_bytes(&self) -> Result<usize> {
        Ok(self.operands.check()?.scratch_bytes())
    }

    /// Queues the search, without waiting for it.
    ///
    /// # Errors
    ///
    /// As [`Select::run`].
    pub fn run(self) -> Result<()> {
        let job @ Job { stream, input, output, count, len, .. } = self.operands.check()?;
        let lengths =
            self.lengths.map(|lengths| lengths.whole(stream.device(), len as usize)).transpose()?.unwrap_or_default();
        // SAFETY: these are the kernel's arguments, and the operands have been checked.
        unsafe { job.launch("unique", |chain| (input, output, lengths.address, count, len, self.format.0, chain)) }
    }
}

#[derive(Clone, Copy, Debug)]
struct Operands<'a> {
    stream: &'a Stream,
    input: Operand<'a>,
    output: Operand<'a>,
    count: Operand<'a>,
}

impl<'a> Operands<'a> {
    fn new<T: Pod>(stream: &'a Stream, input: Slice<'a, T>, output: SliceMut<'a, T>, count: SliceMut<'a, u32>) -> Self {
        let (output, count) = (Operand::new("the output", output.into()), Operand::new("the count", count.into()));
        Self { stream, input: Operand::new("the input", input), output, count }
    }

    fn check(self) -> Result<Job<'a>> {
        let (device, len) = (self.stream.device(), self.input.len());
        Ok(Job {
            stream: self.stream,
            input: self.input.whole(device, len)?.address,
            output: self.output.whole(device, len)?.address,
            count: self.count.whole(device, 1)?.address,
            len: Layout::new(len, None)?.row_len()?,
            element_bytes: self.input.element_bytes,
        })
    }
}

/// The operands' addresses.
#[derive(Clone, Copy)]
struct Job<'a> {
    stream: &'a Stream,
    input: u64,
    output: u64,
    count: u64,
    len: u32,
    element_bytes: usize,
}

impl Job<'_> {
    fn tiles(self) -> u32 {
        self.len.div_ceil(tile_len(self.element_bytes))
    }

    fn scratch_bytes(self) -> usize {
        /// A tile passes on a count, and at most a position too.
        const WORDS: usize = 2;
        chain::bytes(self.tiles(), WORDS)
    }

    /// # Safety
    ///
    /// Given the chain's address, `arguments` must make those of the kernel.
    unsafe fn launch<A: Arguments>(self, name: &str, arguments: impl FnOnce(u64) -> A) -> Result<()> {
        let Self { stream, count, len, .. } = self;
        if len == 0 {
            // SAFETY: the count has one element, and was borrowed mutably.
            return unsafe { stream.zero(count, 4) };
        }
        let kernel = stream.device().kernel("compact", &format!("{name}_{}", 8 * self.element_bytes))?;
        // SAFETY: the chain has the size that was asked for, and there is a block for each tile.
        stream.with_scratch(self.scratch_bytes(), |chain| unsafe {
            stream.zero(chain, self.scratch_bytes())?;
            stream.launch(&kernel, Launch::new(self.tiles(), THREADS), arguments(chain))
        })
    }
}
