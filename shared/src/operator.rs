//! What reductions and scans combine items with.

/// An associative operation on `T`, with its identity.
///
/// Earlier items are always on the left, so it need not commute. A collective may also combine items whose bits are all
/// zero, and drop the result.
///
/// ```
/// use wavekit_shared::Operator;
///
/// /// Composes maps `x -> scale * x + offset`. Its scan solves a linear recurrence.
/// #[derive(Clone, Copy)]
/// struct Affine;
///
/// impl Operator<(f32, f32)> for Affine {
///     fn identity(self) -> (f32, f32) {
///         (1.0, 0.0)
///     }
///
///     fn combine(self, first: (f32, f32), then: (f32, f32)) -> (f32, f32) {
///         (then.0 * first.0, then.0 * first.1 + then.1)
///     }
/// }
///
/// assert_eq!(Affine.combine((2.0, 1.0), (3.0, 0.5)), (6.0, 3.5));
/// ```
pub trait Operator<T: Copy>: Copy {
    /// Whether swapping the operands leaves the result the same. Reductions are cheaper if so.
    const COMMUTES: bool = false;

    /// What this does to each of an item's words, if some GPUs can do that to a whole wave at once.
    #[doc(hidden)]
    const ON_WORDS: Option<WordOperator> = None;

    /// The item that leaves any other as it is, from either side.
    fn identity(self) -> T;

    /// The operation.
    fn combine(self, left: T, right: T) -> T;

    /// Recovers `left` from `combine(left, right)`, for an operator that can always do so exactly.
    ///
    /// It saves an exclusive scan one move between lanes.
    fn undo(self, _combined: T, _right: T) -> Option<T> {
        None
    }
}

/// An operation on 32-bit words.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub enum WordOperator {
    Add,
    Min { signed: bool },
    Max { signed: bool },
    And,
    Or,
    Xor,
}

/// What can reduce and scan items of type `T`: any [`Operator`] on `T`, and the arithmetic ones on `f16` and `bf16`,
/// which work in `f32` and round once at the end.
#[diagnostic::on_unimplemented(message = "`{Self}` is not an operator on `{T}`")]
pub trait Accumulate<T>: Operator<Self::Partial> {
    /// The type of results on the way.
    type Partial: Copy;

    /// An item as a partial result.
    fn widen(item: T) -> Self::Partial;

    /// A partial result as an item.
    fn narrow(partial: Self::Partial) -> T;
}

impl<T: Copy, O: Operator<T>> Accumulate<T> for O {
    type Partial = T;

    fn widen(item: T) -> T {
        item
    }

    fn narrow(partial: T) -> T {
        partial
    }
}

/// The operator given by an identity and a function.
///
/// ```
/// use wavekit_shared::{Combine, reduce};
///
/// let last_nonzero = Combine(0, |left, right| if right == 0 { left } else { right });
/// assert_eq!(reduce([4, 0, 9, 0], last_nonzero), 9);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Combine<T, F>(pub T, pub F);

impl<T: Copy, F: Fn(T, T) -> T + Copy> Operator<T> for Combine<T, F> {
    fn identity(self) -> T {
        self.0
    }

    fn combine(self, left: T, right: T) -> T {
        self.1(left, right)
    }
}

/// An operator on `(item, head)` pairs that starts afresh at each head.
///
/// ```
/// use wavekit_shared::{Segmented, Sum, reduce};
///
/// assert_eq!(reduce([(1, true), (2, false), (3, true), (4, false)], Segmented(Sum)), (7, true));
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Segmented<O>(pub O);

impl<T: Copy, O: Operator<T>> Operator<(T, bool)> for Segmented<O> {
    fn identity(self) -> (T, bool) {
        (self.0.identity(), false)
    }

    fn combine(self, left: (T, bool), right: (T, bool)) -> (T, bool) {
        (if right.1 { right.0 } else { self.0.combine(left.0, right.0) }, left.1 | right.1)
    }
}
