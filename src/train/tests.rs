use std::path::Path;

use super::*;

fn training(goal: Goal, positions: u64) -> Training {
    Training {
        goal,
        windows: vec!["3x4".parse().unwrap(), "2x6".parse().unwrap()],
        ..Training::new("6".parse().unwrap(), positions)
    }
}

/// Trains on `threads` threads, and stops after `rounds` rounds. Returns the held-out losses too.
fn run(
    training: &Training,
    checkpoint: &Path,
    threads: usize,
    mut rounds: u64,
) -> (Option<Weights>, Vec<f64>) {
    let (stop, mut losses) = (Stop::new(), Vec::new());
    let mut progress = |progress: TrainingProgress| {
        losses.extend(progress.held_out_loss);
        rounds -= 1;
        if rounds == 0 {
            stop.raise();
        }
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    let weights = pool.install(|| training.run(checkpoint, &stop, &mut progress)).unwrap();
    (weights, losses)
}

#[test]
fn threads_and_interruptions_do_not_change_the_weights() {
    let (folder, training) = (tempfile::tempdir().unwrap(), training(Goal::Play, 700_000));
    let [whole, broken, other] = ["whole", "broken", "other"].map(|name| folder.path().join(name));
    let (expected, losses) = run(&training, &whole, 1, u64::MAX);
    assert!(expected.is_some() && losses.last().unwrap() < &0.62, "{losses:?}");
    assert_eq!(run(&training, &broken, 3, 1).0, None);
    assert_eq!(run(&training, &broken, 2, u64::MAX).0, expected);
    assert_ne!(run(&Training { seed: 1, ..training }, &other, 2, u64::MAX).0, expected);
}

#[test]
fn a_checkpoint_of_other_settings_is_refused_and_kept() {
    let folder = tempfile::tempdir().unwrap();
    let checkpoint = folder.path().join("checkpoint");
    run(&training(Goal::Proof, 1), &checkpoint, 2, u64::MAX).0.unwrap();
    let before = std::fs::read(&checkpoint).unwrap();
    let error = training(Goal::Play, 1).run(&checkpoint, &Stop::new(), &mut |_| {}).unwrap_err();
    assert!(
        matches!(&error, TrainingError::Checkpoint(FileError::Mismatch(other)) if other.contains("other settings: proof")),
        "{error}"
    );
    assert!(std::fs::read(&checkpoint).unwrap() == before);
}

#[test]
fn settings_that_cannot_be_trained_say_why() {
    let (folder, size) = (tempfile::tempdir().unwrap(), |text: &str| text.parse::<Size>().unwrap());
    for (training, cause) in [
        (Training::new(size("2"), 10), "no jumps"),
        (Training { boards: [size("8"), size("7")], ..Training::new(size("8"), 10) }, "must fit inside"),
        (Training { windows: vec![size("5")], ..Training::new(size("8"), 10) }, "at most 18 squares"),
    ] {
        let error = training.run(&folder.path().join("checkpoint"), &Stop::new(), &mut |_| {}).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}
