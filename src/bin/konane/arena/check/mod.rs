//! Trying one engine on all that a match will ask of it.

mod exercises;

use std::time::Duration;

use self::exercises::{Exercise, Sequel};
use super::client::Client;
use super::dialect::Profile;
use super::fault::{Fault, Forfeit, Offence};
use super::log::{Channel, Log};
use super::player::Player;
use super::{Entrant, Limit, Protocol, Timeouts};
use konane::engine::Stop;
use konane::rules::{Game, Position};

pub enum Outcome {
    /// With what was seen.
    Passed(String),
    /// No failure, but worth a look. The text follows the engine's name.
    Warning(String),
    /// With the reason.
    Skipped(String),
    Failed(Box<Failure>),
}

#[derive(Default)]
pub struct Failure {
    /// The exercise, and what the engine did, to follow its name.
    pub title: &'static str,
    pub reason: String,
    /// The last lines that were sent and that came back.
    pub exchange: Vec<(Channel, String)>,
    pub expected: Option<String>,
    /// It was still running, and wrote to a pipe.
    pub may_be_unflushed: bool,
    /// As the engine was given it.
    pub game: Option<Game>,
}

pub struct Check<'a> {
    /// A full board.
    pub start: Position,
    pub timeouts: Timeouts,
    /// The user chose the limit, so an engine that cannot be told it must keep it all the same.
    pub is_limit_given: bool,
    pub stop: &'a Stop,
}

/// An engine under test. It keeps its process from one exercise to the next, as in a match.
struct Session<'a> {
    check: &'a Check<'a>,
    player: &'a Player,
    client: Option<Client<'a>>,
    moves: u64,
    overruns: u64,
    /// Its slowest move, ready to be shown if the limit is not kept.
    slowest: Option<(Duration, Failure)>,
    has_lost_on_time: bool,
}

impl Check<'_> {
    /// Gives `report` the name and the outcome of each step as it ends. Once `stop` is raised, no step means anything.
    pub fn run(&self, entrant: &Entrant, mut report: impl FnMut(&'static str, Outcome)) {
        let mut report = |name, outcome| {
            if !self.stop.is_raised() {
                report(name, outcome);
            }
        };
        let player = Player::new(entrant.clone(), &[], Log::in_memory());
        let mut session = Session::new(self, &player);
        let profile = match session.handshake() {
            Ok(profile) => profile,
            Err(failure) => return report("handshake", Outcome::Failed(failure)),
        };
        let seen = format!("protocol={} on {}", entrant.protocol, self.start.size());
        report("handshake", Outcome::Passed(seen));
        let remarks = profile.remarks.iter().map(|remark| format!("says: {remark}"));
        for warning in remarks.chain(profile.warnings.iter().cloned()) {
            report("handshake", Outcome::Warning(warning));
        }
        let removals = exercises::removals(self.start, entrant.protocol != Protocol::Course);
        report("removals", session.all(&removals));
        report("as dark", session.all(&exercises::game_as_dark(self.start)));
        report("as light", session.all(&exercises::game_as_light(self.start)));
        report("chains", session.all(&exercises::chains(self.start)));
        report("game end", session.game_end());
        report("time limit", session.time_limit(&profile));
        drop(session);
        if entrant.protocol == Protocol::Native && entrant.limit.depth.is_none() {
            let limit = Limit { depth: 2.try_into().ok(), ..entrant.limit };
            let player = Player::new(Entrant { limit, ..entrant.clone() }, &[], Log::in_memory());
            let first_move = exercises::first_move(self.start, "a move at depth 2");
            report("setdepth", Session::new(self, &player).all(&[first_move]));
        }
    }
}

