//! The network's arithmetic. The plain code defines it, and the AVX2 code gives the same integers.

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::__m256i;

use bytemuck::{Pod, Zeroable, cast};

use crate::eval::indexes::Block;
#[cfg(target_arch = "x86_64")]
use crate::rules::cpu::Avx2;
use crate::rules::cpu::Cpu;

/// A unit has this many gates, and as many values.
pub const GATES: usize = 16;
/// The outputs of a unit. Each adds up two products.
pub const OUTPUTS: usize = 8;
/// The head's inputs, and also its gates and values together.
pub const HEAD: usize = 2 * OUTPUTS;

// The binary places of each kind of number.
pub const ROW_PLACES: u32 = 5;
const OUTPUT_PLACES: u32 = 6;
pub const HEAD_WEIGHT_PLACES: u32 = 11;
pub const HEAD_BIAS_PLACES: u32 = OUTPUT_PLACES + HEAD_WEIGHT_PLACES;
const HEAD_PLACES: u32 = 9;
/// The head's gates stop here, so that the sum of their products fits 32 bits.
pub const MAX_HEAD_GATE: i16 = 8;
/// The weights of the head's gates are stored for a board of this many units.
pub const GATE_UNITS: usize = 8;

const PRODUCT_SHIFT: u32 = 2 * ROW_PLACES - OUTPUT_PLACES;
const HEAD_SHIFT: u32 = HEAD_BIAS_PLACES - HEAD_PLACES;

/// What a window's pattern adds to its unit's gates, and to its values. It fills one vector.
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct Row(pub [[i8; GATES]; 2]);

pub type UnitOutput = [i16; OUTPUTS];

/// The sums of the outputs of the even units, and of the odd ones. They wrap, so an update is always exact.
pub type Pooled = [UnitOutput; 2];

#[derive(Clone, PartialEq)]
#[repr(align(32))]
pub struct Head {
    /// For the units on the mover's colour and for the others, for each pair of inputs, for each gate and value.
    pub weights: [[[[i16; 2]; HEAD]; OUTPUTS / 2]; 2],
    pub biases: [i32; HEAD],
}

impl Head {
    /// The head for a board of so many units. Its gates see the mean of their outputs, and its values the sum.
    pub fn for_units(&self, units: usize) -> Head {
        let mut head = self.clone();
        for weights in head.weights.as_flattened_mut() {
            for weight in weights[..OUTPUTS].as_flattened_mut() {
                *weight = (i32::from(*weight) * GATE_UNITS as i32 / units.max(GATE_UNITS) as i32) as i16;
            }
        }
        head
    }
}

/// The output of the unit whose windows have these `indexes`. An index past the end reads the last row.
#[inline(always)]
pub fn unit(cpu: impl Cpu, rows: &[Row], indexes: Block) -> UnitOutput {
    units(cpu, rows, [indexes])[0]
}

/// As [`unit`], for several.
#[inline(always)]
pub fn units<const K: usize>(cpu: impl Cpu, rows: &[Row], mut indexes: [Block; K]) -> [UnitOutput; K] {
    let last = rows.len().checked_sub(1).expect("a network has rows") as u32;
    // Two vector instructions do the work of eight bounds checks and eight shifts.
    for unit in 0..K {
        for lane in 0..8 {
            indexes[unit].0[lane] = indexes[unit].0[lane].min(last) * size_of::<Row>() as u32;
        }
    }
    // Many offsets are quicker to load from memory than to take out of vectors.
    let (offsets, mut outputs) =
        (if K > 1 { std::hint::black_box(&indexes) } else { &indexes }, [[0; OUTPUTS]; K]);
    for unit in 0..K {
        // SAFETY: each lane is the offset of a row that is at most `last`.
        outputs[unit] =
            output(cpu, |lane| unsafe { &*rows.as_ptr().byte_add(offsets[unit].0[lane] as usize) });
    }
    outputs
}

#[inline(always)]
fn output<'a>(cpu: impl Cpu, row: impl Fn(usize) -> &'a Row) -> UnitOutput {
    #[cfg(target_arch = "x86_64")]
    if let Some(cpu) = cpu.avx2() {
        return avx2_unit(cpu, row);
    }
    let _ = cpu;
    let mut sums: [i8; 2 * GATES] = cast(*row(0));
    for lane in 1..8 {
        let row: &[i8; 2 * GATES] = bytemuck::cast_ref(row(lane));
        for i in 0..2 * GATES {
            sums[i] = sums[i].saturating_add(row[i]);
        }
    }
    // Compilers make vectors of this when it works on pairs of bytes.
    let [gates, values]: [[[u8; 2]; OUTPUTS]; 2] = cast(sums);
    let mut outputs = [0; OUTPUTS];
    for i in 0..OUTPUTS {
        let (gate, value) = (i16::from_le_bytes(gates[i]), i16::from_le_bytes(values[i]));
        let products = (gate << 8 >> 8).max(0) * (value << 8 >> 8) + (gate >> 8).max(0) * (value >> 8);
        outputs[i] = products + (1 << PRODUCT_SHIFT - 1) >> PRODUCT_SHIFT;
    }
    outputs
}

