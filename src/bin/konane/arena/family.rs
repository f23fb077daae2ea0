//! An engine's process together with all that it has started: what they use, and ending them.
//!
//! A member is known by its parent, or else by a mark in its environment, which finds a child that has left its
//! group and been orphaned. Nothing short of a sandbox finds one that has dropped the mark too.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::io;
use std::num::NonZeroU64;
use std::process::{self, Child, Command};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use sysinfo::{Pid, Process, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System, UpdateKind};

const MARK: &str = "KONANE_ENTRANT";
/// How often the known members are read.
const TICK: Duration = Duration::from_millis(25);
/// Listing all processes is dearer. The next list waits so many times as long as the last took, up to a limit.
const REST_FACTOR: u32 = 30;
const LONGEST_REST: Duration = Duration::from_millis(500);
/// Members that start others as fast as they are killed must not hold up the match.
const MOST_KILL_ROUNDS: usize = 20;

/// What a family has used.
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    /// On all cores together.
    pub cpu: Duration,
    /// The most that its members had resident at once.
    pub peak_mib: f64,
}

/// It is watched until it is dropped, and killed if it passes its cap.
pub struct Family(Arc<Mutex<Members>>);

struct Members {
    /// `None` once it has been killed, as its number may then go to another process.
    founder: Option<Pid>,
    mark: OsString,
    cap_mib: Option<NonZeroU64>,
    known: HashMap<Pid, Member>,
    usage: Usage,
    is_over_cap: bool,
    /// Whether the referee has yet to ask about it. A launcher's engine may then be too young for the last list.
    is_new: bool,
}

struct Member {
    /// Tells it from a later process with the same number.
    started: u64,
    cpu_ms: u64,
}

/// The machine's processes, which all families share.
struct Census {
    system: System,
    due: Instant,
}

static CENSUS: LazyLock<Mutex<Census>> =
    LazyLock::new(|| Mutex::new(Census { system: System::new(), due: Instant::now() }));

impl Family {
    pub fn spawn(command: &mut Command, cap_mib: Option<NonZeroU64>) -> io::Result<(Child, Family)> {
        static FOUNDED: AtomicU64 = AtomicU64::new(0);
        let id = format!("{}.{}", process::id(), FOUNDED.fetch_add(1, Ordering::Relaxed));
        let (mark, (founder, known, usage, is_over_cap)) =
            (format!("{MARK}={id}").into(), Default::default());
        let members = Members { founder, mark, cap_mib, known, usage, is_over_cap, is_new: true };
        let family = Family(Arc::new(Mutex::new(members)));
        let watched = Arc::downgrade(&family.0);
        thread::Builder::new().spawn(move || {
            thread::sleep(TICK);
            while watched.upgrade().map(|members| locked(&members).watch(false)).is_some() {
                thread::sleep(TICK);
            }
        })?;
        let child = command.env(MARK, id).spawn()?;
        locked(&family.0).founder = Some(Pid::from_u32(child.id()));
        Ok((child, family))
    }

    /// What it has used since the last call.
    pub fn take_usage(&self) -> Usage {
        std::mem::take(&mut self.up_to_date().usage)
    }

    /// Its cap, if it has ever passed that.
    pub fn passed_cap(&self) -> Option<NonZeroU64> {
        let cap = locked(&self.0).cap_mib?;
        self.up_to_date().is_over_cap.then_some(cap)
    }

    /// The founder must not have been waited for.
    pub fn kill(&self) {
        locked(&self.0).kill();
    }

    fn up_to_date(&self) -> MutexGuard<'_, Members> {
        let mut members = locked(&self.0);
        let is_new = std::mem::take(&mut members.is_new);
        members.watch(is_new);
        members
    }
}

impl Members {
    fn watch(&mut self, afresh: bool) {
        if self.founder.is_some() {
            self.read(&mut locked(&CENSUS), afresh);
            if self.is_over_cap {
                self.kill();
            }
        }
    }

