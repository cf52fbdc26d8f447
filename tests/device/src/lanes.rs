//! Moves and votes between lanes.

use wavekit_kernels::amd::{self, *};
use wavekit_kernels::wave::{self, Group};
use wavekit_kernels::{max, median, min};

use crate::maps;
use crate::words::{Words, decode, encode};

/// An item of mixed widths, whose every word is whole only if each field moves.
type Mixed = (u8, f64, [u16; 1]);

/// What stands for `None`, or for an instruction that the target lacks.
const NOTHING: u32 = u32::MAX;

maps! {
    /// Each lane has an item and a source. The argument's bytes are a group's width and a distance.
    #[threads(128)]
    fn shuffles([item, source]: [Words; 2], argument: u32) -> [Words; 13] {
        let [lanes, distance, ..] = argument.to_le_bytes().map(u32::from);
        let (group, item, source) = (Group::new(lanes), decode::<Mixed>(item), source[0]);
        [
            Some(wave::shuffle(item, source)),
            Some(wave::shuffle_xor(item, distance % wave::SIZE)),
            Some(wave::broadcast(item, distance)),
            wave::shuffle_up(item, distance),
            wave::shuffle_down(item, distance),
            wave::shuffle_up(item, 1),
            wave::shuffle_down(item, 1),
            Some(group.shuffle(item, source)),
            Some(group.broadcast(item, distance)),
            group.shuffle_up(item, distance),
            group.shuffle_down(item, distance),
            group.shuffle_up(item, 1),
            group.shuffle_down(item, 1),
        ]
        .map(|moved| moved.map_or([NOTHING; 4], encode))
    }

    /// Every mask within 32 lanes as a constant, then two that cross the middle of the wave.
    #[threads(128)]
    fn constant_xors(item: u32, _: u32) -> [u32; 34] {
        core::array::from_fn(|index| match index {
            32 => wave::shuffle_xor(item, wave::SIZE / 2),
            33 => wave::shuffle_xor(item, wave::SIZE - 1),
            mask => wave::shuffle_xor(item, mask as u32),
        })
    }

    /// A lane votes true if its item is odd.
    #[threads(128)]
    fn votes(item: u64, lanes: u32) -> [u64; 11] {
        let (group, vote) = (Group::new(lanes), item % 2 == 1);
        [
            wave::ballot(vote),
            wave::any(vote).into(),
            wave::all(vote).into(),
            wave::rank(wave::ballot(vote)).into(),
            wave::matching(item),
            group.ballot(vote),
            group.any(vote).into(),
            group.all(vote).into(),
            group.rank(group.ballot(vote)).into(),
            group.matching(item),
            wave::matching_bits(item as u32, 3),
        ]
    }

    #[threads(128)]
    fn picks(words: [u32; 3], _: u32) -> [u32; 7] {
        let ([a, b, c], [x, y, z]) = (words.map(u32::cast_signed), words.map(|word| word.cast_signed() as f32));
        let fused = if FAMILY.is_some() { amd::med3(x, y, z) } else { median(x, y, z) };
        let [least, greatest, middle] = [min(a, b), max(a, b), median(a, b, c)].map(i32::cast_unsigned);
        [least, greatest, middle, min(x, y).to_bits(), max(x, y).to_bits(), median(x, y, z).to_bits(), fused.to_bits()]
    }

    /// Each control as a move, and as an update of the item's complement.
    #[threads(128)]
    fn controls(item: u64, _: u32) -> [[u64; 2]; 16] {
        fn both<C: Control>(item: u64, control: C) -> [u64; 2] {
            if C::AVAILABLE { [dpp(item, control), dpp_update(!item, item, control)] } else { [NOTHING.into(); 2] }
        }
        [
            both(item, QuadPerm::<3, 0, 0, 2>),
            both(item, RowShl::<3>),
            both(item, RowShr::<15>),
            both(item, RowRor::<5>),
            both(item, WaveShl),
            both(item, WaveRol),
            both(item, WaveShr),
            both(item, WaveRor),
            both(item, RowMirror),
            both(item, RowHalfMirror),
            both(item, Masked::<_, 0b1110>(RowBcast15)),
            both(item, Masked::<_, 0b1100>(RowBcast31)),
            both(item, RowShare::<6>),
            both(item, RowXmask::<9>),
            both(item, Masked::<_, 0b0110, 0b1001>(RowShr::<1>)),
            both(item, Masked::<_, 0b0011>(Masked::<_, 0b1110, 0b0111>(RowMirror))),
        ]
    }

    /// AMD's other instructions. Those with two operands get the item's complement too.
    #[threads(128)]
    fn permutes(item: u64, lane: u32) -> [u64; 12] {
        let mut moved = [NOTHING.into(); 12];
        if FAMILY.is_some() {
            moved[0] = swizzle::<0b11010, 0b00100, 0b10001, _>(item);
            moved[1] = swizzle_quad(item, QuadPerm::<3, 0, 0, 2>);
            moved[2] = readlane(item, lane);
            moved[3] = readfirstlane(item);
            moved[4] = writelane(item, 1 << 40 | 7, lane);
        }
        if FAMILY == Some(Family::Rdna) {
            moved[5] = dpp8::<0o2570_0613, _>(item);
            moved[6] = permlane16(item, 0x0123_4567_ffee_98ab);
            moved[7] = permlanex16(item, 0x0123_4567_ffee_98ab);
        }
        if FAMILY == Some(Family::Gfx950) {
            (moved[8], moved[9]) = permlane16_swap(item, !item);
            (moved[10], moved[11]) = permlane32_swap(item, !item);
        }
        moved
    }
}
