//! The first items of a stream of any length: a threshold filter in front of a sorted queue, as in FAISS's WarpSelect.

use core::array;

use super::{SIZE, any, broadcast, finish, keep, lane, reversed, shuffle_xor, sort};
use crate::{Item, Order};

/// Finds the first `k` of all the items that a wave's lanes offer, for any `k` up to `N` a lane. It lives in registers.
///
/// An item that does not precede the `k`th so far costs one comparison and a vote. The others wait until some lane has `N`
/// of them, so a greater `N` makes merges rarer.
///
/// ```no_run
/// use wavekit_kernels::wave::{self, Queue};
/// use wavekit_kernels::{Ascending, ByKeyThenIndex};
///
/// # let (distance, points) = (|_| 0.0f32, 1000);
/// let none = (f32::NAN, u32::MAX);
/// let mut nearest = Queue::<_, _, 4>::new(100, none, ByKeyThenIndex(Ascending));
/// for first in (0..points).step_by(wave::SIZE as usize) {
///     let point = first + wave::lane();
///     nearest.offer(if point < points { (distance(point), point) } else { none });
/// }
/// // Lane 0 gets the nearest four, lane 1 the next four, and so on.
/// let found = nearest.finish();
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Queue<T, O, const N: usize> {
    /// Blocked, in order.
    sorted: [T; N],
    /// The newest first, and then padding.
    waiting: [T; N],
    count: u32,
    /// The `k`th of the sorted items.
    threshold: T,
    k: u32,
    padding: T,
    order: O,
}

impl<T: Item, O: Order<T>, const N: usize> Queue<T, O, N> {
    /// An empty queue. `N` is a power of two, and every lane gives the same arguments.
    ///
    /// `padding` fills the places that no item takes, and items that do not precede it are ignored.
    pub fn new(k: u32, padding: T, order: O) -> Self {
        assert!((1..=SIZE * N as u32).contains(&k));
        Self { sorted: [padding; N], waiting: [padding; N], count: 0, threshold: padding, k, padding, order }
    }

    /// Takes an item from every lane. One that has none offers the padding.
    pub fn offer(&mut self, item: T) {
        if self.order.precedes(item, self.threshold) {
            self.waiting = array::from_fn(|index| if index == 0 { item } else { self.waiting[index - 1] });
            self.count += 1;
        }
        if any(self.count == N as u32) {
            self.merge();
        }
    }

    /// The first `k` items, in order and blocked, and then padding.
    pub fn finish(mut self) -> [T; N] {
        if any(self.count != 0) {
            self.merge();
        }
        let kept = |index: usize| lane() * (N as u32) + (index as u32) < self.k;
        array::from_fn(|index| self.sorted[index].zip_words(self.padding, &mut |a, b| if kept(index) { a } else { b }))
    }

    fn merge(&mut self) {
        let Self { order, k, .. } = *self;
        sort(&mut self.waiting, SIZE, order);
        keep(&mut self.sorted, shuffle_xor(reversed(self.waiting), SIZE - 1), false, order);
        finish(&mut self.sorted, SIZE, order);

        // Word by word, or the compiler would index the array, which would then have to be in memory.
        let pick = |found: T, index: usize| {
            found.zip_words(self.sorted[index], &mut |a, b| if index as u32 == (k - 1) % N as u32 { b } else { a })
        };
        self.threshold = broadcast((1..N).fold(self.sorted[0], pick), (k - 1) / N as u32);
        (self.waiting, self.count) = ([self.padding; N], 0);
    }
}
