//! Reductions and scans of a wave. Each kernel is named after its operator and type.
//!
//! A lane gets an item, an initial value, and whether it counts and is a head. It gives back its reduction, and each
//! scan's prefix and total.

use half::{bf16, f16};
use wavekit_kernels::wave::{self, Group, Lowering, Subset};
use wavekit_kernels::{Accumulate, And, Arg, Item, Max, Maximum, Min, Minimum, Or, Sum, Xor};

use crate::words::{Words, decode, encode};
use crate::{maps, matrix};

type Input = [Words; 3];
type Output = [Words; 5];

macro_rules! results {
    ($lanes:expr, $input:expr, $operator:expr) => {{
        let (lanes, item, initial) = ($lanes, decode::<T>($input[0]), decode($input[1]));
        let inclusive = lanes.inclusive_scan(item, $operator);
        let exclusive = lanes.exclusive_scan(item, initial, $operator);
        [lanes.reduce(item, $operator), inclusive.0, inclusive.1, exclusive.0, exclusive.1].map(encode)
    }};
}

fn group<T: Item + Default>(group: Group, input: Input, operator: impl Accumulate<T, Partial: Item>) -> Output {
    results!(group.only(input[2][0] != 0), input, operator)
}

/// The argument's bytes are the width, the lowering, and the form.
fn any_form<T: Item + Default>(input: Input, argument: u32, operator: impl Accumulate<T, Partial: Item>) -> Output {
    let ([lanes, lowering, form, _], [counts, head, label, _]) = (argument.to_le_bytes(), input[2]);
    let lanes = Group::new(lanes.into());
    let lanes = match lowering {
        0 if Lowering::Swizzle.is_available() => lanes.lowered(Lowering::Swizzle),
        1 if Lowering::RowBroadcast.is_available() => lanes.lowered(Lowering::RowBroadcast),
        2 if Lowering::Permlane.is_available() => lanes.lowered(Lowering::Permlane),
        3 => lanes.lowered(Lowering::Butterfly),
        4 => lanes.lowered(Lowering::ShuffleUp),
        _ => panic!(),
    };
    match form {
        0 => group(lanes, input, operator),
        1 => results!(lanes.only(counts != 0).segments(head != 0), input, operator),
        _ => {
            // Lanes that do not count are in another branch.
            let peers = wave::matching(label) & wave::ballot(counts != 0);
            if counts != 0 { results!(Subset::new(peers), input, operator) } else { [[0; 4]; 5] }
        }
    }
}

/// A constant width takes other paths through the compiler.
fn constant_width<T: Item + Default>(input: Input, lanes: u32, operator: impl Accumulate<T, Partial: Item>) -> Output {
    let mut output = [[0; 4]; 5];
    for level in 0..wave::SIZE.ilog2() + 1 {
        let results = group(Group::new(1 << level), input, operator);
        output = output.zip_words(results, &mut |old, new| if lanes == 1 << level { new } else { old });
    }
    output
}

maps! {
    #[threads(128)]
    fn forms_sum_u32(input: Input, argument: u32) -> Output { any_form::<u32>(input, argument, Sum) }
    #[threads(128)]
    fn forms_sum_f32(input: Input, argument: u32) -> Output { any_form::<f32>(input, argument, Sum) }
    #[threads(128)]
    fn forms_sum_u64(input: Input, argument: u32) -> Output { any_form::<u64>(input, argument, Sum) }
    #[threads(128)]
    fn forms_max_f16(input: Input, argument: u32) -> Output { any_form::<f16>(input, argument, Max) }
    #[threads(128)]
    fn forms_arg_min_i32(input: Input, argument: u32) -> Output { any_form::<(i32, u32)>(input, argument, Arg(Min)) }
    #[threads(128)]
    fn forms_product(input: Input, argument: u32) -> Output { any_form(input, argument, matrix::product()) }

    #[threads(128)]
    fn widths_sum_f32(input: Input, lanes: u32) -> Output { constant_width::<f32>(input, lanes, Sum) }
    #[threads(128)]
    fn widths_min_i32(input: Input, lanes: u32) -> Output { constant_width::<i32>(input, lanes, Min) }

    /// The first `count` lanes, chosen in each way there is.
    #[threads(128)]
    fn first_lanes(item: u32, count: u32) -> [u32; 4] {
        let (mask, mut sums) = (u64::MAX.unbounded_shr(64 - count), [0; 4]);
        sums[0] = Group::WAVE.first(count).reduce(item, Sum);
        sums[1] = Group::WAVE.masked(mask).reduce(item, Sum);
        if wave::lane() < count {
            sums[2] = Subset::first(count).reduce(item, Sum);
            sums[3] = Subset::active().reduce(item, Sum);
        }
        sums
    }

    /// For a block that ends within a wave.
    #[threads(128)]
    fn ragged_block(item: u32, threads: u32) -> u32 {
        let before = wavekit_kernels::block::thread() - wave::lane();
        Subset::first(threads - before).inclusive_scan(item, Sum).0
    }
}

macro_rules! whole_waves {
    ($($operator:expr => $($name:ident: $type:ty),*;)*) => {$($(
        maps! {
            #[threads(128)]
            fn $name(input: Input, _: u32) -> Output { group::<$type>(Group::WAVE, input, $operator) }
        }
    )*)*};
}

whole_waves! {
    Sum => sum_u8: u8, sum_i32: i32, sum_u32: u32, sum_i64: i64, sum_u64: u64, sum_u128: u128;
    Sum => sum_f16: f16, sum_bf16: bf16, sum_f32: f32, sum_f64: f64;
    Min => min_i16: i16, min_i32: i32, min_u32: u32, min_i64: i64, min_u64: u64;
    Min => min_f16: f16, min_bf16: bf16, min_f32: f32, min_f64: f64;
    Max => max_i32: i32, max_u32: u32, max_i64: i64, max_u64: u64;
    Max => max_f16: f16, max_bf16: bf16, max_f32: f32, max_f64: f64;
    And => and_i32: i32, and_u32: u32, and_i64: i64, and_u64: u64;
    Or => or_i32: i32, or_u32: u32, or_i64: i64, or_u64: u64;
    Xor => xor_i32: i32, xor_u32: u32, xor_i64: i64, xor_u64: u64;
    Minimum => minimum_f32: f32;
    Maximum => maximum_f64: f64;
    Arg(Min) => arg_min_i32: (i32, u32), arg_min_f64: (f64, u32);
    Arg(Max) => arg_max_f32: (f32, u32);
    Arg(Minimum) => arg_minimum_f32: (f32, u32);
}
