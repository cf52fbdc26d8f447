//! What reductions and scans must give, whatever the scope, the lowering and the device.

use fastrand::Rng;

use crate::operators::{Bits, Operator};

/// What a kernel gets for one item.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Place {
    pub(crate) item: Bits,
    pub(crate) initial: Bits,
    pub(crate) counts: bool,
    pub(crate) head: bool,
    pub(crate) label: u32,
}

impl Place {
    pub(crate) fn encode(&self) -> [Bits; 3] {
        [self.item, self.initial, bytemuck::cast([self.counts.into(), self.head.into(), self.label, 0u32])]
    }
}

/// What is right for one place of a row, of which only some places are combined with it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Expected {
    pub(crate) total: Bits,
    pub(crate) inclusive: Bits,
    pub(crate) exclusive: Bits,
}

impl Operator {
    /// Each 128 places have their own share of those that count, and of heads. The initial value is the same in all.
    pub(crate) fn places(&self, len: usize, rough: bool, rng: &mut Rng) -> Vec<Place> {
        let initial = (self.random)(rng, false);
        let place = |index: usize| {
            let (counting, heads) = [(1.0, 0.2), (0.6, 0.02), (0.05, 0.7), (1.0, 0.0)][index / 128 % 4];
            let (counts, head) = (rng.f32() < counting, rng.f32() < heads);
            Place { item: (self.random)(rng, rough), initial, counts, head, label: rng.u32(..=index as u32 / 128) }
        };
        (0..len).map(place).collect()
    }

    /// The results in a row, if only the places that `include` picks are combined.
    pub(crate) fn expect(&self, row: &[Place], include: impl Fn(usize) -> bool) -> Vec<Expected> {
        let item = |index: usize| include(index).then(|| (self.widen)(row[index].item));
        let items: Vec<_> = (0..row.len()).map(item).collect();
        let total = (self.narrow)(self.tree(&items).unwrap_or(self.identity));

        let (mut inclusive, mut exclusive) = (self.identity, (self.widen)(row[0].initial));
        let step = |item: Option<Bits>| {
            let before = exclusive;
            if let Some(item) = item {
                (inclusive, exclusive) = ((self.combine)(inclusive, item), (self.combine)(exclusive, item));
            }
            Expected { total, inclusive: (self.narrow)(inclusive), exclusive: (self.narrow)(before) }
        };
        items.into_iter().map(step).collect()
    }

    /// The same, if each place is combined with those that count and have its key.
    pub(crate) fn expect_by_key(&self, row: &[Place], keys: &[u32]) -> Vec<Expected> {
        let mut expected = vec![Expected::default(); row.len()];
        for key in keys.iter().collect::<std::collections::BTreeSet<_>>() {
            let results = self.expect(row, |index| keys[index] == *key && row[index].counts);
            (0..row.len()).filter(|&index| keys[index] == *key).for_each(|index| expected[index] = results[index]);
        }
        expected
    }

    /// The left part is the largest power of two that leaves something on the right.
    fn tree(&self, items: &[Option<Bits>]) -> Option<Bits> {
        if let [only] = items {
            return *only;
        }
        let (left, right) = items.split_at(items.len().next_power_of_two() / 2);
        [left, right].into_iter().filter_map(|part| self.tree(part)).reduce(&self.combine)
    }

    /// Whether the prefixes of rough items depend on how they are grouped. Totals never may.
    pub(crate) fn rounds(&self) -> bool {
        self.name.starts_with("sum_") && self.name.contains('f')
    }

    /// Compares one place's results with those expected, where something is.
    #[track_caller]
    pub(crate) fn check(&self, results: &[Bits], expected: &[Option<Bits>], context: impl Fn() -> String) {
        assert_eq!(results.len(), expected.len());
        for (index, (&result, expected)) in results.iter().zip(expected).enumerate() {
            let Some(expected) = *expected else { continue };
            let same = (self.normalise)(result) == (self.normalise)(expected);
            assert!(same, "{}: result {index} of {} is {result:#x}, not {expected:#x}", context(), self.name);
        }
    }
}

/// Numbers the segments of a row.
pub(crate) fn segments(row: &[Place]) -> Vec<u32> {
    let number = |heads: &mut u32, place: &Place| {
        *heads += u32::from(place.head);
        Some(*heads)
    };
    row.iter().scan(0, number).collect()
}
