//! The fewest sets that together hold every item.

use bitvec::prelude::*;

/// Branches to explore before settling for the best cover so far.
const BUDGET: usize = 200_000;

/// The places of the chosen sets, in order. Items that are in no set are left out of account, and of
/// two equal sets the earlier is chosen.
pub(super) fn smallest(sets: &[BitVec]) -> Vec<usize> {
    let is_outdone = |place: usize| {
        let holds = |outer: &BitVec, inner: &BitVec| inner.iter_ones().all(|item| outer[item]);
        let own = &sets[place];
        sets.iter()
            .enumerate()
            .any(|(at, other)| at != place && holds(other, own) && (at < place || other != own))
    };
    let useful: Vec<usize> = (0..sets.len()).filter(|&place| !is_outdone(place)).collect();
    let Some(all) = sets.iter().cloned().reduce(|all, set| all | set) else { return Vec::new() };
    let mut search =
        Search { sets, useful: &useful, chosen: Vec::new(), best: useful.clone(), budget: BUDGET };
    search.extend(&all);
    search.best.sort_unstable();
    search.best
}

struct Search<'a> {
    sets: &'a [BitVec],
    useful: &'a [usize],
    chosen: Vec<usize>,
    best: Vec<usize>,
    budget: usize,
}

impl Search<'_> {
    fn extend(&mut self, missing: &BitVec) {
        let (sets, useful) = (self.sets, self.useful);
        let holders = |item: usize| useful.iter().copied().filter(move |&place| sets[place][item]);
        // Some set must hold the rarest item, and that leaves the fewest to try.
        let Some(rarest) = missing.iter_ones().min_by_key(|&item| holders(item).count()) else {
            return self.best.clone_from(&self.chosen);
        };
        let mut branches: Vec<_> =
            holders(rarest).map(|place| (place, missing.clone() & !sets[place].clone())).collect();
        branches.sort_by_key(|(_, rest)| rest.count_ones());
        for (place, rest) in branches {
            if self.chosen.len() + 1 + usize::from(rest.any()) >= self.best.len() || self.budget == 0 {
                return;
            }
            self.budget -= 1;
            self.chosen.push(place);
            self.extend(&rest);
            self.chosen.pop();
        }
    }
}

#[cfg(test)]
mod tests {
    use bitvec::prelude::*;

    use super::smallest;

    fn sets(rows: &[&str]) -> Vec<BitVec> {
        rows.iter().map(|row| row.bytes().map(|item| item == b'#').collect()).collect()
    }

    #[test]
    fn it_beats_taking_the_largest_set_first() {
        assert_eq!(smallest(&sets(&[".####.", "###...", "...###"])), [1, 2]);
    }

    #[test]
    fn it_prefers_the_earlier_of_equals_and_ignores_what_nothing_holds() {
        assert_eq!(smallest(&sets(&["#...", "##..", "##..", "..#."])), [1, 3]);
        assert_eq!(smallest(&sets(&["..", ".."])), [0; 0]);
        assert_eq!(smallest(&[]), [0; 0]);
    }
}
