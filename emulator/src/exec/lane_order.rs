//! The order in which the lanes of one store or atomic take their turns. It shows when they share an address, and AMD
//! promises none.

use fastrand::Rng;

use crate::lanes::active;
use crate::{Launch, Schedule};

/// Random under a hostile schedule, and otherwise ascending.
#[derive(Default)]
pub(super) struct LaneOrder(Option<Rng>);

impl LaneOrder {
    /// Each block has a generator of its own, so the order of lanes does not disturb that of blocks and waves.
    pub(super) fn new(launch: &Launch, block: u64) -> Self {
        match launch.schedule {
            Schedule::Hostile { seed, .. } if launch.reorder_lanes => {
                Self(Some(Rng::with_seed(Rng::with_seed(seed).u64(..) ^ block)))
            }
            _ => Self(None),
        }
    }

    pub(super) fn is_random(&self) -> bool {
        self.0.is_some()
    }

    /// The lanes of a mask, in the order of their turns.
    pub(super) fn turns(&mut self, lanes: u64) -> impl Iterator<Item = usize> + use<> {
        let (mut order, count) = ([0; 64], lanes.count_ones() as usize);
        order.iter_mut().zip(active(lanes)).for_each(|(turn, lane)| *turn = lane as u8);
        if let Some(random) = &mut self.0 {
            random.shuffle(&mut order[..count]);
        }
        order.into_iter().take(count).map(usize::from)
    }
}
