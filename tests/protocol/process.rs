//! A running engine.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Output, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use tempfile::TempDir;

/// Turns a hang into a failure. No test depends on how long anything takes.
const PATIENCE: Duration = Duration::from_secs(300);
const PROGRAM: &str = env!("CARGO_BIN_EXE_konane");

/// Runs the engine in `folder` on the whole of `input`.
pub fn run_in(folder: &Path, arguments: &[&str], input: impl Into<Vec<u8>>) -> Output {
    let mut command = assert_cmd::Command::new(PROGRAM);
    command.args(arguments).current_dir(folder).env_remove("RUST_LOG");
    command.timeout(PATIENCE).write_stdin(input).output().unwrap()
}

/// The output for a script, which must end well.
#[track_caller]
pub fn script(arguments: &[&str], input: impl Into<Vec<u8>>) -> String {
    let output = run_in(TempDir::new().unwrap().path(), arguments, input);
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

/// The replies in native output, whose framing is checked on the way.
#[track_caller]
pub fn replies(output: &str) -> Vec<&str> {
    assert!(output.is_empty() || output.ends_with("\n\n"), "{output:?}");
    let replies: Vec<_> = output.split_terminator("\n\n").collect();
    assert!(replies.iter().all(|reply| reply.starts_with(['=', '?'])), "{output:?}");
    replies
}

/// An engine in an empty folder of its own. Nobody reads its stderr.
pub struct Konane {
    child: Child,
    lines: Receiver<String>,
    folder: TempDir,
}

impl Konane {
    pub fn start(arguments: &[&str]) -> Konane {
        Konane::start_reading(arguments, usize::MAX)
    }

    /// Closes the engine's stdout after this many lines.
    pub fn start_reading(arguments: &[&str], lines: usize) -> Konane {
        Konane::launch(Command::new(PROGRAM).args(arguments), lines)
    }

    pub fn start_with(arguments: &[&str], variables: &[(&str, &str)]) -> Konane {
        Konane::launch(Command::new(PROGRAM).args(arguments).envs(variables.iter().copied()), usize::MAX)
    }

    fn launch(command: &mut Command, lines: usize) -> Konane {
        let folder = TempDir::new().unwrap();
        command.current_dir(&folder).env_remove("RUST_LOG");
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (out, (sender, receiver)) = (BufReader::new(child.stdout.take().unwrap()), mpsc::channel());
        // Splitting by hand keeps any CR, so that `line` can refuse it.
        let text = |bytes: std::io::Result<Vec<u8>>| String::from_utf8(bytes.unwrap()).unwrap();
        thread::spawn(move || out.split(b'\n').take(lines).try_for_each(|line| sender.send(text(line))));
        Konane { child, lines: receiver, folder }
    }

    /// An engine that has finished UGI's greeting.
    pub fn ugi(arguments: &[&str]) -> Konane {
        let mut engine = Konane::start(arguments);
        engine.send("ugi");
        engine.until("ugiok");
        engine
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// The most memory that the process has held, in KiB, where the system tells.
    pub fn peak_memory(&self) -> Option<u64> {
        self.status("VmHWM:")
    }

    /// The memory that the process holds now, less its program, in KiB, where the system tells.
    pub fn heap_memory(&self) -> Option<u64> {
        self.status("RssAnon:")
    }

    fn status(&self, key: &str) -> Option<u64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.child.id())).ok()?;
        status.split_once(key)?.1.split_whitespace().next()?.parse().ok()
    }

    pub fn send(&mut self, line: impl AsRef<[u8]>) {
        self.child.stdin.as_ref().unwrap().write_all(&[line.as_ref(), b"\n"].concat()).unwrap();
    }

    /// The next line, or `None` once the engine has closed its output.
    #[track_caller]
    fn next_line(&mut self) -> Option<String> {
        match self.lines.recv_timeout(PATIENCE) {
            Ok(line) => {
                assert!(!line.contains(|c: char| c.is_control() || c == '\u{2028}'), "{line:?}");
                Some(line)
            }
            Err(RecvTimeoutError::Disconnected) => None,
            Err(RecvTimeoutError::Timeout) => panic!("the engine hangs"),
        }
    }

    #[track_caller]
    pub fn line(&mut self) -> String {
        match self.next_line() {
            Some(line) => line,
            None => {
                panic!("the engine has exited: {:?}", self.child.stderr.take().map(std::io::read_to_string))
            }
        }
    }

    /// The UGI lines up to and including the first that starts with `start`.
    #[track_caller]
    pub fn until(&mut self, start: &str) -> Vec<String> {
        const FIRST_WORDS: [&str; 8] =
            ["id", "option", "ugiok", "uciok", "readyok", "response", "info", "bestmove"];
        let mut lines = Vec::new();
        while !lines.last().is_some_and(|line: &String| line.starts_with(start)) {
            let line = self.line();
            assert!(
                FIRST_WORDS.contains(&line.split(' ').next().unwrap()) && !line.ends_with(' '),
                "{line:?}"
            );
            lines.push(line);
        }
        lines
    }

    /// Waits for `bestmove`, and returns all that follows the word.
    #[track_caller]
    pub fn best_move(&mut self) -> String {
        self.until("bestmove ").pop().unwrap().split_off("bestmove ".len())
    }

    /// The next native reply, without the empty line that ends it.
    #[track_caller]
    pub fn reply(&mut self) -> String {
        let lines: Vec<_> =
            std::iter::repeat_with(|| self.line()).take_while(|line| !line.is_empty()).collect();
        assert!(lines.first().is_some_and(|first| first.starts_with(['=', '?'])), "{lines:?}");
        lines.join("\n")
    }

    #[track_caller]
    pub fn ask(&mut self, command: &str) -> String {
        self.send(command);
        self.reply()
    }

    /// The text of the reply to a native command that must succeed.
    #[track_caller]
    pub fn ok(&mut self, command: &str) -> String {
        let reply = self.ask(command);
        reply.strip_prefix('=').unwrap_or_else(|| panic!("{command}: {reply}")).trim_start().to_owned()
    }

    /// Closes stdin, and then does as [`Konane::wait`].
    #[track_caller]
    pub fn finish(mut self) -> Vec<String> {
        drop(self.child.stdin.take());
        self.wait()
    }

    /// Waits for a quiet exit, with stdin held open. Returns the lines that had not been read.
    #[track_caller]
    pub fn wait(mut self) -> Vec<String> {
        let rest = std::iter::from_fn(|| self.next_line()).collect();
        let (stderr, (sender, receiver)) = (self.child.stderr.take().unwrap(), mpsc::channel());
        thread::spawn(move || sender.send(std::io::read_to_string(stderr).unwrap()));
        assert_eq!(receiver.recv_timeout(PATIENCE).expect("the engine does not exit"), "");
        let _held_open = self.child.stdin.take();
        assert!(self.child.wait().unwrap().success());
        rest
    }
}

impl Drop for Konane {
    fn drop(&mut self) {
        // These fail only if the process is gone already.
        drop(self.child.kill());
        drop(self.child.wait());
    }
}
