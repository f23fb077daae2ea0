use proptest::prelude::*;

use super::bitboard::with_words;
use super::testing::{config, positions, sizes, tiers};
use super::*;

/// The jumps that walking the board finds, as their ends.
fn naive_jumps(position: &Position) -> Vec<Move> {
    let mut found = Vec::new();
    for from in position.size().squares().filter(|&s| position.stone(s) == Some(position.turn())) {
        for (files, ranks) in [(1, 0), (-1, 0), (0, 1), (0, -1)] {
            let ahead = |n: i8| {
                Square::new(
                    from.file().wrapping_add_signed(n * files),
                    from.rank().wrapping_add_signed(n * ranks),
                )
            };
            let open = |n: &i8| {
                position.stone(ahead(n - 1)) == Some(!position.turn())
                    && position.size().contains(ahead(*n))
                    && position.stone(ahead(*n)).is_none()
            };
            found.extend((2..).step_by(2).take_while(open).map(|n| Move::new(from, ahead(n))));
        }
    }
    found.sort();
    found
}

fn naive_perft(position: &Position, depth: u32) -> u64 {
    let moves = if position.is_removal_turn() { position.legal_moves() } else { naive_jumps(position) };
    match depth {
        1 => moves.len() as u64,
        _ => moves.iter().map(|&m| naive_perft(&position.after(m), depth - 1)).sum(),
    }
}

proptest! {
    #![proptest_config(config(400))]

    #[test]
    fn bitboards_find_the_jumps_of_a_naive_generator(position in positions(sizes())) {
        let jumps: Vec<_> = position.legal_moves().into_iter().filter(|m| !m.is_removal()).collect();
        prop_assert_eq!(jumps, naive_jumps(&position));
    }

    #[test]
    fn every_conceivable_move_is_legal_exactly_if_generated(position in positions(sizes())) {
        let size = position.size();
        let mut accepted = Vec::new();
        for from in size.squares() {
            let in_line = size.squares().filter(|to| to.file() == from.file() || to.rank() == from.rank());
            let paths = in_line.map(|to| Path::new(from, (to != from).then_some(to)));
            // Refusing an empty square or an enemy stone does not depend on the landing.
            let tried = if position.stone(from) == Some(position.turn()) { usize::MAX } else { 1 };
            accepted.extend(paths.take(tried).filter_map(|path| position.check(&path).ok()));
        }
        prop_assert_eq!(position.winner().is_some(), accepted.is_empty());
        prop_assert_eq!(accepted, position.legal_moves());
    }

    #[test]
    fn a_step_changes_the_same_squares_as_its_move(position in positions(sizes())) {
        with_words!(position.size(), N => {
            let (grid, state) = position.unpack::<N>();
            for mv in grid.moves(state) {
                let expected = position.after(grid.to_move(state, mv)).unpack::<N>().1;
                prop_assert_eq!(grid.play(state, mv), expected);
            }
        });
    }

    #[test]
    fn perft_agrees_with_a_naive_count_on_every_tier(position in positions(sizes())) {
        prop_assume!(position.perft(2) < 1500);
        let expected = naive_perft(&position, 3);
        for tier in tiers() {
            prop_assert_eq!(perft::count(tier, &position, 3, &|| false), Some(expected));
        }
    }
}

#[test]
fn perft_matches_the_published_counts() {
    let rows = include_str!("../../tests/data/perft.tsv").lines().skip(1);
    let rows: Vec<Vec<&str>> = rows.map(|row| row.split('\t').collect()).collect();
    assert!(rows.len() > 50);
    for (row, tier) in rows.iter().flat_map(|row| tiers().map(|tier| (row, tier))) {
        let leaves = perft::count(tier, &row[0].parse().unwrap(), row[1].parse().unwrap(), &|| false);
        assert_eq!(leaves, row[2].parse().ok(), "{row:?} on {tier:?}");
    }
}

#[test]
fn perft_gives_up_when_told() {
    let start = Position::start(Size::default(), DarkCorner::BottomLeft, Opening::Standard);
    assert_eq!(start.perft_until(20, &|| true), None);
    assert_eq!(start.perft_until(u32::MAX, &|| false), Some(0));
}

#[test]
fn each_opening_rule_offers_its_stones() {
    let offered = |size: &str, corner, opening, played: &[&str]| {
        let mut game = Game::new(Position::start(size.parse().unwrap(), corner, opening));
        assert!(played.iter().all(|text| game.play(&text.parse().unwrap()).is_ok()));
        game.position().legal_moves().iter().map(Move::to_string).collect::<Vec<_>>().join(" ")
    };
    let (bottom, top) = (DarkCorner::BottomLeft, DarkCorner::TopLeft);
    assert_eq!(offered("6", bottom, Opening::Standard, &[]), "a1 c3 d4 f6");
    assert_eq!(offered("6", top, Opening::Standard, &[]), "a6 c4 d3 f1");
    assert_eq!(offered("6", bottom, Opening::Standard, &["c3"]), "b3 c2 c4 d3");
    assert_eq!(offered("6", bottom, Opening::Centre, &[]), "c3 d4");
    assert_eq!(offered("6", bottom, Opening::Centre, &["c3"]), "c4 d3");
    assert_eq!(offered("5", bottom, Opening::Centre, &["c3"]), "b3 c2 c4 d3");
    assert_eq!(offered("5x3", bottom, Opening::Centre, &[]), "a1 a3 e1 e3");
    assert_eq!(offered("3", top, Opening::Any, &[]), "a1 a3 b2 c1 c3");
    assert_eq!(offered("1", bottom, Opening::Standard, &["a1"]), "");
}

#[test]
fn an_illegal_move_says_why() {
    let rows = include_str!("../../tests/data/illegal.tsv").lines().skip(1);
    for row in rows.map(|row| row.split('\t').collect::<Vec<_>>()) {
        let start = row[0].parse::<Position>().unwrap().with_opening(row[1].parse().unwrap());
        let mut game = Game::new(start);
        assert_eq!(game.play(&row[2].parse().unwrap()).unwrap_err().to_string(), row[3]);
        assert_eq!(game, Game::new(start));
    }
}

#[test]
fn undo_walks_back_to_the_start() {
    let start: Position = "xo.o./..... x".parse().unwrap();
    let mut game = Game::new(start);
    assert_eq!(game.expect_turn(Colour::Light), Err(IllegalMove::NotYourTurn(Colour::Dark)));
    let played = game.play(&"a2-e2".parse().unwrap()).unwrap();
    assert_eq!(played.captures().collect::<Vec<_>>(), [Square::new(1, 1), Square::new(3, 1)]);
    assert_eq!(game.expect_turn(Colour::Dark), Err(IllegalMove::GameOver(Colour::Dark)));
    assert_eq!((game.undo(), game.undo(), game.position()), (Some(played), None, &start));
}

proptest! {
    #![proptest_config(config(100))]

    #[test]
    fn every_image_of_a_position_plays_alike(position in positions(sizes())) {
        let images: Vec<_> = position.images().collect();
        let is_square = position.size().width() == position.size().height();
        prop_assert_eq!((images[0], images.len()), (position, if is_square { 8 } else { 4 }));
        for image in images {
            prop_assert_eq!(image.legal_moves().len(), position.legal_moves().len());
            prop_assert!(image.images().any(|back| back == position));
        }
    }
}
