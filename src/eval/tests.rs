use std::sync::Arc;

use proptest::prelude::*;

use super::network::layout::Tables;
use super::pattern::layout::{STAGES, weight_count};
use super::scope::{Goal, Scope};
use super::testing::random_network;
use super::weights::{BUILT_IN, Weights};
use super::{EvalStack, Evaluator, Model};
use crate::platform::Asset;
use crate::rules::bitboard::{MAX_WORDS, with_words};
use crate::rules::cpu::{Portable, with_cpu};
use crate::rules::symmetry::Symmetry;
use crate::rules::testing::{config, positions, sizes, tiers};
use crate::rules::{Position, Size, Square};

fn model(size: Size, goal: Goal) -> Model {
    Model::new(Weights::choose(None, size, goal), size)
}

/// The output for a position, worked out from nothing on the portable path.
fn score(model: &Model, position: &Position) -> i32 {
    let ((grid, state), mut stack) = (position.unpack::<MAX_WORDS>(), EvalStack::default());
    let evaluator = Evaluator::new(Portable, grid, &model.weights, &model.layout);
    let frame = evaluator.enter(&mut stack, 0, state);
    evaluator.score(&stack, frame)
}

fn image(position: &Position, symmetry: Symmetry, swap_colours: bool) -> Position {
    let (size, swap) =
        (position.size(), |colour: crate::rules::Colour| if swap_colours { !colour } else { colour });
    let sides = [size.width(), size.height()];
    let moved = |square: Square| {
        let ([file, rank], _) = symmetry.apply([square.file(), square.rank()], sides);
        Some((Square::new(file, rank), swap(position.stone(square)?)))
    };
    let (stones, (_, [width, height])) =
        (size.squares().filter_map(moved).collect::<Vec<_>>(), symmetry.apply([0, 0], sides));
    Position::new(Size::new(width.into(), height.into()).unwrap(), &stones, swap(position.turn())).unwrap()
}