/// Puts a unit's `new` output in place of its `old` one.
#[inline(always)]
pub fn replace(cpu: impl Cpu, mut pooled: Pooled, is_odd: bool, old: UnitOutput, new: UnitOutput) -> Pooled {
    const MASKS: [Pooled; 2] = [[[-1; OUTPUTS], [0; OUTPUTS]], [[0; OUTPUTS], [-1; OUTPUTS]]];
    let mask = MASKS[usize::from(is_odd)];

    #[cfg(target_arch = "x86_64")]
    if let Some(Avx2 { avx2, sse2, .. }) = cpu.avx2() {
        let change = avx2._mm256_broadcastsi128_si256(sse2._mm_sub_epi16(cast(new), cast(old)));
        return cast(avx2._mm256_add_epi16(cast(pooled), avx2._mm256_and_si256(change, cast(mask))));
    }
    let _ = cpu;
    for colour in 0..2 {
        for i in 0..OUTPUTS {
            pooled[colour][i] = pooled[colour][i].wrapping_add(new[i] - old[i] & mask[colour][i]);
        }
    }
    pooled
}

/// The score in hundredths, for the side whose squares have the parity `side`.
#[inline(always)]
pub fn head(cpu: impl Cpu, head: &Head, pooled: &Pooled, side: usize) -> i32 {
    let inputs = [&pooled[side & 1], &pooled[!side & 1]];
    let in_hundredths = |total: i32| (total >> 8) * 100 >> 2 * HEAD_PLACES - 8;

    #[cfg(target_arch = "x86_64")]
    if let Some(cpu) = cpu.avx2() {
        return in_hundredths(avx2_head(cpu, head, inputs));
    }
    let _ = cpu;
    let mut sums = head.biases;
    for colour in 0..2 {
        for pair in 0..OUTPUTS / 2 {
            add_products(
                &mut sums,
                [inputs[colour][2 * pair], inputs[colour][2 * pair + 1]],
                &head.weights[colour][pair],
            );
        }
    }
    let product = |i: usize| {
        let gate = (sums[i] >> HEAD_SHIFT).clamp(0, i32::from(MAX_HEAD_GATE) << HEAD_PLACES);
        gate * (sums[OUTPUTS + i] >> HEAD_SHIFT).clamp(i16::MIN.into(), i16::MAX.into())
    };
    in_hundredths((0..OUTPUTS).map(product).sum())
}

#[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
#[inline(always)]
fn add_products(sums: &mut [i32; HEAD], inputs: [i16; 2], weights: &[[i16; 2]; HEAD]) {
    let [first, second] = inputs.map(i32::from);
    for (sum, &[a, b]) in sums.iter_mut().zip(weights) {
        *sum = sum.wrapping_add(first * i32::from(a)).wrapping_add(second * i32::from(b));
    }
}

/// The compiler does not find WebAssembly's dot product by itself.
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
#[inline(always)]
fn add_products(sums: &mut [i32; HEAD], inputs: [i16; 2], weights: &[[i16; 2]; HEAD]) {
    use std::arch::wasm32::{i32x4_add, i32x4_dot_i16x8, i32x4_splat, v128};

    let (mut vectors, weights): ([v128; HEAD / 4], [v128; HEAD / 4]) = (cast(*sums), cast(*weights));
    for (sum, weights) in vectors.iter_mut().zip(weights) {
        *sum = i32x4_add(*sum, i32x4_dot_i16x8(i32x4_splat(cast(inputs)), weights));
    }
    *sums = cast(vectors);
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn avx2_unit<'a>(Avx2 { avx, avx2, sse4_1, ssse3, .. }: Avx2, row: impl Fn(usize) -> &'a Row) -> UnitOutput {
    let mut sums = cast(row(0).0);
    for lane in 1..8 {
        sums = avx2._mm256_adds_epi8(sums, cast(row(lane).0));
    }
    let gates = sse4_1._mm_max_epi8(avx._mm256_castsi256_si128(sums), cast([0i8; GATES]));
    let products = ssse3._mm_maddubs_epi16(gates, avx2._mm256_extracti128_si256::<1>(sums));
    cast(ssse3._mm_mulhrs_epi16(products, cast([1i16 << 15 - PRODUCT_SHIFT; OUTPUTS])))
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn avx2_head(Avx2 { avx, avx2, sse2, .. }: Avx2, head: &Head, inputs: [&UnitOutput; 2]) -> i32 {
    let mut sums: [__m256i; 2] = cast(head.biases);
    for colour in 0..2 {
        for pair in 0..OUTPUTS / 2 {
            let both = avx._mm256_set1_epi32(cast([inputs[colour][2 * pair], inputs[colour][2 * pair + 1]]));
            let weights: [__m256i; 2] = cast(head.weights[colour][pair]);
            for half in 0..2 {
                sums[half] = avx2._mm256_add_epi32(sums[half], avx2._mm256_madd_epi16(both, weights[half]));
            }
        }
    }
    let mut narrow = [sse2._mm_setzero_si128(); 2];
    for half in 0..2 {
        let sums = avx2._mm256_srai_epi32::<{ HEAD_SHIFT as i32 }>(sums[half]);
        narrow[half] =
            sse2._mm_packs_epi32(avx._mm256_castsi256_si128(sums), avx2._mm256_extracti128_si256::<1>(sums));
    }
    let gates = sse2._mm_max_epi16(narrow[0], sse2._mm_setzero_si128());
    let gates = sse2._mm_min_epi16(gates, sse2._mm_set1_epi16(MAX_HEAD_GATE << HEAD_PLACES));
    cast::<_, [i32; 4]>(sse2._mm_madd_epi16(gates, narrow[1])).iter().sum()
}
