//! Adds up the weights that blocks of indexes point to.

use crate::eval::indexes::Block;

/// The sum for the indexes that are the XOR of several rows of blocks, each as long as the first. An index
/// past the end reads the last weight.
///
/// The XORs run in vectors. The loads do not: on both Intel and AMD, gathers were slower than plain loads.
#[inline(always)]
pub fn sum<const ROWS: usize>(values: &[i8], rows: [&[Block]; ROWS]) -> i32 {
    assert!(!values.is_empty());
    for row in rows {
        assert_eq!(row.len(), rows[0].len());
    }
    let (last, mut total) = ((values.len() - 1) as u32, 0);
    for i in 0..rows[0].len() {
        let mut block = rows[0][i];
        for row in 1..ROWS {
            block = block ^ rows[row][i];
        }
        // One vector instruction does the work of eight bounds checks.
        for lane in 0..8 {
            block.0[lane] = block.0[lane].min(last);
        }
        for pair in bytemuck::cast::<_, [u64; 4]>(block.0) {
            // SAFETY: each half of `pair` is a lane, so it is at most `last`, which is below the length.
            let [a, b] = unsafe {
                [*values.get_unchecked(pair as u32 as usize), *values.get_unchecked((pair >> 32) as usize)]
            };
            total += i32::from(a) + i32::from(b);
        }
    }
    total
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::rules::testing::config;

    fn blocks() -> impl Strategy<Value = Block> {
        proptest::array::uniform8(0..512u32).prop_map(Block)
    }

    proptest! {
        #![proptest_config(config(200))]

        #[test]
        fn the_sum_is_that_of_checked_loads(
            values in proptest::collection::vec(any::<i8>(), 1..300),
            pairs in proptest::collection::vec((blocks(), blocks()), 0..9),
        ) {
            let rows: (Vec<_>, Vec<_>) = pairs.iter().copied().unzip();
            let indexes = pairs.iter().flat_map(|&(a, b)| (a ^ b).0);
            let checked = |index: u32| i32::from(values[(index as usize).min(values.len() - 1)]);
            let expected: i32 = indexes.map(checked).sum();
            prop_assert_eq!(sum(&values, [&rows.0, &rows.1]), expected);
        }
    }
}
