//! Sets of squares, one bit a square, in as many words as the board needs.
//!
//! Ranks follow one another with no padding. On a board four files wide:
//!
//! ```text
//! 8  9 10 11     a step east is a shift left by 1
//! 4  5  6  7     a step north is a shift left by the width
//! 0  1  2  3
//! ```

use std::array::from_fn;
use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

/// The words that the largest board needs.
pub const MAX_WORDS: usize = 10;

/// Evaluates `$body` with the constant `$n` set to the bitboard width that serves a size.
macro_rules! with_words {
    ($size:expr, $n:ident => $body:expr) => {
        match $size.area() {
            ..=64 => with_words!(@ 1, $n => $body),
            65..=128 => with_words!(@ 2, $n => $body),
            129..=192 => with_words!(@ 3, $n => $body),
            193..=384 => with_words!(@ 6, $n => $body),
            _ => with_words!(@ $crate::rules::bitboard::MAX_WORDS, $n => $body),
        }
    };
    (@ $words:expr, $n:ident => $body:expr) => {{
        const $n: usize = $words;
        $body
    }};
}
pub(crate) use with_words;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Bitboard<const N: usize>(pub [u64; N]);

impl<const N: usize> Bitboard<N> {
    pub const EMPTY: Self = Self([0; N]);

    /// The lowest `count` squares.
    pub fn first(count: usize) -> Self {
        Self(from_fn(|i| !u64::MAX.unbounded_shl(count.saturating_sub(64 * i) as u32)))
    }

    /// The bits of `pattern`, moved up to start at `index`.
    #[inline(always)]
    pub fn placed(pattern: u64, index: usize) -> Self {
        let (word, offset) = (if N == 1 { 0 } else { index / 64 }, index % 64);
        let (low, high) = (pattern << offset, pattern >> 1 >> (63 - offset));
        Self(from_fn(|i| match i.wrapping_sub(word) {
            0 => low,
            1 => high,
            _ => 0,
        }))
    }

    #[inline]
    pub fn has(&self, index: usize) -> bool {
        self.0[if N == 1 { 0 } else { index / 64 }] >> (index % 64) & 1 != 0
    }

    #[inline]
    pub fn flip(&mut self, index: usize) {
        self.0[index / 64] ^= 1 << (index % 64);
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    #[inline(always)]
    pub fn count(self) -> u32 {
        let mut total = 0;
        for word in self.0 {
            total += word.count_ones();
        }
        total
    }

    /// Visits the index of each square, lowest first.
    #[inline(always)]
    pub fn for_each(self, mut visit: impl FnMut(usize)) {
        // One flat loop, so that `visit` is compiled once and not for each word.
        let (mut i, mut word) = (0, self.0[0]);
        loop {
            while word == 0 {
                i += 1;
                let Some(&next) = self.0.get(i) else { return };
                word = next;
            }
            visit(64 * i + word.trailing_zeros() as usize);
            word &= word - 1;
        }
    }

    /// The same squares in another number of words, which must be enough for them.
    pub fn resize<const M: usize>(self) -> Bitboard<M> {
        Bitboard(from_fn(|i| self.0.get(i).copied().unwrap_or(0)))
    }

    /// A number whose high bits depend on every square, and not on how many words hold them.
    #[inline(always)]
    pub fn hash(self) -> u64 {
        const GOLDEN: u64 = 0x9E37_79B9_7F4A_7C15;
        let mut sum = 0u64;
        for i in 0..N {
            let mixed = self.0[i].wrapping_mul(GOLDEN.wrapping_pow(i as u32 + 1));
            sum = sum.wrapping_add(mixed ^ mixed >> 32);
        }
        sum.wrapping_mul(GOLDEN)
    }
}

impl<const N: usize> FromIterator<usize> for Bitboard<N> {
    fn from_iter<I: IntoIterator<Item = usize>>(indexes: I) -> Self {
        let mut set = Self::EMPTY;
        indexes.into_iter().for_each(|index| set.0[index / 64] |= 1 << (index % 64));
        set
    }
}

/// Implements a binary operator word by word.
macro_rules! wordwise {
    ($operator:ident, $method:ident) => {
        impl<const N: usize> $operator for Bitboard<N> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(from_fn(|i| self.0[i].$method(other.0[i])))
            }
        }
    };
}
wordwise!(BitAnd, bitand);
wordwise!(BitOr, bitor);
wordwise!(BitXor, bitxor);

impl<const N: usize> Not for Bitboard<N> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(from_fn(|i| !self.0[i]))
    }
}

/// Shifts by 1 to 63 places. Two ranks of the widest board are 50.
#[expect(clippy::suspicious_arithmetic_impl, reason = "bits carry from word to word")]
impl<const N: usize> Shl<u32> for Bitboard<N> {
    type Output = Self;

    #[inline(always)]
    fn shl(self, by: u32) -> Self {
        debug_assert!((1..64).contains(&by));
        Self(from_fn(|i| self.0[i] << by | if i > 0 { self.0[i - 1] >> (64 - by) } else { 0 }))
    }
}

/// Shifts by 1 to 63 places.
#[expect(clippy::suspicious_arithmetic_impl, reason = "bits carry from word to word")]
impl<const N: usize> Shr<u32> for Bitboard<N> {
    type Output = Self;

    #[inline(always)]
    fn shr(self, by: u32) -> Self {
        debug_assert!((1..64).contains(&by));
        Self(from_fn(|i| self.0[i] >> by | if i + 1 < N { self.0[i + 1] << (64 - by) } else { 0 }))
    }
}
