//! `konane match`.

mod progress;
mod table;

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use clap::{Args, value_parser};

use self::progress::Progress;
use super::flags::EngineFlags;
use super::input::PositionReader;
use super::signals::{exit_interrupted, stop_on_signals};
use super::{input, say};
use crate::arena::{
    self, Client, Entrant, Fault, Hypotheses, Journal, Limit, Openings, Plan, Sprt, Tally, Timeouts,
};
use crate::engine::{Options, Stop};
use crate::notation::{excerpt, json};
use crate::rules::Opening;

const MAX_GAMES: u64 = 10_000_000;

const EXAMPLES: &str = "\
Examples:
  konane match depth=6 depth=4 --size 8
  konane match ./new ./old --threads 1 --movetime 10 --sprt 0,10 --concurrency 4
  konane match 'name=two Threads=2' 'name=rival ./rival --ugi' --clock 1+0.01 --out games.pgn
  konane match --report games.pgn more-games.pgn --json";

/// Referee games between UGI engines, and rate them
///
/// Each opening is played twice, with colours swapped. --size and --seed choose the openings. The other engine
/// options go to every engine that declares them.
#[derive(Args)]
#[command(after_help = EXAMPLES, next_help_heading = None::<&str>)]
pub struct Match {
    /// KEY=VALUE settings and then a command, in one argument. With no command it is this program. A KEY is
    /// name, clock, movetime, depth, nodes or one of the engine's options
    #[arg(value_name = "ENGINE", num_args = 2..=100, required_unless_present = "report")]
    engines: Vec<Entrant>,
    /// Games for each two engines that meet; an even number [default: 100, or until --sprt decides]
    #[arg(long, value_name = "N", value_parser = even_count)]
    games: Option<u64>,
    /// The first engine meets each of the others, which do not meet one another
    #[arg(long)]
    gauntlet: bool,
    /// Games to play at once
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..=1024))]
    concurrency: u16,
    /// Take the openings from this file: FENs, drawn boards, lists of moves or game records
    #[arg(long, value_name = "FILE", conflicts_with = "plies")]
    openings: Option<PathBuf>,
    #[command(flatten)]
    turn: input::Turn,
    /// Moves in a random opening, the removals included [default: 6 on 6x6, 10 from 8x8 up]
    #[arg(long, value_name = "N")]
    plies: Option<usize>,
    /// Keep the games in this file, and resume from it [default: a new match.pgn, match-2.pgn, ...]
    #[arg(long, value_name = "FILE", value_parser = input::resumable_file())]
    out: Option<PathBuf>,
    /// Play nothing, and report on the games in these files
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = ["engines", "games", "openings", "out"])]
    report: Vec<PathBuf>,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,

    /// Stop once it is clear whether the first engine's lead is ELO0 or ELO1
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true, help_heading = "Sequential test")]
    sprt: Option<Hypotheses>,
    /// The risk of accepting ELO1 when the lead is ELO0
    #[arg(long, value_name = "P", default_value_t = 0.05, value_parser = risk, requires = "sprt")]
    #[arg(help_heading = "Sequential test")]
    alpha: f64,
    /// The risk of accepting ELO0 when the lead is ELO1
    #[arg(long, value_name = "P", default_value_t = 0.05, value_parser = risk, requires = "sprt")]
    #[arg(help_heading = "Sequential test")]
    beta: f64,

    #[command(flatten, next_help_heading = "Limits, for each engine that has none of its own")]
    limit: Limit,
    /// The overrun that is let pass [default: 0 on a clock, 1000 on a move time]
    #[arg(long, value_name = "MS", value_parser = arena::milliseconds, help_heading = "Forfeits")]
    margin: Option<Duration>,
    /// The wait for an engine to get ready, or for a move under no time limit
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = arena::seconds)]
    #[arg(help_heading = "Forfeits")]
    timeout: Duration,
}

impl Match {
    pub fn run(self, flags: &EngineFlags) -> anyhow::Result<()> {
        if self.report.is_empty() {
            return self.play(flags);
        }
        let mut tally = Tally::default();
        for path in &self.report {
            input::records(path, flags)?.try_for_each(|record| tally.add(&record?))?;
        }
        ensure!(tally.games() > 0, "there is no finished game between two named players to report on");
        self.print(&tally)
    }

