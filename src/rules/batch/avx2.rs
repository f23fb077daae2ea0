//! Four one-word positions in the lanes of a vector, and the count of their jumps.

use std::arch::x86_64::__m256i;
use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

use bytemuck::cast;

use crate::rules::bitboard::Bitboard;
use crate::rules::cpu::{Avx2, LANES};
use crate::rules::grid::Grid;

#[derive(Clone, Copy)]
pub struct Four(Avx2, __m256i);

macro_rules! operator {
    ($name:ident, $method:ident, $intrinsic:ident) => {
        impl $name for Four {
            type Output = Four;

            #[inline(always)]
            fn $method(self, other: Four) -> Four {
                Four(self.0, self.0.avx2.$intrinsic(self.1, other.1))
            }
        }
    };
}
operator!(BitAnd, bitand, _mm256_and_si256);
operator!(BitOr, bitor, _mm256_or_si256);
operator!(BitXor, bitxor, _mm256_xor_si256);
operator!(Shl, shl, _mm256_sllv_epi64);
operator!(Shr, shr, _mm256_srlv_epi64);

impl Not for Four {
    type Output = Four;

    #[inline(always)]
    fn not(self) -> Four {
        self ^ Four::splat(self.0, u64::MAX)
    }
}

impl PartialEq for Four {
    #[inline(always)]
    fn eq(&self, other: &Four) -> bool {
        let difference = (*self ^ *other).1;
        self.0.avx._mm256_testz_si256(difference, difference) != 0
    }
}

impl Four {
    /// The first word of each bitboard.
    #[inline(always)]
    pub fn new<const N: usize>(cpu: Avx2, group: &[Bitboard<N>; LANES]) -> Four {
        Four(cpu, cast([group[0].0[0], group[1].0[0], group[2].0[0], group[3].0[0]]))
    }

    #[inline(always)]
    pub fn splat(cpu: Avx2, word: u64) -> Four {
        Four(cpu, cast([word; LANES]))
    }

    /// The number of bits in each lane.
    #[inline(always)]
    pub fn counts(self) -> [u64; LANES] {
        cast(self.0.avx2._mm256_sad_epu8(self.bits_in_bytes(), cast([0u64; LANES])))
    }

    /// The number of bits in each byte, by looking up its two halves.
    #[inline(always)]
    fn bits_in_bytes(self) -> __m256i {
        let (avx2, nibbles) = (self.0.avx2, Four::splat(self.0, 0x0F0F_0F0F_0F0F_0F0F));
        let table = cast([[0u8, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4]; 2]);
        let (low, high) = (self & nibbles, self >> Four::splat(self.0, 4) & nibbles);
        avx2._mm256_add_epi8(avx2._mm256_shuffle_epi8(table, low.1), avx2._mm256_shuffle_epi8(table, high.1))
    }
}

#[inline(always)]
pub fn count_jumps<const N: usize>(
    cpu: Avx2,
    grid: &Grid<N>,
    group: &[Bitboard<N>; LANES],
    side: usize,
) -> [u64; LANES] {
    let stones = Four::new(cpu, group);
    let empty = stones ^ Four::splat(cpu, grid.all.0[0]);
    let enemy = stones & Four::splat(cpu, grid.squares[!side & 1].0[0]);
    let (east, north) = (Four::splat(cpu, 1), Four::splat(cpu, grid.stride(1).into()));
    let before_enemy = enemy >> east & Four::splat(cpu, grid.room_east.0[0]);
    let along_ranks = mark_jumps(stones, empty, before_enemy, east, grid.size.width());
    let along_files = mark_jumps(stones, empty, enemy >> north, north, grid.size.height());
    let bytes = cpu.avx2._mm256_add_epi8(along_ranks.bits_in_bytes(), along_files.bits_in_bytes());
    cast(cpu.avx2._mm256_sad_epu8(bytes, cast([0u64; LANES])))
}

/// One bit for each jump along an axis of `length` squares. In one direction no two jumps share their last
/// hop. Upward ones are marked where it takes off, and downward ones on the stone that it captures, a square
/// of the other colour, so the marks never collide.
#[inline(always)]
fn mark_jumps(stones: Four, empty: Four, before_enemy: Four, stride: Four, length: u8) -> Four {
    let hop = stride << Four::splat(stride.0, 1);
    let (up, down) = (before_enemy & empty >> hop, before_enemy & empty);
    let (mut takeoffs, mut landings) = (up & stones, down & stones >> hop);
    // Each round adds one hop to the chains. Two rounds are enough for a line of eight.
    let mut reach = 4;
    loop {
        for _ in 0..2 {
            takeoffs = takeoffs | up & takeoffs << hop;
            landings = landings | down & landings >> hop;
        }
        reach += 4;
        if reach >= length {
            return takeoffs | landings << stride;
        }
    }
}
