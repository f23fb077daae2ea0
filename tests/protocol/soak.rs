//! Many games in two long-lived processes, on mixed sizes and thread counts, with stops at random moments.

use std::time::Duration;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::SplitMix64;

use crate::process::Konane;
use crate::seeded::scale;
use crate::{new_game, play, position_command};

const HASH: u64 = 4;

#[test]
fn a_few_games() {
    soak(6 * scale());
}

#[test]
#[ignore = "takes minutes"]
fn ten_thousand_games() {
    soak(10_000);
}

/// The second engine has glibc's threshold from the environment, the safe twin of `src/bin/konane/heap.rs`.
#[test]
fn the_memory_of_large_boards_is_given_back() {
    // As many heaps as a machine with 32 cores has.
    let variables = [("MALLOC_ARENA_MAX", "256"), ("MALLOC_MMAP_THRESHOLD_", "131072")];
    for variables in [&variables[..1], &variables] {
        let mut engine = Konane::start_with(&["--hash", "1", "--threads", "16"], variables);
        engine.ok("settime 30");
        for size in (20..=25).cycle().take(30) {
            engine.ok(&format!("newgame {size}"));
            for _ in 0..size * size / 3 {
                let legal = engine.ok("legal");
                let moves: Vec<_> = legal.split(' ').collect();
                engine.ok(&format!("play {}", moves[moves.len() / 2]));
            }
            engine.ok("solve 30");
            engine.ok("analyze 8");
        }
        engine.ok("newgame 4");
        engine.ok("solve");
        let held = engine.heap_memory();
        assert!(held.is_none_or(|kibibytes| kibibytes < 12 << 10), "{held:?} KiB with {variables:?}");
    }
}

fn soak(games: u32) {
    let flags = ["--hash", &HASH.to_string()];
    let (mut native, mut ugi, mut rng) =
        (Konane::start(&flags), Konane::ugi(&flags), SplitMix64::seed_from_u64(1));
    for number in 0..games {
        // One game in fifty may be on any board. The rest are short.
        let most = if number % 50 == 49 { 25 } else { 9 };
        let size = format!("{}x{}", rng.random_range(1..=most), rng.random_range(1..=most));
        let (threads, style) =
            ([1, 2, 3, 8].choose(&mut rng).unwrap(), ["strong", "classic"].choose(&mut rng).unwrap());
        for (name, value) in
            [("Threads", threads.to_string()), ("Style", style.to_string()), ("Seed", number.to_string())]
        {
            native.ok(&format!("setoption {name} {value}"));
            ugi.send(format!("setoption name {name} value {value}"));
        }
        native.ok(&format!("newgame {size}"));
        ugi.send("uginewgame");
        let mut game = new_game(&size);
        while game.position().winner().is_none() {
            let pause = Duration::from_micros(rng.random_range(0..400));
            if rng.random() {
                let go = ["infinite", "depth 3", "nodes 300", "movetime 1", "p1time 40 p2time 40"]
                    .choose(&mut rng)
                    .unwrap();
                ugi.send(format!("{}\ngo {go}", position_command(&game)));
                if *go == "infinite" || rng.random() {
                    std::thread::sleep(pause);
                    ugi.send("stop");
                }
                let best = ugi.best_move();
                play(&mut game, &best);
                native.ok(&format!("play {best}"));
            } else {
                let solves = rng.random_ratio(1, 8);
                native.send(if solves { "solve\ngenmove" } else { "genmove" });
                std::thread::sleep(pause);
                native.send("# interrupt");
                assert!(!solves || native.reply().starts_with("= "));
                play(&mut game, &native.reply()[2..]);
            }
        }
        assert_eq!(native.ok("getboard"), game.position().to_string());
    }
    for engine in [native, ugi] {
        let peak = engine.peak_memory();
        println!("peak memory: {peak:?} KiB");
        assert!(peak.is_none_or(|kibibytes| kibibytes <= (HASH + 64) << 10), "{peak:?} KiB");
        assert!(engine.finish().is_empty());
    }
}
