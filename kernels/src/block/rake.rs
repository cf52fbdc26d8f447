//! Reducing and scanning one item a thread.
//!
//! Each thread, or each small group of them in a large block, puts its total in a slot. The first wave then *rakes*
//! them: each lane takes a run of slots in a row. So only that wave pays for a whole wave's moves between lanes.

use core::array;

use wavekit_shared as serial;

use super::totals::Slots;
use super::{Totals, sync, thread};
use crate::item::in_registers;
use crate::wave::{self, Group, Sweep};
use crate::{Item, Operator, arch};

/// The block's total, for every thread or else only for those of the first wave.
pub(super) fn reduce<T, P: Item, O: Operator<P>>(item: P, totals: &mut Totals<T>, operator: O, for_all: bool) -> P {
    let (waves, wanted) = (totals.waves(), for_all || thread() < wave::SIZE);
    if waves == 1 {
        return Group::WAVE.reduce(item, operator);
    }
    if arch::HAS_REDUCE && O::ON_WORDS.is_some() {
        // A wave's reduction is one instruction, so each wave may as well do two.
        let slots = totals.next();
        publish(Group::WAVE.reduce(item, operator), wave::SIZE, slots);
        // SAFETY: every wave wrote its slot before the barrier.
        let read = |wave| if wave < waves { unsafe { slots.slot(wave).read() } } else { operator.identity() };
        return if wanted { Group::WAVE.reduce(read(thread() % wave::SIZE), operator) } else { item };
    }

    let rake = Rake::new(totals);
    publish(Group::new(rake.sharers).reduce(item, operator), rake.sharers, rake.slots);
    let mut total = item;
    if thread() < wave::SIZE {
        total = rake.group().reduce(Rake::total(rake.read(operator), operator), operator);
        if for_all && thread() == 0 {
            // SAFETY: only this thread writes the result.
            unsafe { rake.slots.result().write(total) }
        }
    }
    if for_all {
        sync();
        // SAFETY: the result was written before the barrier.
        total = in_registers(unsafe { rake.slots.result().read() });
    }
    total
}

/// The block's scan.
pub(super) fn sweep<T, P: Item>(item: P, totals: &mut Totals<T>, operator: impl Operator<P>) -> Sweep<P> {
    if totals.waves() == 1 {
        return Group::WAVE.sweep(item, operator);
    }
    let rake = Rake::new(totals);
    let near = Group::new(rake.sharers).sweep(item, operator);
    publish(near.inclusive, rake.sharers, rake.slots);
    if thread() < wave::SIZE {
        let mut run = rake.read(operator);
        let runs = rake.group().sweep(Rake::total(run, operator), operator);
        serial::exclusive_scan(&mut run, runs.before, operator);
        rake.write(run);
        if thread() == rake.runs.next_power_of_two() - 1 {
            // SAFETY: only this thread writes the result.
            unsafe { rake.slots.result().write(runs.inclusive) }
        }
    }
    sync();
    // SAFETY: both were written before the barrier.
    let (far, total) =
        in_registers(unsafe { (rake.slots.slot(thread() / rake.sharers).read(), rake.slots.result().read()) });
    let before = if rake.sharers == 1 { far } else { operator.combine(far, near.before) };
    Sweep { before, inclusive: operator.combine(far, near.inclusive), total }
}

/// Fills a slot from the last of each group of `sharers`, and waits for the others.
fn publish<P>(total: P, sharers: u32, slots: Slots<P>) {
    if thread() % sharers == sharers - 1 {
        // SAFETY: the slot is this group's alone.
        unsafe { slots.slot(thread() / sharers).write(total) }
    }
    sync();
}

#[derive(Clone, Copy)]
struct Rake<P> {
    slots: Slots<P>,
    /// The threads to a slot: the fewest that leave no more runs than a wave has lanes.
    sharers: u32,
    runs: u32,
}

/// Only the first [`Slots::RUN`] are of use.
type Run<P> = [P; 8];

impl<P: Item> Rake<P> {
    const RUN: usize = Slots::<P>::RUN as usize;

    fn new<T>(totals: &mut Totals<T>) -> Self {
        let sharers = totals.waves().div_ceil(Slots::<P>::RUN).next_power_of_two();
        Self { slots: totals.next(), sharers, runs: totals.waves() * wave::SIZE / sharers / Slots::<P>::RUN }
    }

    /// The lanes of the first wave that have runs, and enough others to make a group.
    fn group(self) -> Group {
        Group::new(self.runs.next_power_of_two())
    }

    /// This lane's run, once the slots are published.
    fn read(self, operator: impl Operator<P>) -> Run<P> {
        let mut run = [operator.identity(); _];
        if thread() < self.runs {
            // SAFETY: each slot of the run was written before the barrier.
            run = array::from_fn(|index| unsafe { self.slots.run(thread()).add(index % Self::RUN).read() });
        }
        in_registers(run)
    }

    fn write(self, run: Run<P>) {
        if thread() < self.runs {
            for (index, item) in run[..Self::RUN].iter().enumerate() {
                // SAFETY: between the two barriers, the run is this lane's alone.
                unsafe { self.slots.run(thread()).add(index).write(*item) }
            }
        }
    }

    fn total(run @ [a, b, c, d, ..]: Run<P>, operator: impl Operator<P>) -> P {
        match Self::RUN {
            2 => operator.combine(a, b),
            4 => serial::reduce([a, b, c, d], operator),
            _ => serial::reduce(run, operator),
        }
    }
}
