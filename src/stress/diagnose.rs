//! Names a solution's mistake, if it behaves just as a known one does.

use super::arena::Arena;
use super::deck::{labels, with_labels_swapped};
use super::response::{Actual, Response};
use super::runner::State;
use super::shrink::hasty;
use super::trial::Trial;
use super::{StressError, Verdict};
use crate::dataset::Profile;
use crate::{Board, Pitfall, Puzzle};

/// The boards, of small sizes and then of larger ones, from which telling ones are chosen.
const POOLS: [(usize, u64); 2] = [(7, 720), (16, 360)];

/// So many boards tell a pitfall from the rules; as many again, on which it does no harm, tell it
/// from a solution that is always wrong.
const AGAINST_RULES: usize = 16;
const AGAINST_EACH_RIVAL: usize = 3;

/// Boards on which a pitfall gives no answer may each take until the time limit.
const MOST_UNANSWERED: usize = 10;

/// The one pitfall that is about a letter which could have been any other.
const MARKER: (&str, u8) = ("tile-as-empty-marker", b'X');

/// A board, and what each pitfall makes of it.
struct Probe<P: Puzzle> {
    board: Board<P>,
    right: u16,
    mistaken: Vec<Option<u16>>,
}

impl<P: Puzzle> Probe<P> {
    fn new(board: Board<P>) -> Self {
        Self {
            right: board.solve().answer,
            mistaken: board.mistaken_answers().map(|(_, it)| it).collect(),
            board,
        }
    }
}

impl<P: Arena> Trial<'_, P> {
    pub(super) fn diagnose(
        &self,
        board: &Board<P>,
        response: &Response,
        state: State,
    ) -> Result<Option<Pitfall>, StressError> {
        let (mut runner, limits) = (self.runner(), hasty(self.site.settings.limits));
        let suspects = suspects(board, response);
        let pools = POOLS.iter().filter(|_| !suspects.is_empty());
        let pools = pools.flat_map(|&(side, count)| {
            self.course.sample(Profile::Pitfalls, &self.course.bounds.up_to(side), count)
        });
        let pool: Vec<_> = pools.map(Probe::new).collect();
        'suspects: for (suspect, swap) in suspects {
            let Some(probes) = telling(&pool, suspect) else { continue };
            for probe in probes {
                let response = runner.ask(
                    &with_labels_swapped(&probe.board, swap),
                    state.max(State::Renewed),
                    limits,
                )?;
                if !agrees(&response, probe.mistaken[suspect]) {
                    continue 'suspects;
                }
            }
            return Ok(Some(Pitfall::all::<P>()[suspect]));
        }
        Ok(None)
    }
}

/// The pitfalls that explain one response, each with the letters that have to change places for that.
fn suspects<P: Puzzle>(board: &Board<P>, response: &Response) -> Vec<(usize, [u8; 2])> {
    let mut suspects = Vec::new();
    for (place, pitfall) in Pitfall::all::<P>().iter().enumerate() {
        let any_letter = labels(board.rows().flatten()).map(|letter| [letter, MARKER.1]);
        for swap in if pitfall.name == MARKER.0 { any_letter.collect() } else { vec![[0, 0]] } {
            let mistaken = with_labels_swapped(board, swap).mistaken_answers().nth(place);
            suspects.extend(mistaken.filter(|&(_, answer)| agrees(response, answer)).map(|_| (place, swap)));
        }
    }
    suspects
}

fn agrees(response: &Response, mistaken: Option<u16>) -> bool {
    match (response, mistaken) {
        (Response::Answer(actual, _), Some(answer)) => *actual == Actual::Number(answer.into()),
        (Response::Fault(fault), None) => fault.verdict != Verdict::CompileError,
        _ => false,
    }
}

/// The boards that tell a pitfall from the rules and from the others, if the pool has enough.
fn telling<P: Puzzle>(pool: &[Probe<P>], suspect: usize) -> Option<Vec<&Probe<P>>> {
    let is_harmed = |probe: &&Probe<P>| probe.mistaken[suspect] != Some(probe.right);
    let mut chosen: Vec<_> = pool.iter().filter(is_harmed).take(AGAINST_RULES).collect();
    if chosen.len() < AGAINST_RULES / 4 {
        return None;
    }
    chosen.extend(pool.iter().filter(|probe| !is_harmed(probe)).take(AGAINST_RULES));
    for rival in 0..Pitfall::all::<P>().len() {
        let differing = pool.iter().filter(|probe| probe.mistaken[rival] != probe.mistaken[suspect]);
        let (answered, unanswered): (Vec<_>, Vec<_>) =
            differing.partition(|probe| probe.mistaken[suspect].is_some());
        chosen.extend(answered.into_iter().chain(unanswered).take(AGAINST_EACH_RIVAL));
    }
    let (mut answered, unanswered): (Vec<_>, Vec<_>) =
        chosen.into_iter().partition(|probe| probe.mistaken[suspect].is_some());
    answered.extend(unanswered.into_iter().take(MOST_UNANSWERED));
    Some(answered)
}
