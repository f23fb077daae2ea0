//! Fits the network: its rows by AdaGrad after each sample, and its head by Adam after each batch.
//!
//! The arithmetic follows [`layers`](crate::eval::network::layers), in floats. No sum changes its order with the
//! instructions in use, so they do not change the result.

use std::array::from_fn;
use std::borrow::Cow;

use bytemuck::{Pod, Zeroable};
use rand::RngExt;
use rand::seq::SliceRandom;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{Learner, Sample, Samples, to_byte};
use crate::eval::Layout;
use crate::eval::indexes::Block;
use crate::eval::margins::Margins;
use crate::eval::network::NetworkWeights;
use crate::eval::network::layers::{self, GATE_UNITS, GATES, HEAD, Head, OUTPUTS, Row};
use crate::eval::network::layout::Tables;
use crate::eval::scope::Scope;
use crate::eval::weights::Weights;
use crate::rules::cpu::{Cpu, Tier, prefetch, with_cpu};
use crate::train::target::Target;

/// A weight of 1 is stored as this whole number: in a row, in the head, and as a bias of the head.
const ROW_UNIT: f32 = (1 << layers::ROW_PLACES) as f32;
const HEAD_UNIT: f32 = (1 << layers::HEAD_WEIGHT_PLACES) as f32;
const BIAS_UNIT: f32 = (1 << layers::HEAD_BIAS_PLACES) as f32;
/// Where a byte saturates.
const LIMIT: f32 = 127.0 / ROW_UNIT;

const ROW_RATE: f32 = 0.12;
/// What a row's sum of squared gradients starts at.
const FIRST_SQUARES: f32 = 0.1;
const HEAD_RATE: f32 = 3e-4;
const BATCH: usize = 256;
/// On a board with more units than this, a sample's steps shrink, as they add up over all the units.
const FULL_STEP_UNITS: f32 = 16.0;

/// A row's gates and values. Product `i` goes to output `i % OUTPUTS`, which suits vectors of floats.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Channels([[f32; GATES]; 2]);

/// The head's weights for each input, and then its biases.
type Matrix = [[f32; HEAD]; HEAD + 1];

pub struct NetworkLearner {
    scope: Scope,
    target: Target,
    margins: Margins,
    rows: Vec<Channels>,
    /// The sum of each row's squared gradients. Rare patterns take larger steps.
    squares: Vec<f32>,
    head: Matrix,
    /// The running means of the head's gradients, and of their squares.
    moments: [Matrix; 2],
}

/// What the way forward leaves for the way back.
#[derive(Default)]
struct Activations {
    units: Vec<Channels>,
    /// The pooled outputs of the units on the mover's colour, and of the others.
    inputs: [f32; HEAD],
    /// What turns those sums into means, for the head's gates.
    gate_share: f32,
    head: [f32; HEAD],
}

/// Where a [`Row`] has a channel, given how its products are added up.
fn place_in_row(channel: usize) -> usize {
    2 * (channel % OUTPUTS) + channel / OUTPUTS
}

/// The first of the head's inputs that a unit adds to.
#[inline]
fn first_input(sample: Sample, unit: usize) -> usize {
    let Layout::Network(layout) = sample.layout else { unreachable!("the samples are for a network") };
    OUTPUTS * ((usize::from(unit >= layout.even_units) ^ sample.side) & 1)
}

/// The sums of every eighth number.
#[inline(always)]
fn folded<const N: usize>(numbers: [f32; N]) -> [f32; OUTPUTS] {
    let mut sums = [0.0; OUTPUTS];
    for part in numbers.as_chunks::<OUTPUTS>().0 {
        for i in 0..OUTPUTS {
            sums[i] += part[i];
        }
    }
    sums
}

/// The sum, in an order that suits vectors.
#[inline(always)]
fn total<const N: usize>(numbers: [f32; N]) -> f32 {
    let [a, b, c, d, e, f, g, h] = folded(numbers);
    ((a + e) + (c + g)) + ((b + f) + (d + h))
}

/// As `clamp`, in the form that becomes two vector instructions.
#[inline(always)]
fn within(number: f32, least: f32, most: f32) -> f32 {
    let number = if number > least { number } else { least };
    if number < most { number } else { most }
}

impl NetworkLearner {
    /// The gates start a little open, so the network starts close to a sum of its rows.
    pub fn new(scope: Scope, target: Target, rng: &mut Xoshiro256PlusPlus) -> NetworkLearner {
        let mut row =
            || Channels([0.0..0.06, -0.03..0.03].map(|range| from_fn(|_| rng.random_range(range.clone()))));
        let rows: Vec<_> = (0..Tables::of(scope).rows()).map(|_| row()).collect();
        let head = from_fn(|input| {
            from_fn(|output| match (input < HEAD, output < OUTPUTS) {
                (true, true) | (false, false) => 0.0,
                (true, false) => rng.random_range(-0.06..0.06),
                (false, true) => 1.0,
            })
        });
        let moments = [0.0, 1.0].map(|moment| [[moment; HEAD]; HEAD + 1]);
        NetworkLearner {
            scope,
            target,
            margins: target.margins(),
            squares: vec![FIRST_SQUARES; rows.len()],
            rows,
            head,
            moments,
        }
    }

