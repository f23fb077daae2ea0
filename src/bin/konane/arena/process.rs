//! An engine's process and its pipes. Nothing that it does can block the runner or fill its memory.

use std::collections::VecDeque;
use std::io::{self, BufReader, Read, Write};
use std::num::NonZeroU64;
use std::process::{Child, ChildStdin, Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use super::family::{Family, Usage};
use super::fault::{Fault, NO_MOVE, Offence, quote};
use super::log::{Channel, Log};
use konane::engine::Stop;
use konane::notation::{LineError, Lines};

/// The output that may follow one command.
const FLOOD_BYTES: usize = 32 << 20;
/// A line counts as at least this, so that a flood of short ones is caught as soon.
const MIN_LINE_BYTES: usize = 128;
/// How long a process gets to end in good order.
const EXIT_WAIT: Duration = Duration::from_millis(500);
/// How often a wait must read its stopwatch.
const TICK: Duration = Duration::from_millis(10);
/// A longer gap between two readings shows that the runner was suspended, as by Ctrl-Z. It cannot tell when an
/// answer came in the meantime.
const LONGEST_GAP: Duration = Duration::from_millis(100);

/// How a protocol's process is started, read and ended.
#[derive(Clone, Copy)]
pub struct Wiring {
    pub environment: &'static [(&'static str, &'static str)],
    /// Lines that this refuses are dropped without waking the referee.
    pub wanted: fn(&str) -> bool,
    /// Whether stdout is a terminal, where there are any. C and Python flush each line to one by themselves.
    pub terminal: bool,
    /// The last command, before its input is closed.
    pub farewell: Option<&'static str>,
}

impl Wiring {
    pub const PLAIN: Wiring = Wiring { environment: &[], wanted: |_| true, terminal: false, farewell: None };
}

/// The time that an answer may take, and the offence of giving none.
#[derive(Clone, Copy)]
pub struct Wait {
    pub time: Duration,
    pub offence: Offence,
}

impl Wait {
    /// For an answer that no time limit governs.
    pub fn at_most(time: Duration) -> Wait {
        Wait { time, offence: Offence::Hang }
    }
}

/// A line and when it came. The thread that read it takes the time, so the referee's own delay is charged to nobody.
type Reply = Result<(String, Instant), Fault>;

/// Dropping it gives the process a moment to end by itself, and then ends it and all that it started.
pub struct Process {
    child: Child,
    family: Family,
    ended: Option<ExitStatus>,
    /// `None` once it is closed.
    input: Option<ChildStdin>,
    output: Receiver<Reply>,
    /// The output since the last command.
    volume: Arc<AtomicUsize>,
    last_errors: Receiver<VecDeque<String>>,
    /// The latest line since the last command that was not its answer.
    passed_over: Option<String>,
    farewell: Option<&'static str>,
    log: Log,
    stop: Stop,
}

impl Process {
    pub fn start(
        mut command: Command,
        wiring: Wiring,
        cap_mib: Option<NonZeroU64>,
        log: &Log,
        stop: &Stop,
    ) -> io::Result<Process> {
        command.envs(wiring.environment.iter().copied()).stdin(Stdio::piped()).stderr(Stdio::piped());
        let stdout = connect_stdout(&mut command, wiring.terminal)?;
        // A group of its own keeps Ctrl-C from looking like a crash, and lets one signal reach a wrapper's children.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let (mut child, family) = Family::spawn(&mut command, cap_mib)?;
        let (Some(input), Some(stderr)) = (child.stdin.take(), child.stderr.take()) else {
            unreachable!("both are piped")
        };
        #[cfg(unix)]
        let unblocked = rustix::io::ioctl_fionbio(&input, true);
        let ((replies, output), (errors, last_errors)) = (mpsc::sync_channel(16), mpsc::channel());
        let volume = Arc::new(AtomicUsize::new(0));
        let process = Process {
            child,
            family,
            ended: None,
            input: Some(input),
            output,
            volume: volume.clone(),
            last_errors,
            passed_over: None,
            farewell: wiring.farewell,
            log: log.clone(),
            stop: stop.clone(),
        };
        #[cfg(unix)]
        unblocked?;
        let words = [command.get_program()].into_iter().chain(command.get_args());
        process
            .note(&format!("run {}", words.map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ")));
        let (id, [output_log, error_log]) = (process.child.id(), [log.clone(), log.clone()]);
        let record = move |line: &str| output_log.write(id, Channel::Stdout, line);
        thread::Builder::new()
            .spawn(move || read_output(stdout, record, wiring.wanted, &volume, &replies))?;
        let record = move |line: &str| error_log.write(id, Channel::Stderr, line);
        thread::Builder::new().spawn(move || errors.send(last_lines(stderr, record)))?;
        Ok(process)
    }

    /// Adds the runner's own words to the log.
    pub fn note(&self, text: &str) {
        text.lines().for_each(|line| self.log.write(self.child.id(), Channel::Note, line));
    }

    /// Sends one or more lines in one write.
    pub fn send(&mut self, lines: &str) -> Result<(), Fault> {
        lines.lines().for_each(|line| self.log.write(self.child.id(), Channel::Stdin, line));
        self.volume.store(0, Ordering::Relaxed);
        self.passed_over = None;
        let input = self.input.as_mut().expect("it is closed only as the process is dropped");
        match input.write_all(format!("{lines}\n").as_bytes()) {
            Ok(()) => Ok(()),
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => {
                Err(Offence::Hang.because("stopped reading its input"))
            }
            Err(_) => Err(self.crash()),
        }
    }

    /// Sends `commands` unless they are empty, and reads lines until `answer` takes one. Returns what it made of
    /// that, and the time since the sending. `awaited` names the answer in a fault.
    pub fn ask<T>(
        &mut self,
        commands: &str,
        awaited: &str,
        wait: Wait,
        mut answer: impl FnMut(&str) -> Option<T>,
    ) -> Result<(T, Duration), Fault> {
        let mut watch = Stopwatch::start();
        if !commands.is_empty() {
            self.send(commands)?;
        }
        while let Some((line, time)) = self.receive(&mut watch, wait.time)? {
            match answer(&line) {
                Some(found) => return Ok((found, time)),
                None => self.passed_over = Some(line),
            }
        }
        Err(wait.offence.because(format!("gave no {awaited} within {} ms", wait.time.as_millis())))
    }

    /// Fails if it has ever held more memory than it may. It has been killed then.
    pub fn check_memory(&self) -> Result<(), Fault> {
        let fault = |cap| Offence::Memory.because(format!("used more than {cap} MiB of memory"));
        self.family.passed_cap().map(fault).map_or(Ok(()), Err)
    }

    /// What it has used since the last call.
    pub fn take_usage(&self) -> Usage {
        self.family.take_usage()
    }

    /// Ends the process, and adds its last words to a forfeit's reason.
    pub fn explain(&mut self, mut fault: Fault) -> Fault {
        self.end();
        if let (Fault::Forfeit(_), Err(cause)) = (&fault, self.check_memory()) {
            fault = cause;
        }
        let Fault::Forfeit(forfeit) = &mut fault else { return fault };
        forfeit.usage = Some(self.take_usage());
        // A line that lacks its ending is read only now.
        let last = self.remaining_output().or(self.passed_over.take());
        if let Some(line) = last.filter(|_| forfeit.offence != Offence::Illegal || forfeit.reason == NO_MOVE)
        {
            forfeit.reason += &format!(", after printing '{}'", quote(&line));
        }
        let errors = Vec::from(self.last_errors.recv_timeout(EXIT_WAIT).unwrap_or_default());
        if !errors.is_empty() {
            forfeit.reason += &format!(", saying: {}", errors.join(" | "));
        }
        self.note(&format!("it {fault}"));
        fault
    }

    /// The next line and the time that it took, or `None` if none came within `wait`.
    fn receive(
        &mut self,
        watch: &mut Stopwatch,
        wait: Duration,
    ) -> Result<Option<(String, Duration)>, Fault> {
        // The pipe stays open after the process has ended, if a child of its own holds it.
        let mut failed_at = None;
        while !self.stop.is_raised() {
            let now = watch.elapsed();
            match self.output.recv_timeout(wait.saturating_sub(now).min(TICK)) {
                Ok(reply) => {
                    let (line, at) = reply?;
                    return Ok(Some((line, watch.until(at))).filter(|&(_, time)| time <= wait));
                }
                Err(RecvTimeoutError::Disconnected) => return Err(self.crash()),
                Err(RecvTimeoutError::Timeout) => match self.has_succeeded() {
                    None if now >= wait => return Ok(None),
                    Some(_) if now >= wait => return Err(self.crash()),
                    // Its last lines may still be on their way.
                    Some(false) if now - *failed_at.get_or_insert(now) >= EXIT_WAIT => {
                        return Err(self.crash());
                    }
                    // One that ends with success may be a launcher, whose child is the engine.
                    _ => {}
                },
            }
        }
        Err(Fault::Stopped)
    }

    /// Reads for a moment, or until the output ends, and returns the last line.
    fn remaining_output(&self) -> Option<String> {
        let deadline = Instant::now() + EXIT_WAIT;
        let next = || self.output.recv_timeout(deadline.checked_duration_since(Instant::now())?).ok();
        std::iter::from_fn(next).flatten().last().map(|(line, _)| line)
    }

    /// Whether the process has ended with success, if it has ended. It is not reaped, so its group stays ours.
    #[cfg(unix)]
    fn has_succeeded(&mut self) -> Option<bool> {
        use rustix::process::{Pid, WaitId, WaitIdOptions, waitid};
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        let status = waitid(WaitId::Pid(Pid::from_child(&self.child)), options).ok()??;
        Some(status.exit_status() == Some(0))
    }

    #[cfg(not(unix))]
    fn has_succeeded(&mut self) -> Option<bool> {
        Some(self.child.try_wait().ok()??.success())
    }

    fn crash(&mut self) -> Fault {
        let status = self.end().map_or(String::new(), |status| format!(" ({status})"));
        Offence::Crash.because(format!("ended{status}"))
    }

    /// Kills the process at once.
    pub fn end(&mut self) -> Option<ExitStatus> {
        // The group's number is sure to be ours only until its leader has been waited for.
        if self.ended.is_none() {
            self.family.kill();
            self.child.kill().ok();
            self.ended = self.child.wait().ok();
        }
        self.ended
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if self.ended.is_none() && self.farewell.is_none_or(|line| self.send(line).is_ok()) {
            self.input = None;
            self.remaining_output();
        }
        self.end();
    }
}

/// Our end of a terminal. On Linux it gives an error where a pipe would end.
#[cfg(unix)]
struct Terminal(std::fs::File);

#[cfg(unix)]
impl Read for Terminal {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.0.read(buffer) {
            Err(error) if error.raw_os_error() == Some(libc::EIO) => Ok(0),
            other => other,
        }
    }
}

/// Returns the end that reads. It sees the output end only after `command` is dropped.
#[cfg_attr(not(unix), expect(unused_variables))]
fn connect_stdout(command: &mut Command, terminal: bool) -> io::Result<Box<dyn Read + Send>> {
    #[cfg(unix)]
    if terminal {
        let pair = rustix_openpty::openpty(None, None)?;
        command.stdout(pair.user).env("TERM", "dumb");
        return Ok(Box::new(Terminal(pair.controller.into())));
    }
    let (reader, writer) = io::pipe()?;
    command.stdout(writer);
    Ok(Box::new(reader))
}

fn read_output(
    stdout: impl Read,
    record: impl Fn(&str),
    wanted: fn(&str) -> bool,
    volume: &AtomicUsize,
    replies: &SyncSender<Reply>,
) {
    // The pipe stays open after a flood, or the engine's death by it could be taken for the cause.
    let mut flooded = false;
    for line in Lines::of_commands(BufReader::new(stdout)) {
        let at = Instant::now();
        let line = match line {
            Ok((_, line)) | Err(LineError::NotText { text: line, .. }) => Some(line),
            Err(LineError::TooLong { .. }) => None,
            Err(_) => return,
        };
        let bytes = line.as_ref().map_or(FLOOD_BYTES, |line| line.len().max(MIN_LINE_BYTES));
        flooded = flooded || volume.fetch_add(bytes, Ordering::Relaxed) + bytes >= FLOOD_BYTES;
        let reply = match line.filter(|_| !flooded).inspect(|line| record(line)) {
            Some(line) if line.trim().is_empty() || !wanted(&line) => continue,
            Some(line) => Ok((line, at)),
            None => Err(Offence::Flood.because("flooded its output")),
        };
        if replies.send(reply).is_err() {
            return;
        }
    }
}

/// Drains `stderr`, and keeps enough to explain a forfeit.
fn last_lines(stderr: impl Read, record: impl Fn(&str)) -> VecDeque<String> {
    let mut last = VecDeque::new();
    for line in Lines::new(BufReader::new(stderr)) {
        let line = match line {
            Ok((_, line)) | Err(LineError::NotText { text: line, .. }) if !line.trim().is_empty() => line,
            Err(LineError::Io(_)) => break,
            _ => continue,
        };
        record(&line);
        if last.len() == 4 {
            last.pop_front();
        }
        last.push_back(quote(&line));
    }
    last
}

/// The time that an engine takes to answer, less any for which the runner itself stood still.
struct Stopwatch {
    started: Instant,
    last_read: Instant,
}

impl Stopwatch {
    fn start() -> Stopwatch {
        let now = Instant::now();
        Stopwatch { started: now, last_read: now }
    }

    fn elapsed(&mut self) -> Duration {
        self.until(Instant::now())
    }

    /// The time up to `event`, which is past.
    fn until(&mut self, event: Instant) -> Duration {
        let gap = event.saturating_duration_since(self.last_read);
        if gap > LONGEST_GAP {
            self.started += gap;
        }
        self.last_read += gap;
        event.saturating_duration_since(self.started)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_long_gap_is_left_out() {
        let mut watch = Stopwatch::start();
        let start = watch.started;
        let readings = [10, 8, 60, 5060, 5070].map(|ms| watch.until(start + Duration::from_millis(ms)));
        assert_eq!(readings.map(|time| time.as_millis()), [10, 8, 60, 60, 70]);
    }
}
