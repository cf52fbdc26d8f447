//! What is timed, and CUB's ways of doing it.

use std::fmt;

use Element::{F32, U32, U64};
use Operation::{AllReduce, Exclusive, Inclusive, Reduce};

/// Elements and lanes. kernels/src/lib.rs has kernels for each.
const WAVES: &[(Element, u32)] = &[(U32, 32), (F32, 32), (U64, 32), (U32, 8), (F32, 8)];

/// Elements, threads and items.
const BLOCKS: &[(Element, u32, u32)] = &[
    (U32, 256, 1),
    (U32, 256, 8),
    (U32, 1024, 1),
    (F32, 128, 4),
    (F32, 256, 1),
    (F32, 256, 8),
    (F32, 1024, 1),
    (U64, 256, 4),
];

#[derive(Clone, Copy, Debug)]
pub(crate) enum Element {
    U32,
    U64,
    F32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Operation {
    /// The sum, for the first thread.
    Reduce,
    /// The sum, for every thread.
    AllReduce,
    Inclusive,
    Exclusive,
}

/// One collective on rows of `lanes * items` elements.
#[derive(Clone, Copy)]
pub(crate) struct Case {
    in_wave: bool,
    operation: Operation,
    pub(crate) element: Element,
    lanes: u32,
    pub(crate) items: u32,
}

/// One of CUB's kernels for a case.
pub(crate) struct Peer {
    pub(crate) algorithm: &'static str,
    /// With two, it needs no barrier between calls.
    pub(crate) storages: u32,
    method: String,
}

impl Case {
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        let waves = WAVES.iter().flat_map(|&(element, lanes)| {
            [Reduce, Inclusive, Exclusive].map(|operation| Self { in_wave: true, operation, element, lanes, items: 1 })
        });
        waves.chain(BLOCKS.iter().flat_map(|&(element, lanes, items)| {
            let case = |operation| Self { in_wave: false, operation, element, lanes, items };
            [Reduce, AllReduce, Inclusive, Exclusive].map(case)
        }))
    }

    pub(crate) fn threads(self) -> u32 {
        if self.in_wave { 256 } else { self.lanes }
    }

    pub(crate) fn peers(self) -> Vec<Peer> {
        let (inclusive, for_all) = (self.operation == Inclusive, self.operation == AllReduce);
        let reduces = matches!(self.operation, Reduce | AllReduce);
        if self.in_wave {
            let method = if reduces { "wave_reduce".into() } else { format!("wave_scan<{inclusive}>") };
            return vec![Peer { algorithm: "SHUFFLE", storages: 1, method }];
        }
        let (algorithms, method) = if reduces {
            (["WARP_REDUCTIONS", "RAKING", "RAKING_COMMUTATIVE_ONLY"], format!("reduce<{for_all}, cub::BLOCK_REDUCE"))
        } else {
            (["WARP_SCANS", "RAKING", "RAKING_MEMOIZE"], format!("scan<{inclusive}, cub::BLOCK_SCAN"))
        };
        let peer = |algorithm, storages| Peer { algorithm, storages, method: format!("block_{method}_{algorithm}>") };
        let storages = if for_all { 1..=1 } else { 1..=2 };
        storages.flat_map(|storages| algorithms.map(|algorithm| peer(algorithm, storages))).collect()
    }

    pub(crate) fn peer_kernel(self, peer: &Peer) -> String {
        format!("{self}_{}_{}", peer.algorithm, peer.storages)
    }

    /// The line that makes a peer's kernel from cub.cuh.
    pub(crate) fn peer_source(self, peer: &Peer) -> String {
        let (name, element) = (self.peer_kernel(peer), format!("{:?}", self.element).to_lowercase());
        let shape = format!("{}, {}, {}, {}", self.threads(), self.lanes, self.items, peer.storages);
        format!("KERNEL({name}, {element}, {shape}, {})\n", peer.method)
    }
}

/// The name of our kernel, such as `wave_reduce_u32_32x1`.
impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { in_wave, operation, element, lanes, items } = self;
        let scope = if *in_wave { "wave_" } else { "" };
        f.pad(&format!("{scope}{operation:?}_{element:?}_{lanes}x{items}").to_lowercase())
    }
}
