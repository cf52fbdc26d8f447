//! Fractions by linear interpolation.
//!
//! A *trimmed* line runs from the second least value to the second greatest. All copies of the least value come before it, in
//! the order of their places, and all copies of the greatest after it. For example, if a row has scores from 2 to 4 and is
//! masked with -inf, the masked keys share the first tenth of the fractions, and the score 3 gets one half.

use core::array;

use wavekit_shared::codec::Format;
use wavekit_shared::word::Word;

use super::collisions::{PARTNER, look_even, probes};
use crate::block::mailbox::Mailbox;
use crate::block::rows::TileRows;
use crate::{Item, Max, Min, Operator, arch, block};

/// Far enough below 2³² to allow for rounding.
const LAST_FRACTION: f32 = (u32::MAX - 8191) as f32;
/// The fractions at each end of a trimmed line. If a whole row were spread over them, each bucket would get about 16 keys.
const END_FRACTIONS: f32 = 0.1 * LAST_FRACTION;

/// A thread's blocked keys, and what is known of the block's.
#[derive(Clone, Copy)]
pub(crate) struct Keys<W, const N: usize> {
    pub(crate) format: Format,
    pub(crate) keys: [W; N],
    /// For each key, any unsigned word in the order of the sort.
    pub(crate) codes: [W; N],
    /// The block's least code and its greatest.
    pub(crate) range: (W, W),
    /// The low bits of a code that only tell apart the copies of one value.
    pub(crate) spare_bits: W,
}

impl<W: Word + Item, const N: usize> Keys<W, N>
where
    Min: Operator<W>,
    Max: Operator<W>,
{
    /// The fractions on the first line on which the keys look even, if there is one. `decode` gives the key of a code.
    ///
    /// # Safety
    ///
    /// The codes must belong to the keys, and lie in the range.
    pub(crate) unsafe fn fractions_on_a_line(
        self,
        decode: impl Fn(W) -> W + Copy,
        rows: TileRows,
        mailbox: Mailbox,
    ) -> Option<[u32; N]> {
        // Closures that borrowed the arrays would keep them in scratch memory on AMD.
        let values = Axis::of_values(self.format);
        let mut line = self.if_even(Line::new(values, self.range, None, decode), rows, mailbox);
        if line.is_none() && self.format.is_float() {
            line = self.if_even(Line::new(Axis::CODE, self.range, None, decode), rows, mailbox);
        }
        if line.is_none() {
            let ends = (self.range.0 | self.spare_bits, self.range.1 & !self.spare_bits);
            line = self.if_even(Line::new(values, self.between(ends, mailbox), Some(ends), decode), rows, mailbox);
        }
        let step = arch::reciprocal(rows.row_slots() as f32);
        // SAFETY: each of those lines spans the keys that it does not trim.
        Some(unsafe { line?.fractions(self.keys, self.codes, rows.own_place::<N>() as f32 * step, step) })
    }

    /// Keeps a line that spans the keys which it does not trim, if they look even on it.
    fn if_even(self, line: Option<Line<W>>, rows: TileRows, mailbox: Mailbox) -> Option<Line<W>> {
        // Copies of an end's value crowd nothing, so those of a pair get different places.
        let progress = (block::thread() & PARTNER) as f32 * (0.5 / PARTNER as f32);
        // SAFETY: the only caller makes such lines.
        let fractions = unsafe { line?.fractions(probes(self.keys), probes(self.codes), progress, 0.0) };
        if look_even::<N>(fractions, rows, mailbox) { line } else { None }
    }

    /// The least of the block's codes above `low`, and the greatest below `high`.
    fn between(self, (low, high): (W, W), mailbox: Mailbox) -> (W, W) {
        // The other codes wrap around to the far end, where they do not count.
        let after_low = low.wrapping_add(W::ONE);
        let [lows, highs] = [after_low, high].map(move |origin| self.codes.map(move |code| code.wrapping_sub(origin)));
        let (least, greatest) = mailbox.extremes(lows, highs);
        (least.wrapping_add(after_low), greatest.wrapping_add(high))
    }
}

