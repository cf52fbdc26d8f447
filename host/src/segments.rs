//! Segments of any lengths, and the plan that the device makes for them.

use bytemuck::Pod;
use wavekit_shared::ragged::{Header, THREADS, lists_offset};

use crate::layout::Operand;
use crate::{Error, Launch, Result, Slice, Stream};

/// The type of the offsets that cut an array into segments: `u32` or `u64`.
///
/// Segment `i` is the elements from `offsets[i]` up to `offsets[i + 1]`, so there is one more offset than there are
/// segments. The first need not be zero, nor the last the array's length: what lies outside the segments is left alone.
///
/// The host never reads the offsets, so it cannot report a wrong one. An offset beyond the array counts as its end, a
/// segment that ends before it starts is empty, and one of 2³² elements or more is cut short. Segments that overlap give
/// unspecified results.
pub trait Offset: Pod + sealed::Sealed {}

mod sealed {
    pub trait Sealed {}
}

impl sealed::Sealed for u32 {}
impl sealed::Sealed for u64 {}
impl Offset for u32 {}
impl Offset for u64 {}

/// One launch has a thread for each.
const MAX_SEGMENTS: usize = (u32::MAX / THREADS * THREADS) as usize;

pub(crate) fn operand<O: Offset>(offsets: Slice<'_, O>) -> Operand<'_> {
    Operand::new("the offsets", offsets)
}

/// Offsets that have been checked as far as the host can.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Segments {
    pub(crate) offsets: u64,
    offset_bytes: u32,
    pub(crate) count: u32,
    pub(crate) elements: u64,
}

impl Segments {
    /// `row_options` are the call's row length and strides, which segments have no use for.
    pub(crate) fn new(
        stream: &Stream,
        offsets: Operand<'_>,
        elements: usize,
        row_options: &[Option<usize>],
    ) -> Result<Self> {
        if row_options.iter().any(Option::is_some) {
            return Err(Error::InvalidOptions { reason: "segments cannot also have a row length or a stride".into() });
        }
        let Some(count @ ..=MAX_SEGMENTS) = offsets.len().checked_sub(1) else {
            let reason = format!("there must be 1 to {} offsets, not {}", MAX_SEGMENTS + 1, offsets.len());
            return Err(Error::InvalidOptions { reason });
        };
        let (offset_bytes, offsets) = (offsets.element_bytes as u32, offsets.whole(stream, offsets.len())?.address);
        Ok(Self { offsets, offset_bytes, count: count as u32, elements: elements as u64 })
    }
}

/// The room that a plan needs, whatever the offsets are, and the launches that make it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Planner {
    pub(crate) segments: Segments,
    max_short: u32,
    tile_len: u32,
    pub(crate) max_long_segments: u32,
    pub(crate) max_tiles: u32,
}

impl Planner {
    pub(crate) const HEADER_BYTES: u64 = size_of::<Header>() as u64;

    /// Segments longer than `max_short` are cut into tiles of `tile_len`.
    pub(crate) fn new(segments: Segments, max_short: u32, tile_len: u32) -> Self {
        let long = (segments.elements / (u64::from(max_short) + 1)).min(segments.count.into());
        let tiles = if long == 0 { 0 } else { segments.elements / u64::from(tile_len) + long };
        Self { segments, max_short, tile_len, max_long_segments: long as u32, max_tiles: tiles as u32 }
    }

    /// The bytes before the lists, which come last.
    pub(crate) fn table_bytes(self) -> u64 {
        lists_offset(self.max_tiles) as u64
    }

    pub(crate) fn bytes(self) -> u64 {
        self.table_bytes() + 4 * u64::from(self.segments.count)
    }

    /// The most tiles of `tile_len` slots that the short segments can fill, if they are longer than `above`.
    pub(crate) fn max_batches(self, above: u32, tile_len: u32) -> u64 {
        let Segments { count, elements, .. } = self.segments;
        let slots = 2 * elements + if above == 0 { 32 * u64::from(count) } else { 0 };
        let segments = elements.checked_div(above.into()).map_or(count.into(), |most| most.min(count.into()));
        segments.min(slots / u64::from(tile_len) + wavekit_shared::ragged::CLASSES as u64)
    }

    /// # Safety
    ///
    /// There must be a segment, and `plan` must have [`bytes`](Self::bytes), of which the header's are zero.
    pub(crate) unsafe fn enqueue(self, stream: &Stream, plan: u64) -> Result<()> {
        let Self { segments, max_short, tile_len, max_long_segments, max_tiles } = self;
        let Segments { offsets, offset_bytes, count, elements } = segments;
        let (kernel, launch) =
            (|entry| stream.device().kernel("plan", entry), Launch::new(count.div_ceil(THREADS), THREADS));
        let arguments =
            (plan, offsets, offset_bytes, count, elements, max_short, tile_len, max_tiles, max_long_segments);
        // SAFETY: these are the entry points' arguments, there is an offset after each segment, and the plan has room.
        unsafe {
            stream.launch(&kernel("count_segments")?, launch, arguments)?;
            stream.launch(&kernel("list_segments")?, launch, (plan, offsets, max_short))
        }
    }
}
