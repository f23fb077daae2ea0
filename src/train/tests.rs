use std::path::Path;

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::learner::network::NetworkLearner;
use super::learner::{Learner, Sample};
use super::target::Target;
use super::*;
use crate::eval::testing::random_network;
use crate::eval::{EvalStack, Evaluator, Layout};
use crate::parallel::Stop;
use crate::rules::cpu::Portable;
use crate::rules::grid::{Grid, State};
use crate::rules::testing::play_randomly;
use crate::rules::{Opening, Position, Size};

fn training(proof: bool, positions: u64) -> Training {
    Training {
        proof,
        design: Design::Patterns(vec!["3x4".parse().unwrap(), "2x6".parse().unwrap()]),
        ..Training::new("6".parse().unwrap(), positions)
    }
}

/// Trains on `threads` threads, and stops after `rounds` rounds. Returns any file that it wrote, and the held-out losses.
fn run(training: &Training, file: &Path, threads: usize, mut rounds: u64) -> (Option<Vec<u8>>, Vec<f64>) {
    let (stop, mut losses) = (Stop::new(), Vec::new());
    let progress = |progress: TrainingProgress| {
        losses.extend(progress.held_out_loss);
        rounds -= 1;
        if rounds == 0 {
            stop.raise();
        }
    };
    let is_finished = Training { threads, ..training.clone() }.run(file, &stop, progress).unwrap();
    assert_eq!(is_finished, file.exists());
    (std::fs::read(file).ok(), losses)
}

/// The message of the run's error, with its causes.
fn refusal(training: &Training, file: &Path) -> String {
    format!("{:#}", anyhow::Error::from(training.run(file, &Stop::new(), |_| {}).unwrap_err()))
}

#[test]
fn threads_and_interruptions_do_not_change_the_weights() {
    let (folder, training) = (tempfile::tempdir().unwrap(), training(false, 700_000));
    let [whole, broken, other] = ["whole", "broken", "other"].map(|name| folder.path().join(name));
    let (expected, losses) = run(&training, &whole, 1, u64::MAX);
    assert!(expected.is_some() && losses.last().unwrap() < &0.62, "{losses:?}");
    assert_eq!(run(&training, &broken, 3, 1).0, None);
    assert_eq!(run(&training, &broken, 2, u64::MAX).0, expected);
    assert_ne!(run(&Training { seed: 1, ..training }, &other, 2, u64::MAX).0, expected);
}

#[test]
fn a_second_generation_of_a_network_learns_from_searches_and_proofs_and_is_resumable() {
    let folder = tempfile::tempdir().unwrap();
    let [first, whole, broken] = ["first", "whole", "broken"].map(|name| folder.path().join(name));
    let network = Training { design: Design::Network, ..training(false, 600_000) };
    let (_, losses) = run(&network, &first, 2, u64::MAX);
    assert!(losses.last().unwrap() < &0.62, "{losses:?}");

    let teaching = Teaching { depth: 2, proof_nodes: 3, spare_moves: 0 };
    let second = Training { teaching, start: Some(first), positions: 200_000, ..network };
    let (expected, later_losses) = run(&second, &whole, 2, u64::MAX);
    assert!(later_losses.last() < losses.last(), "{losses:?} {later_losses:?}");
    assert_eq!(run(&second, &broken, 3, 1).0, None);
    assert_eq!(run(&second, &broken, 2, u64::MAX).0, expected);
}

#[test]
fn the_engine_gives_a_network_the_output_that_its_learner_does() {
    let (size, mut rng) = ("10x13".parse().unwrap(), Xoshiro256PlusPlus::seed_from_u64(1));
    let (weights, mut stack) = (random_network(), EvalStack::default());
    let mut learner = NetworkLearner::new(weights.scope(), Target::Winner, &mut rng);
    learner.start_from(&weights);
    assert_eq!(learner.rounded(), *weights);
    let (layout, start) =
        (&Layout::new(&weights, size), Position::start(size, Default::default(), Default::default()));
    let evaluator = Evaluator::new(Portable, Grid::<6>::new(size, 0, Opening::Any), &weights, layout);
    let outputs = (10..60).map(|plies| {
        let state @ State { side, stones } = play_randomly(start, plies, &mut rng).unpack().1;
        let frame = evaluator.enter(&mut stack, 0, state);
        let sample = Sample { layout, side, stones: stones.count(), moves: [0; 2], target: 0.0 };
        let indexes = stack.indexes.at(0, layout.indexes().blocks());
        (100.0 * learner.output(sample, indexes), evaluator.score(&stack, frame) as f32)
    });
    let (mut differences, mut sizes) = (0.0, 0.0);
    for (learned, rounded) in outputs {
        (differences, sizes) = (differences + (learned - rounded).abs(), sizes + learned.abs());
    }
    // They differ by rounding, and where a sum saturates on its way.
    assert!(differences < sizes / 5.0, "{differences} of {sizes}");
}

#[test]
fn a_checkpoint_of_other_settings_is_refused_and_kept() {
    let folder = tempfile::tempdir().unwrap();
    let (file, checkpoint) = (folder.path().join("weights"), folder.path().join("weights.checkpoint"));
    run(&training(true, 1), &file, 2, u64::MAX).0.unwrap();
    std::fs::remove_file(&file).unwrap();
    let before = std::fs::read(&checkpoint).unwrap();
    let error = refusal(&training(false, 1), &file);
    assert!(error.contains("weights.checkpoint: it was made for other settings: proof"), "{error}");
    assert!(std::fs::read(&checkpoint).unwrap() == before);
}

#[test]
fn settings_that_cannot_be_trained_say_why() {
    let (folder, size) = (tempfile::tempdir().unwrap(), |text: &str| text.parse::<Size>().unwrap());
    let usual = || Training::new(size("8"), 10);
    let network = folder.path().join("network");
    std::fs::write(&network, random_network().to_bytes().unwrap()).unwrap();
    for (training, cause) in [
        (Training::new(size("2"), 10), "no jumps"),
        (Training { boards: [size("8"), size("7")], ..usual() }, "must fit inside"),
        (Training { design: Design::Patterns(vec![size("5")]), ..usual() }, "at most 18 squares"),
        (Training { start: Some(network), ..usual() }, "the same goal and model"),
    ] {
        let error = refusal(&training, &folder.path().join("weights"));
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_file_that_is_copied_over_the_weights_during_tuning_stays_and_the_margins_are_kept_beside_it() {
    let folder = tempfile::tempdir().unwrap();
    let (file, time) = (folder.path().join("w"), std::time::Duration::from_millis(1));
    std::fs::write(&file, random_network().to_bytes().unwrap()).unwrap();
    let tuning = Tuning { size: "10x13".parse().unwrap(), pairs: 1, time, seed: 0, threads: 1 };
    let error = tuning.run(&file, &Stop::new(), || std::fs::write(&file, "another").unwrap()).unwrap_err();
    assert!(format!("{:#}", anyhow::Error::from(error)).contains("w.kept-1"));
    assert_eq!(std::fs::read(&file).unwrap(), b"another");
    crate::eval::weights::Weights::load(&folder.path().join("w.kept-1")).unwrap();
}
