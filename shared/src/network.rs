//! Sorting networks, as data made at compile time.

/// The depth of a sort of 128 items.
const MAX_DEPTH: usize = 28;

/// A fixed series of compare-exchanges on `N` items, for any `N` up to 128.
///
/// Make one in a `const` block. Applying it then compiles to straight-line code on registers.
///
/// A *run* is a stretch of items that starts at a multiple of its length. The last may be cut short by `N`.
#[derive(Clone, Copy, Debug)]
pub struct Network<const N: usize> {
    /// For each layer and item, the later item that it is compared with. Zero is none.
    layers: [[u8; N]; MAX_DEPTH],
    depth: usize,
}

/// Which items a layer pairs up.
#[derive(Clone, Copy)]
enum Layer {
    /// In each run of twice this length, an item of the first half with the same item of the second.
    Halves(usize),
    /// In each run of this length, the first item with the last, and so on inwards.
    Mirror(usize),
    /// In each run, every second stretch of `distance` items with the next.
    Between { run: usize, distance: usize },
}

impl Layer {
    const fn later_partner(self, item: usize) -> Option<usize> {
        match self {
            Self::Halves(half) if (item / half).is_multiple_of(2) => Some(item + half),
            Self::Mirror(run) if item & (run / 2) == 0 => Some(item ^ (run - 1)),
            Self::Between { run, distance } if item & distance != 0 && item % run + distance < run => {
                Some(item + distance)
            }
            _ => None,
        }
    }
}

impl<const N: usize> Network<N> {
    /// The network that does nothing.
    pub const EMPTY: Self = {
        assert!(N <= 128, "a network has at most 128 items");
        Self { layers: [[0; N]; MAX_DEPTH], depth: 0 }
    };

    /// Batcher's odd-even merge sort, which needs fewer comparisons than the bitonic sort.
    pub const fn odd_even_sort() -> Self {
        Self::odd_even_sort_runs(N)
    }

    /// Sorts each run of length `run` whose halves are sorted, by Batcher's odd-even merge.
    ///
    /// A run of odd length has no halves, and is sorted whatever its order.
    pub const fn odd_even_merge(run: usize) -> Self {
        assert!(run > 0, "a run has at least one item");
        if run.is_multiple_of(2) { Self::odd_even_merge_runs_at(run, run / 2) } else { Self::odd_even_sort_runs(run) }
    }

    /// Sorts all the items if the first `mid` are sorted and so are the rest, by Batcher's odd-even merge.
    pub const fn odd_even_merge_at(mid: usize) -> Self {
        assert!(mid <= N, "the first part of a merge has at most all the items");
        Self::odd_even_merge_runs_at(N, mid)
    }

    /// The bitonic sort, in the form where every compare-exchange points the same way.
    pub const fn bitonic_sort() -> Self {
        let (mut network, mut run) = (Self::EMPTY, 2);
        while run < 2 * N {
            network = network.then(Self::bitonic_merge(run));
            run *= 2;
        }
        network
    }

    /// Sorts each run of length `run`, a power of two, whose halves are sorted, by a bitonic merge.
    pub const fn bitonic_merge(run: usize) -> Self {
        assert!(run.is_power_of_two(), "a run's length is a power of two");
        if run == 1 {
            Self::EMPTY
        } else {
            Self::EMPTY.with(run, 0, Layer::Mirror(run)).then(Self::bitonic_finish(run / 2))
        }
    }

    /// Sorts each whole run of length `run` that is bitonic: it rises and then falls, or is a rotation of such a run.
    pub const fn bitonic_finish(run: usize) -> Self {
        assert!(run > 0, "a run has at least one item");
        if run.is_multiple_of(2) {
            Self::EMPTY.with(run, 0, Layer::Halves(run / 2)).then(Self::bitonic_finish(run / 2))
        } else {
            Self::odd_even_sort_runs(run)
        }
    }

    /// This network followed by `next`. Together they may be 28 layers deep.
    #[must_use]
    pub const fn then(mut self, next: Self) -> Self {
        let free = self.layers.split_at_mut(self.depth).1;
        assert!(next.depth <= free.len(), "a network has at most 28 layers");
        free.split_at_mut(next.depth).0.copy_from_slice(next.layers.split_at(next.depth).0);
        self.depth += next.depth;
        self
    }

    /// Runs the network. `exchange` takes the earlier item and the later one, and returns what replaces them.
    pub fn apply<T: Copy>(&self, items: &mut [T; N], mut exchange: impl FnMut(T, T) -> (T, T)) {
        // Not iterators: on AMD, LLVM cannot always see that a pointer to a constant is not null, and then cannot unroll.
        for layer in 0..self.depth {
            for earlier in 0..N {
                let later = usize::from(self.layers[layer][earlier]);
                if later != 0 {
                    (items[earlier], items[later]) = exchange(items[earlier], items[later]);
                }
            }
        }
    }

    const fn odd_even_sort_runs(run: usize) -> Self {
        let (mut network, mut half) = (Self::EMPTY, 1);
        while half < run {
            network = network.then(Self::odd_even_merge_from(run, 0, half));
            half *= 2;
        }
        network
    }

    const fn odd_even_merge_runs_at(run: usize, mid: usize) -> Self {
        let half = if mid > run - mid { mid } else { run - mid }.next_power_of_two();
        Self::odd_even_merge_from(run, half - mid, half)
    }

    /// The merge of sorted stretches of `half`, a power of two, in which the first item of each run has the place `start`.
    const fn odd_even_merge_from(run: usize, start: usize, half: usize) -> Self {
        let (mut network, mut distance) = (Self::EMPTY, half);
        while distance > 0 {
            let layer = if distance == half { Layer::Halves(half) } else { Layer::Between { run: 2 * half, distance } };
            network = network.with(run, start, layer);
            distance /= 2;
        }
        network
    }

    /// Adds a layer to each run, in which its first item has the place `start`.
    const fn with(mut self, run: usize, start: usize, layer: Layer) -> Self {
        let mut item = 0;
        while item < N {
            // An item before the start would be least and one beyond the end greatest, so neither would ever move.
            let first = item - item % run;
            if let Some(later) = layer.later_partner(start + item - first)
                && later - start < run
                && first + later - start < N
            {
                self.layers[self.depth][item] = (first + later - start) as u8;
            }
            item += 1;
        }
        self.depth += 1;
        self
    }
}