    #[inline(always)]
    fn forward(&self, sample: Sample, indexes: &[Block], kept: &mut Activations) -> f32 {
        kept.units.clear();
        kept.inputs = [0.0; HEAD];
        for (unit, block) in indexes.iter().enumerate() {
            let [mut gates, mut values] = [[0.0; GATES]; 2];
            for &index in &block.0 {
                let Channels(row) = &self.rows[index as usize];
                for i in 0..GATES {
                    gates[i] += row[0][i];
                    values[i] += row[1][i];
                }
            }
            let mut products = [0.0; GATES];
            for i in 0..GATES {
                products[i] = within(gates[i], 0.0, LIMIT) * within(values[i], -LIMIT, LIMIT);
            }
            let inputs = &mut kept.inputs[first_input(sample, unit)..][..OUTPUTS];
            let outputs = folded(products);
            for i in 0..OUTPUTS {
                inputs[i] += outputs[i];
            }
            kept.units.push(Channels([gates, values]));
        }
        let mut sums = [0.0; HEAD];
        for input in 0..HEAD {
            for i in 0..HEAD {
                sums[i] += kept.inputs[input] * self.head[input][i];
            }
        }
        kept.gate_share = (GATE_UNITS as f32 / indexes.len() as f32).min(1.0);
        for i in 0..HEAD {
            sums[i] = self.head[HEAD][i] + sums[i] * if i < OUTPUTS { kept.gate_share } else { 1.0 };
        }
        kept.head = sums;
        total::<OUTPUTS>(from_fn(|i| within(sums[i], 0.0, layers::MAX_HEAD_GATE.into()) * sums[OUTPUTS + i]))
    }

    /// Adds the head's gradient to `batch`, and returns that of its inputs.
    #[inline(always)]
    fn back_through_head(&self, kept: &Activations, error: f32, batch: &mut Matrix) -> [f32; HEAD] {
        let (mut gradient, mut inputs) = ([0.0; HEAD], [0.0; HEAD]);
        for i in 0..OUTPUTS {
            let gate = within(kept.head[i], 0.0, layers::MAX_HEAD_GATE.into());
            gradient[i] = if gate == kept.head[i] { error * kept.head[OUTPUTS + i] } else { 0.0 };
            gradient[OUTPUTS + i] = error * gate;
        }
        for i in 0..HEAD {
            batch[HEAD][i] += gradient[i];
            gradient[i] *= if i < OUTPUTS { kept.gate_share } else { 1.0 };
        }
        for input in 0..HEAD {
            let mut shares = [0.0; HEAD];
            for i in 0..HEAD {
                batch[input][i] += kept.inputs[input] * gradient[i];
                shares[i] = self.head[input][i] * gradient[i];
            }
            inputs[input] = total(shares);
        }
        inputs
    }

    /// Moves the rows of one unit, given the gradient of its `outputs`.
    #[inline(always)]
    fn step_rows(&mut self, Channels([gates, values]): &Channels, block: Block, outputs: &[f32], pace: f32) {
        let outputs: [f32; GATES] =
            bytemuck::cast([<[f32; OUTPUTS]>::try_from(outputs).expect("one each"); GATES / OUTPUTS]);
        let (mut gradient, mut squares) = ([[0.0; GATES]; 2], [0.0; GATES]);
        for i in 0..GATES {
            let (gate, value) = (within(gates[i], 0.0, LIMIT), within(values[i], -LIMIT, LIMIT));
            gradient[0][i] = if gate == gates[i] { outputs[i] * value } else { 0.0 };
            gradient[1][i] = if value == values[i] { outputs[i] * gate } else { 0.0 };
            squares[i] = gradient[0][i] * gradient[0][i] + gradient[1][i] * gradient[1][i];
        }
        let (square, mut steps) = (total(squares) / (2 * GATES) as f32, [0.0; 8]);
        for lane in 0..8 {
            self.squares[block.0[lane] as usize] += square;
            steps[lane] = self.squares[block.0[lane] as usize];
        }
        for step in &mut steps {
            *step = pace * ROW_RATE / step.sqrt();
        }
        for lane in 0..8 {
            let Channels(row) = &mut self.rows[block.0[lane] as usize];
            for i in 0..GATES {
                row[0][i] += steps[lane] * gradient[0][i];
                row[1][i] += steps[lane] * gradient[1][i];
            }
        }
    }

