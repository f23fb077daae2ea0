//! `konane match`.

mod page;
mod progress;
mod results;
mod spreadsheet;
mod table;

use std::io::{self, Write};
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use clap::{Args, value_parser};

use self::page::State;
use self::progress::Progress;
use self::results::{Outputs, Results};
use super::flags::EngineFlags;
use super::input::PositionReader;
use super::signals::{exit_interrupted, stop_on_signals};
use super::{input, say};
use crate::arena::{
    self, Entrant, Hypotheses, Journal, Limit, ListedOpening, Log, MAX_ENTRANTS, Openings, Plan, Sprt, Tally,
    Timeouts,
};
use konane::files::{expand_home, keep_apart};
use konane::notation::{excerpt, json};
use konane::rules::Opening;

const MAX_GAMES: u64 = 10_000_000;

const EXAMPLES: &str = "\
Examples:
  konane match depth=6 depth=4 --size 8
  konane match ./new ./old --threads 1 --movetime 10 --sprt 0,10 --concurrency 4
  konane match 'name=two Threads=2' 'name=rival ./rival --ugi' --clock 1+0.01 --out games.pgn
  konane match --entrants class.txt --size 8 --skip-broken --out games.pgn --csv marks.csv
  konane match 'reference=0 Style=random' 'protocol=getmove minimax.py' --size 8
  konane match --report games.pgn more-games.pgn --json";

/// Referee games between engines, and rate them
///
/// Each opening is played twice, with colours swapped. --size and --seed choose the openings. The other engine
/// options go to every engine that declares them.
#[derive(Args)]
#[command(after_help = EXAMPLES, next_help_heading = None::<&str>)]
pub struct Match {
    /// KEY=VALUE settings and then a command, in one argument. With no command it is this program. A KEY is
    /// name, protocol (ugi, native, course or getmove), reference, dir, corner, position, clock, movetime, depth,
    /// nodes, memory or one of the engine's options
    #[arg(value_name = "ENGINE", num_args = 2..=MAX_ENTRANTS, required_unless_present_any = ["report", "entrants"])]
    engines: Vec<Entrant>,
    /// Take the engines from this file, one a line
    #[arg(long, value_name = "FILE", conflicts_with = "engines")]
    entrants: Option<PathBuf>,
    /// Play without the engines that do not start
    #[arg(long)]
    skip_broken: bool,
    /// Games for each two engines that meet; an even number [default: 100, or until --sprt decides]
    #[arg(long, value_name = "N", value_parser = even_count)]
    games: Option<u64>,
    /// Have the engines that are no references meet each other too
    #[arg(long)]
    round_robin: bool,
    /// Make the first engine a reference rated 0, so that the others meet only references
    #[arg(long, conflicts_with = "round_robin")]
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
    /// Add all that each engine is told and says to a file under its name, in this folder
    #[arg(long, value_name = "FOLDER")]
    logs: Option<PathBuf>,
    /// The most that a run adds to a log from each of stdin, stdout and stderr. Forfeits are always noted
    #[arg(long, value_name = "MIB", default_value = "1", value_parser = arena::mebibytes, requires = "logs")]
    log_limit: NonZeroU64,
    /// Play nothing, and report on the games in these files
    #[arg(long, value_name = "FILE", num_args = 1..)]
    #[arg(conflicts_with_all = ["engines", "entrants", "games", "openings", "out", "logs"])]
    report: Vec<PathBuf>,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    outputs: Outputs,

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

    #[command(
        flatten,
        next_help_heading = "Limits, for each engine that has none of its own and is no level"
    )]
    limit: Limit,
    /// The most resident memory for an engine and its children
    #[arg(long, value_name = "MIB", value_parser = arena::mebibytes)]
    memory: Option<NonZeroU64>,
    /// The overrun that is let pass [default: 0 on a clock; 150 on a move time, and 1000 more to start an agent]
    #[arg(long, value_name = "MS", value_parser = arena::milliseconds, help_heading = "Forfeits")]
    margin: Option<Duration>,
    /// The wait for an engine to get ready, or for a move under no time limit
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = arena::seconds)]
    #[arg(help_heading = "Forfeits")]
    timeout: Duration,
}