proptest! {
    #![proptest_config(config(60))]

    #[test]
    fn updates_on_every_tier_give_what_a_fresh_start_does(position in positions(sizes()), kind in 0..4) {
        let model = match kind {
            0 => model(position.size(), Goal::Play),
            1 => model(position.size(), Goal::Proof),
            _ => Model::new(random_network(), position.size()),
        };
        for tier in tiers() {
            with_words!(position.size(), N => with_cpu!(tier, cpu => {
                let ((grid, state), mut stack) = (position.unpack::<N>(), EvalStack::default());
                let mut children = grid.children(cpu, state);
                let evaluator = Evaluator::new(cpu, grid, &model.weights, &model.layout);
                let frame = evaluator.enter(&mut stack, 0, state);
                evaluator.rate_all(&mut stack, frame, &mut children);
                prop_assert_eq!(children.len(), position.legal_moves().len());
                if !evaluator.grid.in_opening(state.stones) {
                    let last = children.iter().find(|child| child.replies == 0).map(|child| child.mv);
                    prop_assert_eq!(evaluator.grid.final_jump(state, &children), last);
                }
                for child in children {
                    let after = position.after(evaluator.grid.to_move(state, child.mv));
                    prop_assert_eq!(usize::from(child.replies), after.legal_moves().len());
                    prop_assert_eq!(i32::from(child.score), score(&model, &after), "{}", after);
                    let below = evaluator.descend(&mut stack, frame, child.mv);
                    let updated = evaluator.score(&stack, below);
                    prop_assert_eq!(updated, i32::from(child.score));

                    // The solver's way down gives the same ratings as the search's.
                    let [mut usual, mut lazy] = [(); 2].map(|()| evaluator.grid.children(cpu, below.state));
                    if !evaluator.grid.in_opening(below.state.stones) && N == 1 {
                        evaluator.rate_all(&mut stack, below, &mut usual);
                        let mut other = EvalStack::default();
                        evaluator.enter(&mut other, 0, state);
                        let below = evaluator.descend_to_rate(&mut other, frame, child.mv);
                        evaluator.rate_all(&mut other, below, &mut lazy);
                    }
                    prop_assert_eq!(usual, lazy);
                }
            }));
        }
    }

    #[test]
    fn pattern_tables_give_one_value_to_mirror_images_and_swapped_colours(position in positions(sizes())) {
        prop_assume!(position.stone_count() > 0);
        let has_patterns = |&goal: &Goal| matches!(*model(position.size(), goal).weights, Weights::Patterns(_));
        for goal in [Goal::Play, Goal::Proof].into_iter().filter(has_patterns) {
            let expected = score(&model(position.size(), goal), &position);
            for (symmetry, swap) in Symmetry::all().zip([true, false, false].into_iter().cycle()) {
                let image = image(&position, symmetry, swap);
                prop_assert_eq!(score(&model(image.size(), goal), &image), expected, "{}", image);
            }
        }
    }

    #[test]
    fn a_network_gives_one_value_to_swapped_colours_and_turned_boards(position in positions(sizes())) {
        prop_assume!(position.stone_count() > 0);
        let value = |position: &Position| score(&Model::new(random_network(), position.size()), position);
        let keeps_corner = |symmetry: &Symmetry| !symmetry.mirrors(0) && !symmetry.mirrors(1);
        for symmetry in Symmetry::all().filter(keeps_corner) {
            prop_assert_eq!(value(&image(&position, symmetry, true)), value(&position));
        }
    }

    #[test]
    fn a_changed_or_shortened_file_is_refused(place: proptest::sample::Index, flip in 1..=255u8, cut: bool) {
        let mut bytes = BUILT_IN.iter().map(Asset::bytes).min_by_key(|file| file.len()).unwrap().to_vec();
        // Half the damage is to the header.
        let at = place.index(if flip % 2 == 0 { 40 } else { bytes.len() });
        if cut { bytes.truncate(at) } else { bytes[at] ^= flip }
        prop_assert!(load(&bytes).is_err());
    }

    #[test]
    fn a_wrong_header_under_a_right_checksum_is_refused_or_usable(
        at in 16..60usize,
        byte in prop_oneof![0..27u8, any::<u8>()],
    ) {
        let mut bytes = BUILT_IN.iter().map(Asset::bytes).min_by_key(|file| file.len()).unwrap().to_vec();
        bytes[at] = byte;
        let checksum = crc32fast::hash(&bytes[16..]);
        bytes[12..16].copy_from_slice(&checksum.to_le_bytes());
        if let Ok(weights) = load(&bytes).map(Arc::new) {
            for size in weights.scope().sizes() {
                let full = Position::start(size, Default::default(), Default::default());
                prop_assert!(score(&Model::new(weights.clone(), size), &full).abs() <= 20_000);
            }
        }
    }
}

fn load(bytes: &[u8]) -> std::io::Result<Weights> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(file.path(), bytes).unwrap();
    Weights::load(file.path())
}

#[test]
fn the_built_in_weights_are_whole_and_serve_every_board() {
    let loaded: Vec<_> = BUILT_IN.iter().map(Asset::bytes).map(|file| load(file).unwrap()).collect();
    for size in (1..=25).flat_map(|width| (1..=25).map(move |height| Size::new(width, height).unwrap())) {
        for goal in [Goal::Play, Goal::Proof] {
            assert!(
                loaded.iter().any(|weights| weights.scope().goal == goal && weights.scope().serves(size)),
                "{size}"
            );
        }
    }
}

#[cfg(feature = "train")]
#[test]
fn a_file_is_saved_as_it_was_read_and_a_newer_one_is_refused() {
    let (folder, mut bytes) = (tempfile::tempdir().unwrap(), BUILT_IN[0].bytes().to_vec());
    std::fs::write(folder.path().join("copy"), load(&bytes).unwrap().to_bytes().unwrap()).unwrap();
    assert!(std::fs::read(folder.path().join("copy")).unwrap() == bytes);
    bytes[8] = 3;
    assert_eq!(load(&bytes).unwrap_err().to_string(), "it has format version 3, which needs a newer konane");
}