    #[inline(always)]
    fn step_head(&mut self, batch: &Matrix, pace: f32) {
        let [means, squares] = &mut self.moments;
        for input in 0..=HEAD {
            for i in 0..HEAD {
                let (gradient, mean, square) =
                    (batch[input][i], &mut means[input][i], &mut squares[input][i]);
                // The small terms keep numbers normal where a gate has closed for good.
                *mean += 0.2 * (gradient + 1e-12 - *mean);
                *square += 0.005 * (gradient * gradient + 1e-6 - *square);
                self.head[input][i] += pace * HEAD_RATE * *mean / square.sqrt();
            }
        }
    }

    #[inline(always)]
    fn learn_batch(&mut self, cpu: impl Cpu, samples: &[(Sample, &[Block])], pace: f32) {
        let (mut batch, mut kept) = ([[0.0; HEAD]; HEAD + 1], Activations::default());
        for (place, &(sample, indexes)) in samples.iter().enumerate() {
            for block in samples.get(place + 2).map_or(&[][..], |later| later.1).iter().step_by(2) {
                prefetch(cpu, block);
            }
            let error = self.target.error(sample.target, self.forward(sample, indexes, &mut kept));
            let share = (FULL_STEP_UNITS / indexes.len() as f32).min(1.0);
            let inputs = self.back_through_head(&kept, share * error, &mut batch);
            let next = samples.get(place + 1).map_or(&[][..], |next| next.1);
            for (unit, &block) in indexes.iter().enumerate() {
                for &index in next.get(unit).map_or(&[][..], |block| &block.0) {
                    self.rows[index as usize].0.iter().for_each(|half| prefetch(cpu, half));
                    prefetch(cpu, &self.squares[index as usize]);
                }
                let outputs = &inputs[first_input(sample, unit)..][..OUTPUTS];
                self.step_rows(&kept.units[unit], block, outputs, pace);
            }
        }
        self.step_head(&batch, pace);
    }
}

impl Learner for NetworkLearner {
    fn rounded(&self) -> Weights {
        let row = |Channels(halves): &Channels| {
            let mut row = Row::zeroed();
            for (bytes, half) in row.0.iter_mut().zip(halves) {
                let rounded = half.map(|weight| to_byte(within(weight, -LIMIT, LIMIT) * ROW_UNIT));
                (0..GATES).for_each(|i| bytes[place_in_row(i)] = rounded[i]);
            }
            row
        };
        let weight = |input: usize, i: usize| (self.head[input][i] * HEAD_UNIT).round() as i16;
        let pair = |first: usize| from_fn(|i| [weight(first, i), weight(first + 1, i)]);
        let head = Head {
            weights: from_fn(|colour| from_fn(|index| pair(OUTPUTS * colour + 2 * index))),
            biases: self.head[HEAD].map(|bias| (bias * BIAS_UNIT).round() as i32),
        };
        let rows = Cow::Owned(self.rows.iter().map(row).collect());
        Weights::Network(NetworkWeights {
            scope: self.scope,
            margins: self.margins,
            scale: self.target.scale(),
            head: Box::new(head),
            rows,
        })
    }

    fn start_from(&mut self, weights: &Weights) {
        let Weights::Network(NetworkWeights { margins, scale, head, rows, .. }) = weights else { return };
        if *scale == self.target.scale() {
            self.margins = *margins;
        }
        for (own, Row(halves)) in self.rows.iter_mut().zip(rows.iter()) {
            own.0 = halves.map(|bytes| from_fn(|i| f32::from(bytes[place_in_row(i)]) / ROW_UNIT));
        }
        for input in 0..HEAD {
            let pairs = head.weights[input / OUTPUTS][input % OUTPUTS / 2];
            self.head[input] = pairs.map(|pair| f32::from(pair[input % 2]) / HEAD_UNIT);
        }
        self.head[HEAD] = head.biases.map(|bias| bias as f32 / BIAS_UNIT);
    }

    fn learn(&mut self, jobs: &[Samples], pace: f32, rng: &mut Xoshiro256PlusPlus) {
        let mut samples: Vec<_> = jobs.iter().flat_map(Samples::iter).collect();
        samples.shuffle(rng);
        with_cpu!(Tier::detect(), cpu => for batch in samples.chunks(BATCH) {
            cpu.run(#[inline(always)] || self.learn_batch(cpu, batch, pace));
        });
    }

    fn output(&self, sample: Sample, indexes: &[Block]) -> f32 {
        self.forward(sample, indexes, &mut Activations::default())
    }

    fn numbers(&mut self) -> Vec<&mut [f32]> {
        let moments = self.moments.as_flattened_mut().as_flattened_mut();
        vec![
            self.head.as_flattened_mut(),
            moments,
            &mut self.squares,
            bytemuck::cast_slice_mut(&mut self.rows),
        ]
    }
}
