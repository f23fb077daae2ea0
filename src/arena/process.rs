//! An engine's process and its pipes. Nothing that it does can block the runner or fill its memory.

use std::collections::VecDeque;
use std::io::{self, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use super::fault::{Fault, Offence};
use super::stopwatch::{Stopwatch, TICK};
use crate::engine::Stop;
use crate::notation::{LineError, Lines, excerpt, printable};

/// The output that may follow one command.
const FLOOD_BYTES: usize = 32 << 20;
/// A line counts as at least this, so that a flood of short ones is caught as soon.
const MIN_LINE_BYTES: usize = 128;
/// How long a process gets to end in good order.
const EXIT_WAIT: Duration = Duration::from_millis(500);

struct Reply {
    line: String,
    /// Taken by the thread that read the line, so that the referee's own delay is charged to nobody.
    at: Instant,
}

/// Dropping it ends the process, and on Unix all that it started.
pub struct Process {
    child: Child,
    ended: Option<ExitStatus>,
    input: ChildStdin,
    output: Receiver<Result<Reply, Fault>>,
    /// The output since the last command.
    volume: Arc<AtomicUsize>,
    last_errors: Receiver<VecDeque<String>>,
    stop: Stop,
}

impl Process {
    /// Lines that `wanted` refuses are dropped without waking the referee.
    pub fn start(
        program: &Path,
        arguments: &[String],
        wanted: fn(&str) -> bool,
        stop: &Stop,
    ) -> io::Result<Process> {
        let mut command = Command::new(program);
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        // A group of its own keeps Ctrl-C from looking like a crash, and lets one signal reach a wrapper's children.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut child = command.spawn()?;
        let pipes = (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let (Some(input), Some(stdout), Some(stderr)) = pipes else { unreachable!("all three are piped") };
        let ((replies, output), (errors, last_errors)) = (mpsc::sync_channel(16), mpsc::channel());
        let volume = Arc::new(AtomicUsize::new(0));
        let process = Process {
            child,
            ended: None,
            input,
            output,
            volume: volume.clone(),
            last_errors,
            stop: stop.clone(),
        };
        #[cfg(unix)]
        rustix::io::ioctl_fionbio(&process.input, true)?;
        let id = process.child.id();
        thread::Builder::new().spawn(move || read_output(id, stdout, wanted, &volume, &replies))?;
        thread::Builder::new().spawn(move || errors.send(last_lines(id, stderr)))?;
        Ok(process)
    }

    /// Sends one or more lines in one write.
    pub fn send(&mut self, lines: &str) -> Result<(), Fault> {
        lines.lines().for_each(|line| log::debug!("{} > {}", self.child.id(), printable(line)));
        self.volume.store(0, Ordering::Relaxed);
        match self.input.write_all(format!("{lines}\n").as_bytes()) {
            Ok(()) => Ok(()),
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => {
                Err(Offence::Hang.because("stopped reading its input"))
            }
            Err(_) => Err(self.crash()),
        }
    }

    /// The next line and the time that it took, or `None` if none came within `wait`.
    pub fn receive(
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
                    let Reply { line, at } = reply?;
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

    /// Gives a process that was asked to quit a moment to do so.
    pub fn await_exit(self) {
        let deadline = Instant::now() + EXIT_WAIT;
        let left = || deadline.checked_duration_since(Instant::now());
        while left().is_some_and(|left| self.output.recv_timeout(left).is_ok()) {}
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
        let errors = Vec::from(self.last_errors.recv_timeout(EXIT_WAIT).unwrap_or_default()).join(" | ");
        let words = if errors.is_empty() { errors } else { format!(", saying: {errors}") };
        Offence::Crash.because(format!("ended{status}{words}"))
    }

    fn end(&mut self) -> Option<ExitStatus> {
        // The group's number is sure to be ours only until its leader has been waited for.
        if self.ended.is_none() {
            #[cfg(unix)]
            {
                use rustix::process::{Pid, Signal, kill_process_group};
                kill_process_group(Pid::from_child(&self.child), Signal::KILL).ok();
            }
            self.child.kill().ok();
            self.ended = self.child.wait().ok();
        }
        self.ended
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.end();
    }
}

fn read_output(
    id: u32,
    stdout: impl Read,
    wanted: fn(&str) -> bool,
    volume: &AtomicUsize,
    replies: &SyncSender<Result<Reply, Fault>>,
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
        let reply = match line.filter(|_| !flooded).inspect(|line| log::debug!("{id} < {}", printable(line)))
        {
            Some(line) if !wanted(&line) => continue,
            Some(line) => Ok(Reply { line, at }),
            None => Err(Offence::Flood.because("flooded its output")),
        };
        if replies.send(reply).is_err() {
            return;
        }
    }
}

/// Drains `stderr`, and keeps enough to explain a crash.
fn last_lines(id: u32, stderr: impl Read) -> VecDeque<String> {
    let mut last = VecDeque::new();
    let lines = Lines::new(BufReader::new(stderr)).take_while(|line| !matches!(line, Err(LineError::Io(_))));
    for (_, line) in lines.flatten().filter(|(_, line)| !line.trim().is_empty()) {
        log::debug!("{id} ! {}", printable(&line));
        if last.len() == 4 {
            last.pop_front();
        }
        last.push_back(excerpt(line.trim()));
    }
    last
}
