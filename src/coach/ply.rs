//! One move of a game and its best rival. They are searched ever deeper, for as long as a fault is in doubt.

use super::analyst::{Analyst, Result, part_of};
use super::assessment::MainLine;
use super::mirror::are_alike;
use crate::engine::Limits;
use crate::rules::{Move, Position};

/// The loss of estimated chances from which a better move is named. Less is within the noise of a search.
pub const NOTABLE_LOSS: f64 = 0.1;

/// One of the searches that a move may get.
struct Look {
    /// It takes this part of a whole search.
    part: u32,
    /// How far the next look may move a rival's log-odds, times the stones, as scores swing more on an emptier board.
    swing: f64,
    /// The loss of chances that needs no next look. A false fault would mislead at every earlier move too.
    clear_loss: f64,
}

const LOOKS: [Look; 3] = [
    Look { part: 16, swing: 25.0, clear_loss: f64::INFINITY },
    Look { part: 4, swing: 5.0, clear_loss: 0.3 },
    Look { part: 1, swing: 0.0, clear_loss: 0.0 },
];

/// What a search on empty tables can answer, at one of the `LOOKS`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Question {
    /// Which is the best other move?
    BestRival { look: usize },
    /// What are the mover's chances after this move, and after the one that was played?
    Weigh { look: usize, rival: Move },
}

pub enum Answer {
    BestRival(Option<MainLine>),
    Weighed([f64; 2]),
}

/// What the searches make of a move.
#[derive(Clone)]
pub struct Finding {
    /// The best play from the position before it.
    pub line: MainLine,
    /// A notably better move, and the mover's chances after that and after this one.
    pub fault: Option<(Move, [f64; 2])>,
}

#[derive(Clone)]
pub struct Ply {
    pub position: Position,
    pub played: Move,
    /// What a proof may cost here.
    pub effort: Limits,
    /// The position's result, if that is proven. The proof may be by the played move.
    pub proof: Option<MainLine>,
}

impl Ply {
    pub fn answer(&self, question: Question, analyst: &mut Analyst, search: &Limits) -> Result<Answer> {
        let Ply { position, played, .. } = self;
        Ok(match question {
            // The played move is known from the rest of the game, which is more than a search would see of it.
            Question::BestRival { look } => {
                let mut rivals = position.legal_moves();
                rivals.retain(|&mv| !are_alike(position, mv, *played));
                Answer::BestRival(analyst.search(position, rivals, &part_of(search, LOOKS[look].part))?)
            }
            Question::Weigh { look, rival } => Answer::Weighed(analyst.weigh(
                position,
                [rival, *played],
                &part_of(search, 2 * LOOKS[look].part),
            )?),
        })
    }

    /// Judges the move by `after`, the play that follows it. With a question, that is only a guess until it is answered.
    pub fn finding(&self, after: &MainLine, answers: &[(Question, Answer)]) -> (Finding, Option<Question>) {
        let answer =
            |question| answers.iter().find(|(asked, _)| *asked == question).map(|(_, answer)| answer);
        let (side, own) = (self.position.turn(), after.assessment);
        let played = MainLine { assessment: own, moves: [&[self.played], &after.moves[..]].concat() };
        let mut found = Finding { line: self.proof.clone().unwrap_or(played.clone()), fault: None };
        for look in 0..if own.winner() == Some(side) { 0 } else { LOOKS.len() } {
            // 1. Find the best rival.
            let best = match (&self.proof, answer(Question::BestRival { look })) {
                (Some(best), _) | (_, Some(Answer::BestRival(Some(best)))) => best,
                (_, Some(_)) => break,
                (_, None) => return (found, Some(Question::BestRival { look })),
            };
            let chances = [best.assessment, own].map(|assessment| assessment.chance(side));
            let is_proven = best.assessment.winner().is_some();
            let line = if chances[0] > chances[1] || self.proof.is_some() { best } else { &played };
            found = Finding { line: line.clone(), fault: None };

            // 2. If it seems no better, a deeper look may still change that.
            let is_suspect =
                |mv: &&Move| is_notable(chances) && !are_alike(&self.position, **mv, self.played);
            let Some(&rival) = best.moves.first().filter(is_suspect) else {
                if is_proven || !self.may_turn_notable(chances, look) {
                    break;
                }
                continue;
            };

            // 3. A move that seems to lose is worse than a proven win, even if no search can see that win.
            if is_proven && chances[1] < 0.5 {
                found.fault = Some((rival, chances));
                break;
            }

            // 4. A fault that is not yet clear gets a deeper look.
            let is_clear = |[better, own]: [f64; 2]| better - own >= LOOKS[look].clear_loss;
            if !is_clear(chances) {
                continue;
            }

            // 5. An estimate compares neither with a proof nor with the estimate of another search.
            let question = Question::Weigh { look, rival };
            let Some(&Answer::Weighed(weighed)) = answer(question) else { return (found, Some(question)) };
            if is_notable(weighed) {
                found.fault = Some((rival, weighed));
            } else if !is_proven && own.winner().is_none() {
                // The rival's lead is not borne out. A loss that is proven for one move is none for the position.
                found.line = played.clone();
            }
            if is_clear(weighed) {
                break;
            }
        }
        (found, None)
    }

    /// Whether the next look might find a rival notably better.
    fn may_turn_notable(&self, [best, own]: [f64; 2], look: usize) -> bool {
        let log_odds = |chance: f64| (chance / (1.0 - chance)).ln();
        let swing = LOOKS[look].swing / self.position.stone_count() as f64;
        log_odds(best) + swing >= log_odds((own + NOTABLE_LOSS).min(1.0))
    }
}

fn is_notable([better, own]: [f64; 2]) -> bool {
    better - own >= NOTABLE_LOSS
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::coach::Assessment;
    use crate::rules::Colour;

    #[test]
    fn a_move_that_is_proven_to_lose_proves_nothing_of_its_rivals() {
        let position: Position = "xo.o. x".parse().unwrap();
        let [played, rival] = position.legal_moves()[..] else { panic!("there are two moves") };
        let (ply, mut answers) =
            (Ply { position, played, effort: Limits::default(), proof: None }, Vec::new());
        let after = MainLine::won_by(Colour::Light, None);
        while let (_, Some(question)) = ply.finding(&after, &answers) {
            let best = MainLine { assessment: Assessment::Estimated(0.4), moves: vec![rival] };
            answers.push(match question {
                Question::BestRival { .. } => (question, Answer::BestRival(Some(best))),
                Question::Weigh { .. } => (question, Answer::Weighed([0.3, 0.3])),
            });
        }
        assert_eq!(ply.finding(&after, &answers).0.line.assessment.chance(Colour::Dark), 0.4);
    }
}