#[cfg(feature = "train")]
#[test]
fn a_network_is_read_as_it_was_saved_unless_its_header_makes_no_sense() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, random_network().to_bytes().unwrap()).unwrap();
    let bytes = std::fs::read(file.path()).unwrap();
    assert_eq!((bytes[8], &load(&bytes).unwrap()), (2, &*random_network()));
    // A board that needs other rows, a margin below zero, padding that is not zero, and an unknown scale.
    for (at, changed) in [(19, &[8, 8][..]), (22, &[255]), (62, &[1]), (63, &[2])] {
        let mut bytes = bytes.clone();
        bytes[at..][..changed.len()].copy_from_slice(changed);
        let checksum = crc32fast::hash(&bytes[16..]);
        bytes[12..16].copy_from_slice(&checksum.to_le_bytes());
        assert_eq!(load(&bytes).unwrap_err().to_string(), "it is damaged: its header makes no sense");
    }
}

/// A file around a body, as any release would write it.
fn file(version: u8, body: &[u8]) -> Vec<u8> {
    [b"KONANEWT", &[version, 0, 0, 0][..], &crc32fast::hash(body).to_le_bytes(), body].concat()
}

#[test]
fn networks_of_format_2_keep_their_scores() {
    let score_on = |side: u8, fen: &str| {
        let position: Position = fen.parse().unwrap();
        let rows = Tables::of(Scope { goal: Goal::Play, boards: [position.size(); 2] }).rows();
        let noise =
            |count: usize| (0..count as u32).map(|i| (crc32fast::hash(&i.to_le_bytes()) % 61) as i8 - 30);
        let mut body = [&[0, side, side, side, side][..], &[0; 43]].concat();
        body.extend(noise(256).flat_map(|weight| (8 * i16::from(weight)).to_le_bytes()));
        body.extend(noise(16).flat_map(|bias| ((i32::from(bias) + 30) << 12).to_le_bytes()));
        body.extend(noise(32 * rows).map(i8::cast_unsigned));
        (rows, score(&Model::new(Arc::new(load(&file(2, &body)).unwrap()), position.size()), &position))
    };
    let small = score_on(8, "oxoxox../xoxox.xo/oxoxox.x/xox..o../o..x..../xoxoxoxo/oxox..o./xoxoxoxo x");
    let large = score_on(
        9,
        "xoxoxox../oxoxox.xo/xoxoxox.x/oxox..o../xo..x..../oxoxoxoxo/xoxox..o./oxoxoxoxo/x..oxoxox o",
    );
    assert_eq!([small, large], [(75_016, 460), (61_440, 3413)]);
}

#[test]
fn pattern_tables_with_no_shapes_are_refused() {
    let body = [&[0, 6, 6, 6, 6, 0, 0, 0][..], &[0; 2 * STAGES], &vec![0; weight_count(&[])]].concat();
    assert_eq!(load(&file(1, &body)).unwrap_err().to_string(), "it is damaged: its header makes no sense");
}

#[test]
fn a_huge_file_or_a_folder_is_refused_unread() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(file.path(), &BUILT_IN[0].bytes()[..100]).unwrap();
    file.as_file().set_len(2 << 30).unwrap();
    assert_eq!(Weights::load(file.path()).unwrap_err().kind(), std::io::ErrorKind::FileTooLarge);
    let error = Weights::load(file.path().parent().unwrap()).unwrap_err();
    assert_eq!(error.to_string(), "it is not a regular file");
}

#[test]
fn a_users_weights_serve_their_own_boards_only() {
    let own = Arc::new(load(BUILT_IN[0].bytes()).unwrap());
    let chosen =
        |size: &str, goal| Arc::ptr_eq(&Weights::choose(Some(&own), size.parse().unwrap(), goal), &own);
    assert_eq!(
        [chosen("8", Goal::Play), chosen("8", Goal::Proof), chosen("9", Goal::Play)],
        [true, false, false]
    );
}