    fn play(&self, flags: &EngineFlags) -> anyhow::Result<()> {
        let (plan, stop, mut tally) = (self.plan(flags)?, stop_on_signals()?, Tally::default());
        plan.entrants.iter().try_for_each(|entrant| tally.enter(&entrant.name).map(drop))?;
        self.try_engines(&plan, &stop)?;
        let mut journal = self.out.as_deref().map_or_else(Journal::create, Journal::open)?;
        let done = journal.resume(&plan, &mut tally)?;
        let file = input::name(journal.path());
        let is_over = |tally: &Tally| {
            let verdict = self.test().and_then(|test| test.state(tally.leading_pairs()).verdict);
            verdict.is_some() || tally.games() >= plan.game_count()
        };
        if !is_over(&tally) {
            let total = (self.games.is_some() || self.sprt.is_none()).then(|| plan.game_count());
            let mut progress = Progress::start(&file, total, &tally, self.test());
            arena::play(&plan, &done, self.concurrency.into(), &stop, |record| {
                journal.append(record)?;
                tally.add(record)?;
                progress.show(record, &tally);
                progress.note_changes(plan.files.changed());
                Ok(if is_over(&tally) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
            })?;
        } else {
            say(&format!("{file} holds the whole match already"));
        }
        self.print(&tally)?;
        if !is_over(&tally) {
            exit_interrupted(&format!("the same command with --out {file} resumes the match"));
        }
        Ok(())
    }

    fn plan(&self, flags: &EngineFlags) -> anyhow::Result<Plan> {
        let options = flags.options()?;
        ensure!(self.sprt.is_none() || self.engines.len() == 2, "--sprt compares exactly two engines");
        let openings = match &self.openings {
            Some(path) => read_openings(path, PositionReader::new(flags, self.turn)?, options.seed)?,
            None if options.opening == Opening::None => {
                bail!("under --opening none a full board has no move: give --openings")
            }
            None => Openings::random(options.start_position(), self.plies, options.seed),
        };
        let mut entrants = self.engines.clone();
        // A FEN tells an engine the board and its colouring, and the seed is the openings'.
        let shared: Vec<_> =
            flags.given().filter(|(name, _)| !["Size", "DarkCorner", "Seed"].contains(name)).collect();
        entrants.iter_mut().for_each(|entrant| entrant.share(self.limit, &shared));
        let games = self.games.unwrap_or(if self.sprt.is_some() { MAX_GAMES } else { 100 });
        let timeouts = Timeouts { margin: self.margin, answer: self.timeout };
        Ok(Plan::new(entrants, self.gauntlet, games / 2, openings, timeouts))
    }

    /// An engine that cannot even start is a mistake in the command, and no result.
    fn try_engines(&self, plan: &Plan, stop: &Stop) -> anyhow::Result<()> {
        // An engine that ponders searches on its opponent's time too.
        let (mut threads, mut pondering) = (Vec::new(), false);
        for entrant in &plan.entrants {
            let (name, blame) = (excerpt(&entrant.name), |fault: Fault| fault.blame(&entrant.name));
            let mut client = Client::start(entrant, self.timeout, stop).map_err(blame)?;
            let mut remarks = client.remarks().to_vec();
            // Only now can it tell that its weights do not serve a board, say.
            client.new_game().map_err(blame)?;
            for position in plan.openings.one_of_each_size() {
                remarks.extend(client.set_position(&position).map_err(blame)?);
            }
            remarks.iter().for_each(|remark| say(&format!("{name} says: {remark}")));
            if entrant.limit.is_mixed() && !client.is_konane() {
                say(&format!("warning: {name} gets several limits in one go, and UGI lets it heed only one"));
            }
            threads.push(client.threads());
            pondering |= client.ponders();
            client.quit();
        }
        threads.sort_unstable();
        let threads: usize = threads.iter().rev().take(1 + usize::from(pondering)).sum();
        let (wanted, cores) = (threads.saturating_mul(self.concurrency.into()), Options::default().threads);
        if wanted > cores {
            say(&format!(
                "warning: {wanted} threads will search on {cores} cores: lower --threads or --concurrency"
            ));
        }
        Ok(())
    }

    fn test(&self) -> Option<Sprt> {
        self.sprt.map(|hypotheses| Sprt { hypotheses, alpha: self.alpha, beta: self.beta })
    }

    fn print(&self, tally: &Tally) -> anyhow::Result<()> {
        let (summary, mut out) = (tally.summary(self.test()), io::stdout().lock());
        let players = summary.engines.len();
        ensure!(
            self.sprt.is_none() || players == 2,
            "--sprt compares two engines, and these games have {players}"
        );
        if self.json {
            writeln!(out, "{}", json::line(&summary)?)?;
        } else {
            table::write(&mut out, &summary)?;
        }
        Ok(())
    }
}

fn read_openings(path: &Path, reader: PositionReader, seed: u64) -> anyhow::Result<Openings> {
    let positions = reader.on_one_board().list(path, |position| {
        ensure!(position.winner().is_none(), "the game is over, as {} has no move", position.turn());
        Ok(())
    })?;
    Openings::listed(positions, seed).with_context(|| format!("{} has no position in it", input::name(path)))
}

fn even_count(text: &str) -> Result<u64, String> {
    let count =
        text.parse().ok().filter(|count: &u64| count.is_multiple_of(2) && (2..=MAX_GAMES).contains(count));
    count.ok_or_else(|| format!("games are played in pairs: give an even number from 2 to {MAX_GAMES}"))
}

fn risk(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|&risk| 0.0 < risk && risk < 0.5).ok_or("give a chance above 0 and below 0.5")
}