impl Match {
    pub fn run(self, flags: &EngineFlags) -> anyhow::Result<()> {
        let mut results = Results::new(&self.outputs);
        results.tally.test =
            self.sprt.map(|hypotheses| Sprt { hypotheses, alpha: self.alpha, beta: self.beta });
        if self.report.is_empty() {
            return self.play(flags, results);
        }
        self.keep_apart(&[])?;
        for path in &self.report {
            input::records(path, flags)?.try_for_each(|record| results.add(&record?))?;
        }
        ensure!(
            results.tally.games() > 0,
            "there is no finished game between two named players to report on"
        );
        for name in results.tally.roster.shared_names().map(excerpt) {
            say(&format!(
                "warning: '{name}' is not the same program with the same settings in all these games"
            ));
        }
        self.check_test(&results)?;
        results.claim(&Vec::from(results.tally.roster.names()))?;
        self.finish(&results, State::Complete)
    }

    fn play(&self, flags: &EngineFlags, mut results: Results) -> anyhow::Result<()> {
        let (mut plan, stop, concurrency) =
            (self.plan(flags, &mut results)?, stop_on_signals()?, self.concurrency.into());
        let broken = progress::try_entrants(&plan, concurrency, &stop)?;
        let count = format!("{} of the {} engines cannot play", broken.len(), plan.players.len());
        ensure!(plan.has_games(), "{count}, which leaves no game: konane check ENGINE shows more");
        ensure!(
            broken.is_empty() || self.skip_broken,
            "{count}: konane check ENGINE shows more, and --skip-broken plays without them"
        );
        results.tally.broken = broken;

        let mut journal = self.out.as_deref().map_or_else(Journal::create, Journal::open)?;
        if self.out.is_none() {
            self.keep_apart(&[journal.path().into()])?;
        }
        // The report has the entrants in the order given, whatever the order of the file.
        for player in plan.players.iter().filter(|player| player.is_playing()) {
            results.tally.roster.enter(player.name())?;
        }
        let earlier = journal.resume(&plan, |record| results.add(record))?;
        for name in earlier.carry_on(&mut plan, &mut results.tally.roster)?.iter().map(|name| excerpt(name)) {
            say(&format!(
                "{name} has changed, so it plays again. Its earlier games are kept, and no longer count"
            ));
        }
        let references = plan.players.iter().map(|player| (player.name().into(), player.entrant.reference));
        results.tally.references.extend(references);
        self.check_test(&results)?;
        let broken = results.tally.broken.iter().map(|entrant| entrant.name.clone());
        results.claim(&Vec::from_iter(results.tally.roster.names().iter().cloned().chain(broken)))?;

        let (file, played) = (input::name(journal.path()), results.tally.games());
        let is_decided = |tally: &Tally| tally.test_state().is_some_and(|state| state.accepted.is_some());
        let pending = plan.pending_count(&earlier.done);
        let is_interrupted = if pending == 0 || is_decided(&results.tally) {
            say(&format!("{file} holds the whole match already"));
            false
        } else {
            // A test with no --games has no number of games that is worth showing.
            let total = (self.games.is_some() || self.sprt.is_none()).then_some(played + pending);
            let mut progress = Progress::start(&file, played, total);
            let follow =
                |event| progress.follow(event, &plan, &mut results).map(|()| is_decided(&results.tally));
            arena::play(&plan, &earlier.done, &mut journal, concurrency, &stop, follow)?
        };
        for cause in plan.players.iter().filter_map(|player| player.log.failure()) {
            say(&format!("warning: {cause}"));
        }
        let how_to_resume = format!("the same command with --out {file} resumes the match");
        if is_interrupted {
            // The terminal or the pipe for the report may have gone with the signal.
            self.finish(&results, State::Interrupted)
                .unwrap_or_else(|error| say(&format!("error: {error:#}")));
            exit_interrupted(&how_to_resume);
        }
        self.finish(&results, State::Complete)?;
        ensure!(
            results.tally.broken.is_empty() || self.skip_broken,
            "not all games could be played: {how_to_resume}"
        );
        Ok(())
    }