impl<'a> Session<'a> {
    fn new(check: &'a Check<'a>, player: &'a Player) -> Session<'a> {
        Session { check, player, client: None, moves: 0, overruns: 0, slowest: None, has_lost_on_time: false }
    }

    fn handshake(&mut self) -> Result<Profile, Box<Failure>> {
        let opening = Game::new(self.check.start);
        let tried = self.client().and_then(|client| client.try_opening(&opening).map(|()| client.profile()));
        tried.map_err(|fault| Box::new(Failure { game: None, ..*self.failure("the start", fault) }))
    }

    /// Stops at the first failure.
    fn all(&mut self, exercises: &[Exercise]) -> Outcome {
        let before = self.moves;
        for exercise in exercises {
            if let Err(fault) = self.exercise(exercise) {
                return Outcome::Failed(self.failure(exercise.title, fault));
            }
        }
        match self.moves - before {
            0 => Outcome::Skipped("the board is too small".into()),
            1 => Outcome::Passed("1 legal move".into()),
            moves => Outcome::Passed(format!("{moves} legal moves")),
        }
    }

    /// The engine wins a game, loses one, and starts another.
    fn game_end(&mut self) -> Outcome {
        let Some(last) = exercises::last_move(self.check.start) else { return self.all(&[]) };
        let winning = exercises::greedy_move(last.opening.position()).expect("the game is not over");
        let (lost, title) = (exercises::after(last.opening.clone(), winning), "a game that it has lost");
        if let Err(fault) = self.begin(&last.opening, title).and_then(|client| client.show_end(&lost)) {
            return Outcome::Failed(self.failure(title, fault));
        }
        self.all(&[last, exercises::first_move(self.check.start, "a new game after the end of one")])
    }

    /// A few overruns may be the machine's doing, and cost no game.
    fn time_limit(&mut self, profile: &Profile) -> Outcome {
        let (limit, Some((longest, slowest))) = (self.player.entrant.limit, self.slowest.take()) else {
            return Outcome::Skipped("it made no move".into());
        };
        let longest = format!("{:.1} ms", longest.as_secs_f64() * 1e3);
        let reason =
            format!("overran {limit} in {} of {} moves, and took up to {longest}", self.overruns, self.moves);
        let is_binding = self.check.is_limit_given || !profile.lacks_time;
        if self.has_lost_on_time {
            Outcome::Skipped("a move above did not come in time".into())
        } else if is_binding && 4 * self.overruns > self.moves {
            let expected = Some(format!("a move within {limit}"));
            Outcome::Failed(Box::new(Failure { reason, expected, ..slowest }))
        } else if self.overruns > 0 {
            Outcome::Warning(
                reason + if is_binding { "" } else { " (give --movetime to hold it to a limit)" },
            )
        } else {
            let kept = if limit.is_timed() { format!("no overrun of {limit}") } else { "none is set".into() };
            Outcome::Passed(format!("{kept}, and its longest move took {longest}"))
        }
    }

    fn exercise(&mut self, exercise: &Exercise) -> Result<(), Fault> {
        let (mut game, mut sequel, mut times) = (exercise.opening.clone(), exercise.sequel, Vec::new());
        let (limit, title) = (self.player.entrant.limit, exercise.title);
        self.begin(&game, title)?;
        while game.position().winner().is_none() {
            let time = self.client()?.play(&mut game, [limit.clock_after(&times), None])?;
            times.push(time);
            self.moves += 1;
            if self.slowest.as_ref().is_none_or(|&(longest, _)| time > longest) {
                let exchange = self.player.log.lines();
                self.slowest = Some((time, Failure { title, exchange, ..Failure::default() }));
            }
            let reply = match sequel {
                Sequel::Nothing => None,
                Sequel::Reply(reply) => {
                    sequel = Sequel::Nothing;
                    Some(reply)
                }
                Sequel::WholeGame => exercises::greedy_move(game.position()),
            };
            let Some(reply) = reply else { break };
            game = exercises::after(game, reply);
        }
        self.overruns += limit.overruns(&times);
        Ok(())
    }

    fn begin(&mut self, opening: &Game, title: &str) -> Result<&mut Client<'a>, Fault> {
        // The parting words of one game's process are no part of the next.
        self.client.take_if(|_| self.player.entrant.protocol == Protocol::Course);
        self.player.log.clear();
        let client = self.client()?;
        client.new_game(opening, title).map(|()| client)
    }

    fn client(&mut self) -> Result<&mut Client<'a>, Fault> {
        let client = match self.client.take() {
            Some(running) => running,
            None => Client::start(self.player, self.check.timeouts, self.check.stop)?,
        };
        Ok(self.client.insert(client))
    }

    /// The next exercise gets a new process.
    fn failure(&mut self, title: &'static str, fault: Fault) -> Box<Failure> {
        let (game, exchange) = (self.client.take().and_then(|client| client.image), self.player.log.lines());
        let mut failure = Failure { title, reason: fault.to_string(), exchange, game, ..Failure::default() };
        if let Fault::Forfeit(Forfeit { offence, expected, .. }) = fault {
            // The log ends with the reason.
            failure.exchange.pop_if(|(channel, _)| *channel == Channel::Note);
            failure.expected = expected;
            failure.may_be_unflushed = matches!(offence, Offence::Time | Offence::Hang)
                && matches!(self.player.entrant.protocol, Protocol::Ugi | Protocol::Native);
            self.has_lost_on_time |= offence == Offence::Time;
        }
        Box::new(failure)
    }
}