#[derive(Clone, Copy)]
struct Line<W> {
    axis: Axis,
    /// The first key on the line, and its code.
    origin: (W, W),
    scale: f32,
    /// For a trimmed line, the last code that precedes it and the first that follows it.
    ends: Option<(W, W)>,
}

impl<W: Word> Line<W> {
    /// The line from the `least` code to the `greatest`, unless keys on it would be all equal or not finite.
    fn new(axis: Axis, (least, greatest): (W, W), ends: Option<(W, W)>, decode: impl Fn(W) -> W) -> Option<Self> {
        let (origin, last) = ((decode(least), least), decode(greatest));
        let [extent] = axis.distances(origin, [last], [greatest]);
        let fractions = if ends.is_some() { LAST_FRACTION - 2.001 * END_FRACTIONS } else { LAST_FRACTION };
        let scale = fractions * arch::reciprocal(extent);
        let is_finite = scale.is_normal() & axis.is_finite(origin.0) & axis.is_finite(last);
        let has_no_keys = ends.is_some_and(|(_, high)| least >= high);
        (is_finite | has_no_keys).then_some(Self { axis, origin, scale, ends })
    }

    /// The keys' fractions. The first key has made `progress` through its row, from 0 to 1, and each next one a `step` more.
    ///
    /// # Safety
    ///
    /// Each key must have its code, and be on the line or trimmed from it.
    unsafe fn fractions<const N: usize>(self, keys: [W; N], codes: [W; N], progress: f32, step: f32) -> [u32; N] {
        let start = if self.ends.is_some() { END_FRACTIONS } else { 0.0 };
        let mut fractions = self
            .axis
            .distances(self.origin, keys, codes)
            .map(|distance| arch::multiply_add(distance, self.scale, start));
        if let Some((low, high)) = self.ends {
            let (before, step) = (progress * END_FRACTIONS, step * END_FRACTIONS);
            let after = before + (LAST_FRACTION - END_FRACTIONS);
            fractions = array::from_fn(|index| {
                let spread = |first| arch::multiply_add(index as f32, step, first);
                let below_high = if codes[index] >= high { spread(after) } else { fractions[index] };
                if codes[index] <= low { spread(before) } else { below_high }
            });
        }
        // SAFETY: no key is further than the line's last, and the scale brings that below 2³².
        fractions.map(|fraction| unsafe { fraction.to_int_unchecked() })
    }
}

/// What is interpolated: the values of floats with an exponent of so many bits, or else codes. A float's code is close to its
/// logarithm.
#[derive(Clone, Copy, PartialEq)]
struct Axis(u32);

impl Axis {
    const CODE: Self = Self(0);
    const F16: Self = Self(5);
    /// This serves `bf16` too.
    const F32: Self = Self(8);
    const F64: Self = Self(11);

    fn of_values(format: Format) -> Self {
        Self(format.exponent_bits())
    }

    /// How far each key is from the key and the code of `origin`. It takes one branch for all the keys.
    fn distances<W: Word, const N: usize>(self, origin: (W, W), keys: [W; N], codes: [W; N]) -> [f32; N] {
        match self {
            Self::F32 => keys.map(|key| f32::from_bits(key.align()) - f32::from_bits(origin.0.align())),
            Self::F16 => keys.map(|key| f16_value(key.align()) - f16_value(origin.0.align())),
            Self::F64 if W::BITS == 64 => {
                keys.map(|key| (f64::from_bits(key.align()) - f64::from_bits(origin.0.align())) as f32)
            }
            _ => codes.map(|code| code.wrapping_sub(origin.1).to_f32()),
        }
    }

    /// Whether a key is finite, where its distance does not show that.
    fn is_finite(self, key: impl Word) -> bool {
        self != Self::F16 || key.align::<u32>() << 1 < 0xf800_0000
    }
}

/// The value of the finite `f16` in the top of a word, whose other bits extend its mantissa.
fn f16_value(key: u32) -> f32 {
    /// Makes up for the difference between the exponents' biases.
    const REBIAS: f32 = (1u128 << (127 - 15)) as f32;

    f32::from_bits((key.cast_signed() >> 3).cast_unsigned() & 0x8fff_ffff) * REBIAS
}