    fn plan(&self, flags: &EngineFlags, results: &mut Results) -> anyhow::Result<Plan> {
        let options = flags.options()?;
        let mut entrants = match &self.entrants {
            Some(path) => Entrant::read_all(input::open(path)?).with_context(|| input::name(path))?,
            None => self.engines.clone(),
        };
        if let Some(path) = &self.entrants {
            ensure!(entrants.len() >= 2, "{}: a match needs two entrants, one a line", input::name(path));
        }
        ensure!(self.sprt.is_none() || entrants.len() == 2, "--sprt compares exactly two engines");
        let openings = match &self.openings {
            Some(path) => read_openings(path, PositionReader::new(flags, self.turn)?, options.seed)?,
            None if options.opening == Opening::None => {
                bail!("under --opening none a full board has no move: give --openings")
            }
            None => Openings::random(options.start_position(), self.plies, options.seed),
        };
        entrants.iter_mut().for_each(|entrant| entrant.share(self.limit, self.memory, flags.given()));
        if self.gauntlet {
            entrants[0].reference.get_or_insert(0.0);
        }
        ensure!(
            entrants.iter().any(|entrant| entrant.reference.is_none()),
            "every engine is a reference, and references do not meet"
        );
        let games = self.games.unwrap_or(if self.sprt.is_some() { MAX_GAMES } else { 100 });
        let timeouts = Timeouts { margin: self.margin, answer: self.timeout };
        Entrant::tell_apart(&mut entrants);
        let names: Vec<_> = entrants.iter().map(|entrant| entrant.name.clone()).collect();
        let logs =
            self.logs.as_ref().map(|folder| Log::paths(&expand_home(folder), &names)).unwrap_or_default();
        self.keep_apart(&logs)?;
        // A resumed match may have results for those who have left, which only its games will show.
        if !self.out.as_ref().is_some_and(|path| path.exists()) {
            results.claim(&names)?;
        }
        let logs = logs.iter().map(|path| Log::in_file(path, self.log_limit)).collect::<Result<_, _>>()?;
        Ok(Plan::new(entrants, self.round_robin, games / 2, openings, timeouts, logs))
    }

    /// `unnamed` are the outputs that no flag names.
    fn keep_apart(&self, unnamed: &[PathBuf]) -> anyhow::Result<()> {
        let inputs = self.report.iter().chain(&self.entrants).chain(&self.openings);
        keep_apart(inputs, self.out.iter().chain(self.outputs.paths()).chain(unnamed))
    }

    fn check_test(&self, results: &Results) -> anyhow::Result<()> {
        let players = results.tally.roster.names().len();
        ensure!(
            self.sprt.is_none() || players == 2,
            "--sprt compares two engines, and these games have {players}"
        );
        Ok(())
    }

    /// Writes the files and prints the report. A failure of one does not cost the other.
    fn finish(&self, results: &Results, state: State) -> anyhow::Result<()> {
        let (published, summary, mut out) =
            (results.publish(state), results.tally.summary(), io::stdout().lock());
        let printed = match self.json {
            true => writeln!(out, "{}", json::line(&summary)?),
            false => table::write(&mut out, &summary),
        };
        published.and(printed.map_err(Into::into))
    }
}

fn read_openings(path: &Path, reader: PositionReader, seed: u64) -> anyhow::Result<Openings> {
    let listed = reader.on_one_board().list(path, |position, game| {
        ensure!(position.winner().is_none(), "the game is over, as {} has no move", position.turn());
        Ok(ListedOpening::new(position, game))
    })?;
    Openings::listed(listed, seed).with_context(|| format!("{} has no position in it", input::name(path)))
}

fn even_count(text: &str) -> Result<u64, String> {
    let count =
        text.parse().ok().filter(|count: &u64| count.is_multiple_of(2) && (2..=MAX_GAMES).contains(count));
    count.ok_or_else(|| format!("games are played in pairs: give an even number from 2 to {MAX_GAMES}"))
}

fn risk(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|&risk| 0.0 < risk && risk < 0.5).ok_or("give a chance above 0 and below 0.5")
}