    fn kill(&mut self) {
        let Some(founder) = self.founder else { return };
        let (census, mut killed) = (&mut locked(&CENSUS), HashSet::new());
        for _ in 0..MOST_KILL_ROUNDS {
            self.read(census, true);
            kill_group(founder);
            let members = self.known.keys().filter_map(|&pid| census.system.process(pid));
            let living = members.filter(|member| member.status() != ProcessStatus::Zombie);
            let found: Vec<_> = living.filter(|member| killed.insert(member.pid())).collect();
            if found.is_empty() {
                break;
            }
            found.iter().for_each(|member| _ = member.kill());
        }
        self.founder = None;
    }

    /// Finds new members, in a list that is made `afresh` or is recent, and reads what all of them use.
    fn read(&mut self, census: &mut Census, afresh: bool) {
        if afresh || Instant::now() >= census.due {
            census.take();
        }
        while let Some(born) = census.system.processes().values().find(|process| self.is_new_member(process))
        {
            self.known.insert(born.pid(), Member { started: born.start_time(), cpu_ms: 0 });
        }
        let pids: Vec<_> = self.known.keys().copied().collect();
        census
            .refresh(ProcessesToUpdate::Some(&pids), ProcessRefreshKind::nothing().with_cpu().with_memory());
        let mut mib = 0.0;
        self.known.retain(|&pid, member| {
            let process = census.system.process(pid).filter(|process| process.start_time() == member.started);
            let Some(process) = process else { return false };
            let cpu_ms = process.accumulated_cpu_time().max(member.cpu_ms);
            self.usage.cpu += Duration::from_millis(cpu_ms - std::mem::replace(&mut member.cpu_ms, cpu_ms));
            mib += process.memory() as f64 / f64::from(1 << 20);
            true
        });
        self.usage.peak_mib = self.usage.peak_mib.max(mib);
        self.is_over_cap |= self.cap_mib.is_some_and(|cap| mib > cap.get() as f64);
    }

    fn is_new_member(&self, process: &Process) -> bool {
        // Windows goes on naming a parent that has ended, whose number a member may have now.
        let parent = process.parent().and_then(|parent| self.known.get(&parent));
        !self.known.contains_key(&process.pid())
            && (Some(process.pid()) == self.founder
                || parent.is_some_and(|parent| parent.started <= process.start_time())
                || process.environ().contains(&self.mark))
    }
}

impl Census {
    /// Lists all processes, and reads the environments of those that are younger than the runner.
    fn take(&mut self) {
        let began = Instant::now();
        self.refresh(ProcessesToUpdate::All, ProcessRefreshKind::nothing());
        let since = self.system.process(Pid::from_u32(process::id())).map_or(0, Process::start_time);
        let all = self.system.processes().values();
        let unread = all.filter(|process| process.start_time() >= since && process.environ().is_empty());
        let pids: Vec<_> = unread.map(Process::pid).collect();
        self.refresh(
            ProcessesToUpdate::Some(&pids),
            ProcessRefreshKind::nothing().with_environ(UpdateKind::Always),
        );
        self.due = Instant::now() + LONGEST_REST.min(REST_FACTOR * began.elapsed());
    }

    fn refresh(&mut self, which: ProcessesToUpdate, what: ProcessRefreshKind) {
        // Linux would list each thread as a process, with the memory of the whole.
        self.system.refresh_processes_specifics(which, true, what.without_tasks());
    }
}

/// All at once, so that no shell lives to report the death of its child.
#[cfg_attr(not(unix), expect(unused_variables))]
fn kill_group(leader: Pid) {
    #[cfg(unix)]
    if let Some(leader) = rustix::process::Pid::from_raw(leader.as_u32().cast_signed()) {
        rustix::process::kill_process_group(leader, rustix::process::Signal::KILL).ok();
    }
}

fn locked<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
