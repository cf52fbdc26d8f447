//! `wavekit-kernels`. Its collectives run only on a GPU, so here they are only compiled.

use std::fmt::Debug;

use half::{bf16, f16};
use wavekit_kernels::amd::{
    self, Control, Family, Masked, QuadPerm, RowBcast15, RowBcast31, RowHalfMirror, RowMirror, RowRor, RowShare,
    RowShl, RowShr, RowXmask, WaveRol, WaveRor, WaveShl, WaveShr,
};
use wavekit_kernels::block::{self, Arrangement, Storage, Tile, Totals};
use wavekit_kernels::wave::{self, Group, Lowering, Queue, Segments, Subset};
use wavekit_kernels::{
    Accumulate, And, Arg, Ascending, By, ByKey, ByKeyThenIndex, Combine, Descending, Item, Key, Max, Maximum, Min,
    Minimum, Network, Operator, Or, Order, Parameter, Segmented, Sum, Xor, exclusive_scan, fold_kernel, inclusive_scan,
    kernel, max, median, min, reduce, seq, vector,
};

implement!(bool, u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize, f16, bf16, f32, f64: Item);
implement!((u8, f32), (u8, f32, i64), (u8, f32, i64, bool), [u16; 3]: Item);
implement!(u8, u16, u32, u64, usize, i8, i16, i32, i64, isize, f32, f64, *const String, *mut String: Parameter);
implement!(Tile<u32, 4>, Totals<u32>: Storage + Debug);
implement!(Tile<u32, 4>: Copy);
implement!(Group, Segments, Subset, Queue<u32, Ascending, 2>: Copy + Debug + Send + Sync);
implement!(Arrangement, Lowering, Family: Copy + Debug + Eq + Send + Sync);

const ARRANGEMENTS: [Arrangement; 4] =
    [Arrangement::Blocked, Arrangement::Vectorized, Arrangement::Striped, Arrangement::WaveStriped];
const LOWERINGS: [Lowering; 5] =
    [Lowering::Swizzle, Lowering::RowBroadcast, Lowering::Permlane, Lowering::Butterfly, Lowering::ShuffleUp];
const FAMILIES: [Family; 4] = [Family::Gfx7, Family::Gfx9, Family::Gfx950, Family::Rdna];
const CONSTANTS: (u32, Option<Family>, Group, Group) = (wave::SIZE, amd::FAMILY, Group::WAVE, Group::new(8u32));
const BYTES: [u32; 2] = [Tile::<u32, 4>::bytes(256u32), Totals::<u32>::bytes(256u32)];

#[derive(Clone, Copy, Debug, PartialEq)]
struct Hit(f32, u64);

impl Item for Hit {
    fn zip_words(self, other: Self, f: &mut impl FnMut(u32, u32) -> u32) -> Self {
        Self(self.0.zip_words(other.0, f), self.1.zip_words(other.1, f))
    }
}

#[test]
fn an_item_of_ones_own() {
    assert_eq!(Hit(0.0, 0).map_words(|word: u32| word + 1), Hit(f32::from_bits(1), 1 << 32 | 1));
}

kernel! {
    /// A kernel with storage.
    #[threads(256)]
    pub unsafe fn sorts(keys: *mut u32, len: u32,) {
        let tile: Tile<u32, 4> = block::storage!(Tile<u32, 4>, 256);
        let mut totals: Totals<u32> = block::storage!(Totals<u32>, 256);
        let _: *mut [u32; 16] = block::shared!([u32; 16]);
        // SAFETY: the host gives `len` keys.
        let mut items = unsafe { block::load_guarded(keys, len as usize, u32::MAX, Arrangement::Blocked) };
        block::sort::<256, _, _>(&mut items, tile, Ascending);
        block::inclusive_scan(&mut items, &mut totals, Sum);
    }
}

kernel! {
    #[threads(2 * 32, resident_blocks = 3)]
    #[inline]
    unsafe fn does_nothing() {}
}
const ON_THE_HOST: unsafe fn(*mut u32, u32) = sorts;

fold_kernel! {
    /// A fold with an operator of one's own.
    pub fn recurrence([f32; 2]) = Combine([1.0, 0.0], |[a, b]: [f32; 2], [c, d]: [f32; 2]| [c * a, c * b + d]);
}

fold_kernel! {
    fn greatest(u8) = Max;
}

unsafe fn blocks<T: Item, O: Order<T>, const N: usize>(items: &mut [T; N], item: T, order: O, memory: *mut T) {
    let _: [u32; 4] = [block::thread(), block::threads(), block::index(), block::count()];
    let (start, arrangement): (*mut u8, _) = (block::shared_memory(), Arrangement::Striped);
    let tile = Tile::<T, N>::new(start);
    *items = block::load::<T, N>(memory.cast_const(), arrangement);
    *items = block::load_guarded::<T, N>(memory.cast_const(), 1usize, item, arrangement);
    let () = block::store::<T, N>(memory, *items, arrangement);
    let () = block::store_guarded::<T, N>(memory, 1usize, *items, arrangement);
    let () = block::scatter::<T, N>(items, [0u32; N], arrangement, tile);
    let () = wave::sort_to_shared::<4, T>(item, memory.cast::<[T; 4]>(), order);
    let _: Totals<T> = Totals::new(start);
}

fn block_sorts<T: Item, O: Order<T>, const N: usize>(items: &mut [T; N], tile: Tile<T, N>, order: O) {
    let () = block::sync();
    let () = block::exchange::<T, N>(items, Arrangement::Blocked, Arrangement::Striped, tile);
    let () = block::sort::<256, T, N>(items, tile, order);
    let () = block::sort_runs::<256, T, N>(items, 64u32, tile, order);
    let () = block::top_k::<256, 8, T, N>(items, tile, order);
}

