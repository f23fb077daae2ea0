//! Chooses vector and bit instructions at run time, so that one binary is both fast and portable.
//!
//! Hot code is generic over [`Cpu`]. Each recursive function wraps its body in [`Cpu::run`], which compiles
//! for that processor whatever is inlined there, and nothing else.
//!
//! That gives the rule for `#[inline(always)]`. It goes on the closure given to `run`, and on the hot functions
//! and closures below it that use intrinsics, or that loop over words, squares or moves, or lead to one that
//! does. The compiler might leave those as calls, without the instructions. A few lines of plain arithmetic
//! need no more than `#[inline]`.

#[cfg(target_arch = "x86_64")]
pub use pulp::x86::V3 as Avx2;

/// The positions that one vector holds.
pub const LANES: usize = 4;

/// Proof that the processor has a set of instructions.
pub trait Cpu: Copy + Send + Sync {
    /// Runs `work` as a function of its own, compiled with those instructions.
    fn run<R>(self, work: impl FnOnce() -> R) -> R;

    /// The AVX2, BMI2 and POPCNT intrinsics, if they may be used. The answer is a constant for each type.
    #[cfg(target_arch = "x86_64")]
    fn avx2(self) -> Option<Avx2>;
}

/// Whatever the compiler's target has.
#[derive(Clone, Copy, Debug)]
pub struct Portable;

impl Cpu for Portable {
    #[inline(never)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[cfg(target_arch = "x86_64")]
    #[inline]
    fn avx2(self) -> Option<Avx2> {
        None
    }
}

#[cfg(target_arch = "x86_64")]
impl Cpu for Avx2 {
    #[inline(always)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        self.vectorize(work)
    }

    #[inline]
    fn avx2(self) -> Option<Avx2> {
        Some(self)
    }
}

/// A choice of instructions. All tiers give identical results.
#[derive(Clone, Copy, Debug, strum::Display)]
pub enum Tier {
    #[strum(to_string = "portable")]
    Portable,
    #[cfg(target_arch = "x86_64")]
    #[strum(to_string = "AVX2")]
    Avx2(Avx2),
}

impl Tier {
    /// The fastest tier that this processor has, unless `KONANE_CPU=portable` asks for the plain one.
    pub fn detect() -> Tier {
        static CHOSEN: std::sync::LazyLock<Tier> = std::sync::LazyLock::new(|| {
            let plain = std::env::var("KONANE_CPU").is_ok_and(|name| name.eq_ignore_ascii_case("portable"));
            let tier = if plain { Tier::Portable } else { Tier::fastest() };
            log::debug!("using the {tier} instructions");
            tier
        });
        *CHOSEN
    }

    pub fn fastest() -> Tier {
        #[cfg(target_arch = "x86_64")]
        if let Some(cpu) = Avx2::try_new() {
            return Tier::Avx2(cpu);
        }
        Tier::Portable
    }
}

/// Evaluates `$body` with `$cpu` bound to the [`Cpu`] of a [`Tier`].
macro_rules! with_cpu {
    ($tier:expr, $cpu:ident => $body:expr) => {
        match $tier {
            $crate::rules::cpu::Tier::Portable => {
                let $cpu = $crate::rules::cpu::Portable;
                $body
            }
            #[cfg(target_arch = "x86_64")]
            $crate::rules::cpu::Tier::Avx2($cpu) => $body,
        }
    };
}
pub(crate) use with_cpu;

/// Starts loading `value` into the cache.
#[inline(always)]
pub fn prefetch<T>(cpu: impl Cpu, value: &T) {
    #[cfg(target_arch = "x86_64")]
    if let Some(cpu) = cpu.avx2() {
        cpu.sse._mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(std::ptr::from_ref(value).cast());
    }
    let _ = (cpu, value);
}
