//! Elo and the sequential test, over pairs of games.
//!
//! The two games of a pair share an opening and so are not independent, but pairs are. With no draws a pair is
//! lost, split or won. Both the interval and the test come from one function: the log-likelihood of the three
//! counts under the most likely chances that have a given mean score. It assumes no normal law, so it claims no
//! certainty when all pairs end alike.

use std::f64::consts::LN_10;
use std::str::FromStr;

use serde::Serialize;

use konane::notation::excerpt;

/// Half the 95th percentile of the chi-squared law with one degree of freedom.
const DROP_AT_95: f64 = 3.841_458_820_694_124 / 2.0;

/// The pairs in which one side won no game, one game and both.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Pairs(pub [u64; 3]);

/// A logistic Elo difference and its 95% interval. After a clean sweep two of the three are infinite.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Elo {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Pairs {
    /// The same pairs as the other side sees them.
    fn reversed(self) -> Pairs {
        let [lost, split, won] = self.0;
        Pairs([won, split, lost])
    }

    pub fn count(self) -> u64 {
        self.0.iter().sum()
    }

    pub fn elo(self) -> Option<Elo> {
        let [lost, _, won] = self.0.map(|count| count as f64);
        let lead = (self.count() > 0).then(|| (won - lost) / self.count() as f64)?;
        let floor = self.log_likelihood(lead) - DROP_AT_95;
        let edge = |mut outside: f64| {
            let mut inside = lead;
            for _ in 0..60 {
                let middle = f64::midpoint(inside, outside);
                *(if self.log_likelihood(middle) >= floor { &mut inside } else { &mut outside }) = middle;
            }
            elo_of(inside)
        };
        Some(Elo { value: elo_of(lead), low: edge(-1.0), high: edge(1.0) })
    }

    /// `lead` is the chance of a won pair less that of a lost one, which is twice the mean score less one.
    fn log_likelihood(self, lead: f64) -> f64 {
        if lead < 0.0 {
            return self.reversed().log_likelihood(-lead);
        }
        // With the lead fixed, the chance of a lost pair is the one unknown, and the maximum solves a quadratic.
        let ([lost, split, won], all) = (self.0.map(|count| count as f64), self.count() as f64);
        let b = lost * (1.0 - 3.0 * lead) - 2.0 * split * lead + won * (1.0 - lead);
        let losing = (b + (b * b + 8.0 * all * lost * lead * (1.0 - lead)).sqrt()) / (4.0 * all);
        let terms = [(lost, losing), (split, 1.0 - lead - 2.0 * losing), (won, losing + lead)];
        terms.into_iter().filter(|&(count, _)| count > 0.0).map(|(count, chance)| count * chance.ln()).sum()
    }
}

fn elo_of(lead: f64) -> f64 {
    800.0 / LN_10 * lead.atanh()
}

fn lead_of(elo: f64) -> f64 {
    (elo * LN_10 / 800.0).tanh()
}

/// The two Elo differences that a test decides between.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Hypotheses {
    pub elo0: f64,
    pub elo1: f64,
}

impl FromStr for Hypotheses {
    type Err = String;

    fn from_str(text: &str) -> Result<Hypotheses, String> {
        let number = |text: &str| text.trim().parse().ok().filter(|elo: &f64| elo.abs() <= 2000.0);
        match text.split_once(',').and_then(|(elo0, elo1)| number(elo0).zip(number(elo1))) {
            Some((elo0, elo1)) if elo0 < elo1 => Ok(Hypotheses { elo0, elo1 }),
            _ => Err(format!("'{}' is not two rising Elo values within ±2000, such as 0,10", excerpt(text))),
        }
    }
}

/// A generalised sequential probability ratio test.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Sprt {
    #[serde(flatten)]
    pub hypotheses: Hypotheses,
    /// The chance of accepting H1 when H0 holds.
    pub alpha: f64,
    /// The chance of accepting H0 when H1 holds.
    pub beta: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Hypothesis {
    H0,
    H1,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct SprtState {
    #[serde(flatten)]
    pub test: Sprt,
    pub llr: f64,
    pub lower: f64,
    pub upper: f64,
    #[serde(rename = "verdict")]
    pub accepted: Option<Hypothesis>,
}

impl Sprt {
    pub fn state(self, pairs: Pairs) -> SprtState {
        let likelihood = |elo| pairs.log_likelihood(lead_of(elo));
        let llr = likelihood(self.hypotheses.elo1) - likelihood(self.hypotheses.elo0);
        let (lower, upper) = ((self.beta / (1.0 - self.alpha)).ln(), ((1.0 - self.beta) / self.alpha).ln());
        let accepted = (llr >= upper).then_some(Hypothesis::H1).or((llr <= lower).then_some(Hypothesis::H0));
        SprtState { test: self, llr, lower, upper, accepted }
    }
}
