//! The writes of a launch, and sets of them.
//!
//! Every store and every wait makes a new set, while few kernels ever ask what one holds. So a set is a node in a graph
//! that only grows: a union takes constant time, and a question is a search.

use std::collections::BTreeSet;

/// How many nodes make a history full. They take about 100 MB.
const CAPACITY: usize = 1 << 22;

/// A set of writes, which is a node's number. A node's parts always have lower numbers than it has.
///
/// The number of a write stands for that write together with the ones that it publishes.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Writes(u32);

impl Writes {
    pub(super) const NONE: Self = Self(0);
}

/// One store or atomic, of all the lanes of a wave.
#[derive(Clone, Copy)]
pub(super) struct Write {
    pub(super) block: u64,
    /// The instruction's address.
    pub(super) instruction: u32,
    pub(super) has_agent_scope: bool,
    /// What a wave that reads it with agent scope learns to be complete.
    pub(super) publishes: Writes,
}

enum Node {
    Write(Write),
    Union([Writes; 2]),
}

#[derive(Default)]
pub(super) struct History {
    /// Node `n` is at index `n - 1`.
    nodes: Vec<Node>,
    /// The latest search, which goes on if the next question is about the same set.
    search: Search,
}

#[derive(Default)]
struct Search {
    root: Writes,
    reached: BTreeSet<Writes>,
    /// The nodes that have been reached, but whose parts may not have been.
    frontier: BTreeSet<Writes>,
}

impl History {
    pub(super) fn is_full(&self) -> bool {
        self.nodes.len() >= CAPACITY
    }

    pub(super) fn record(&mut self, write: Write) -> Writes {
        self.push(Node::Write(write))
    }

    /// The write that has this number, unless it is a union's or [`Writes::NONE`].
    pub(super) fn write(&self, number: Writes) -> Option<Write> {
        match self.node(number)? {
            Node::Write(write) => Some(*write),
            Node::Union(_) => None,
        }
    }

    /// The numbers of the writes that a block made after the one numbered `first`.
    pub(super) fn later_writes(&self, block: u64, first: Writes) -> Vec<Writes> {
        let later = (first.0 + 1..=self.nodes.len() as u32).map(Writes);
        later.filter(|&number| self.write(number).is_some_and(|write| write.block == block)).collect()
    }

    pub(super) fn union(&mut self, a: Writes, b: Writes) -> Writes {
        let (older, newer) = (a.min(b), a.max(b));
        if older == Writes::NONE || older == newer || self.parts(newer).contains(&older) {
            return newer;
        }
        self.push(Node::Union([older, newer]))
    }

    /// Whether the write with this number is in `set`.
    pub(super) fn contains(&mut self, set: Writes, number: Writes) -> bool {
        if self.search.root != set {
            self.search = Search { root: set, reached: [set].into(), frontier: [set].into() };
        }
        while !self.search.reached.contains(&number) {
            // Only a newer node can lead to the write, and the nearest is the likeliest.
            let Some(&node) = self.search.frontier.range(number..).next() else { return false };
            self.search.frontier.remove(&node);
            for part in self.parts(node) {
                if self.search.reached.insert(part) {
                    self.search.frontier.insert(part);
                }
            }
        }
        true
    }

    fn parts(&self, set: Writes) -> [Writes; 2] {
        match self.node(set) {
            Some(Node::Write(write)) => [write.publishes, Writes::NONE],
            Some(Node::Union(parts)) => *parts,
            None => [Writes::NONE; 2],
        }
    }

    fn node(&self, set: Writes) -> Option<&Node> {
        self.nodes.get(set.0.checked_sub(1)? as usize)
    }

    fn push(&mut self, node: Node) -> Writes {
        self.nodes.push(node);
        Writes(self.nodes.len() as u32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sets_agree_with_the_standard_librarys() {
        let (mut history, mut random) = (History::default(), fastrand::Rng::with_seed(0));
        let (mut sets, mut writes) = (vec![(Writes::NONE, BTreeSet::new())], Vec::new());
        for _ in 0..300 {
            let [(a, mut members), (b, others)] = [(); 2].map(|()| random.choice(&sets).unwrap().clone());
            let set = if random.bool() {
                members.extend(others);
                history.union(a, b)
            } else {
                let number = history.record(Write { block: 0, instruction: 0, has_agent_scope: true, publishes: a });
                members.insert(number);
                writes.push(number);
                number
            };
            random.shuffle(&mut writes);
            assert!(writes.iter().all(|write| history.contains(set, *write) == members.contains(write)));
            sets.push((set, members));
        }
    }
}
