//! Dividing a slot by a [`Pitch`], with a multiplication in place of the division.

use wavekit_shared::pitch::Pitch;

use crate::arch;

/// The whole [rows](Pitch::rows) before a slot, and its place in the next.
pub(crate) fn locate(pitch: Pitch, slot: u32) -> (u32, u32) {
    let row = arch::multiply_high(2 * slot, pitch.inverse);
    (row, slot - row * pitch.slots)
}
