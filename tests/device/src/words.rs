//! Any item as four words, so that kernels on different types can share one test.

use wavekit_kernels::Item;

/// An item's words in order, then zeros.
pub(crate) type Words = [u32; 4];

pub(crate) fn decode<T: Item + Default>(words: Words) -> T {
    let mut next = 0;
    T::default().map_words(|_| {
        next += 1;
        words[next - 1]
    })
}

pub(crate) fn encode<T: Item>(item: T) -> Words {
    let (mut words, mut next) = ([0; 4], 0);
    let _ = item.map_words(|word| {
        (words[next], next) = (word, next + 1);
        word
    });
    // Words that are only ever copied together would stay in scratch memory.
    words.map_words(|word| word)
}
