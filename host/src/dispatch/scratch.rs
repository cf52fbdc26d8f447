//! Dividing a call's scratch into parts, before it is known where that memory will be.

use std::ptr;

use super::operand::Output;

/// Parts are laid out as if the scratch started here, and a plan moves the pointers to them when it runs. No memory has
/// such an address, as no processor's addresses have more than 57 bits.
const BASE: u64 = 1 << 62;

/// Every part starts a cache line.
const ALIGNMENT: u64 = 128;

/// The parts of a call's scratch, as a stack: a part that has been released makes room for later ones.
#[derive(Debug, Default)]
pub(crate) struct Parts {
    end: u64,
    peak: u64,
}

impl Parts {
    /// A new part with room for `count` elements, which holds anything.
    pub(crate) fn reserve<T>(&mut self, count: u64) -> *mut T {
        ptr::without_provenance_mut(self.push(count * size_of::<T>() as u64) as usize)
    }

    /// A new part with room for `count` elements of so many bytes, in rows that start `stride` elements apart.
    ///
    /// Elements of no bytes, which is what an absent operand has, give an absent operand.
    pub(crate) fn reserve_rows(&mut self, count: u64, stride: u64, element_bytes: u64) -> Output {
        match element_bytes {
            0 => Output::ABSENT,
            _ => Output::at(self.push(count * element_bytes), stride, element_bytes),
        }
    }

    /// Where the next part will start.
    pub(crate) fn next(&self) -> *mut u8 {
        ptr::without_provenance_mut((BASE + self.end.next_multiple_of(ALIGNMENT)) as usize)
    }

    /// Lets later parts overlap all from `start` on, which the launches that follow must have no more use for.
    pub(crate) fn release_from(&mut self, start: *mut u8) {
        self.end = Self::offset_of(start.addr() as u64).expect("only scratch is released");
    }

    /// The size of a scratch that holds all the parts.
    pub(crate) fn bytes(&self) -> usize {
        self.peak as usize
    }

    /// The offset of an address within the scratch, or `None` if it is an operand's or null.
    pub(super) fn offset_of(address: u64) -> Option<u64> {
        (BASE..2 * BASE).contains(&address).then(|| address - BASE)
    }

    fn push(&mut self, bytes: u64) -> u64 {
        let start = self.end.next_multiple_of(ALIGNMENT);
        self.end = start + bytes;
        self.peak = self.peak.max(self.end);
        BASE + start
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_start_cache_lines_and_overlap_only_what_was_released() {
        let offset = |part: *mut u32| Parts::offset_of(part.addr() as u64);
        let mut parts = Parts::default();
        let [first, second] = [33, 100].map(|count| parts.reserve::<u32>(count));
        assert_eq!([first, second, ptr::null_mut()].map(offset), [Some(0), Some(256), None]);

        parts.release_from(second.cast());
        assert_eq!((parts.reserve::<u32>(1), parts.bytes()), (second, 656));
    }
}