fn block_scans<T: Copy, O: Accumulate<T, Partial: Item>, const N: usize>(item: T, totals: &mut Totals<T>, op: O) {
    let items = &mut [item; N];
    let _: T = block::reduce::<T, O, N>(*items, totals, op);
    let _: Option<T> = block::reduce_to_leader::<T, O, N>(*items, totals, op);
    let _: T = block::reduce_first::<T, O, N>(*items, 1u32, totals, op);
    let _: T = block::inclusive_scan::<T, O, N>(items, totals, op);
    let _: T = block::exclusive_scan::<T, O, N>(items, item, totals, op);
    let () = block::segmented_inclusive_scan::<T, O, N>(items, [true; N], totals, op);
    let () = block::segmented_exclusive_scan::<T, O, N>(items, [true; N], item, totals, op);
}

fn lanes<T: Item>(item: T, lane: u32, mask: u64) {
    let () = wave::sync();
    let _: [u32; 2] = [wave::lane(), wave::rank(mask)];
    let _: [T; 3] =
        [wave::shuffle::<T>(item, lane), wave::shuffle_xor::<T>(item, lane), wave::broadcast::<T>(item, lane)];
    let _: [Option<T>; 2] = [wave::shuffle_up::<T>(item, lane), wave::shuffle_down::<T>(item, lane)];
    let _: [u64; 3] = [wave::ballot(true), wave::matching::<T>(item), wave::matching_bits(lane, lane)];
    let _: [bool; 2] = [wave::any(true), wave::all(true)];

    let group: Group = Group::new(lane).lowered(Lowering::Butterfly).only(true).first(lane).masked(mask);
    let _: [u32; 2] = [group.lane(), group.rank(mask)];
    let _: [T; 2] = [group.shuffle::<T>(item, lane), group.broadcast::<T>(item, lane)];
    let _: [Option<T>; 2] = [group.shuffle_up::<T>(item, lane), group.shuffle_down::<T>(item, lane)];
    let _: [u64; 2] = [group.ballot(true), group.matching::<T>(item)];
    let _: [bool; 2] = [group.any(true), group.all(true)];

    let [subset, ..] = [Subset::new(mask), Subset::first(lane), Subset::active()];
    let _: (u64, T) = (subset.mask(), subset.shuffle::<T>(item, lane));
}

fn wave_scans<T, O: Accumulate<T, Partial: Item>>(item: fn() -> T, op: O, group: Group, subset: Subset) {
    let segments: Segments = group.segments(true);
    macro_rules! scans {
        ($($lanes:ident),*) => {$(
            let _: T = $lanes.reduce::<T, O>(item(), op);
            let _: (T, T) = $lanes.inclusive_scan::<T, O>(item(), op);
            let _: (T, T) = $lanes.exclusive_scan::<T, O>(item(), item(), op);
        )*};
    }
    scans!(group, segments, subset);
}

fn wave_sorts<T: Item, O: Order<T>, const N: usize>(items: &mut [T; N], item: T, len: u32, order: O) {
    let () = wave::sort::<T, N>(items, len, order);
    let () = wave::sort_runs::<T, N>(items, len, order);
    let () = wave::merge_runs::<T, N>(items, len, order);
    let () = wave::build_bitonic_runs::<T, N>(items, len, order);
    let () = wave::sort_bitonic_runs::<T, N>(items, len, order);
    let () = wave::top_k::<4, T, N>(items, len, order);
    let _: [T; 4] = wave::sort_to_array::<4, T, O>(item, order);
    let _: [(T, u32); 4] = wave::argsort_to_array::<4, T>(item, order);
    let _: [T; 3] = wave::merge_arrays::<T, 1, 2, 3>([item], [item; 2], order);
    let mut queue = Queue::<T, O, N>::new(len, item, order);
    let () = queue.offer(item);
    *items = queue.finish();
}

fn amd_instructions<T: Item, C: Control>(item: T, control: C, lane: u32, selectors: u64) {
    let _: bool = C::AVAILABLE;
    let _: [T; 10] = [
        amd::dpp::<T, C>(item, control),
        amd::dpp_update::<T, Masked<C, 1, 2>>(item, item, Masked(control)),
        amd::dpp8::<0o7654_3210u32, T>(item),
        amd::swizzle::<31u32, 0u32, 1u32, T>(item),
        amd::swizzle_quad::<T, 3, 2, 1, 0>(item, QuadPerm),
        amd::permlane16::<T>(item, selectors),
        amd::permlanex16::<T>(item, selectors),
        amd::readlane::<T>(item, lane),
        amd::readfirstlane::<T>(item),
        amd::writelane::<T>(item, item, lane),
    ];
    let _: [(T, T); 2] = [amd::permlane16_swap::<T>(item, item), amd::permlane32_swap::<T>(item, item)];
    let _: f32 = amd::med3(0f32, 1f32, 2f32);

    fn is_control<C: Control + Copy + Debug + Default>(_: C) {}
    macro_rules! controls {
        ($($control:expr),*) => { $(is_control($control);)* };
    }
    controls!(QuadPerm::<3, 2, 1, 0>, RowShl::<1>, RowShr::<1>, RowRor::<1>, RowShare::<1>, RowXmask::<1>);
    controls!(WaveShl, WaveRol, WaveShr, WaveRor, RowMirror, RowHalfMirror, RowBcast15, RowBcast31);
    controls!(Masked::<_, 0b1010>(RowBcast15));
}
