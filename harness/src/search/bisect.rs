//! Picks few items out of many, given only a test of whether a set of them is enough.
//!
//! The shortest prefix that is enough ends in an item that is needed. That item is kept, and the search repeats
//! among those before it: `k` of `n` items cost about `k log n` tests, run two at a time.

/// At most `limit` of `choices` that are enough, preferring earlier ones. `test` answers `None` for a set that is
/// enough, and otherwise may name the choices that it would add first.
pub fn fewest<T: Clone + PartialEq + Sync + Send>(
    mut choices: Vec<T>,
    limit: usize,
    test: impl Fn(&[T]) -> Option<Vec<T>> + Sync,
) -> Option<Vec<T>> {
    let mut chosen = Vec::new();
    while let Some(hints) = test(&chosen) {
        if chosen.len() == limit || choices.is_empty() {
            return None;
        }
        choices.sort_by_cached_key(|choice| hints.iter().position(|hint| hint == choice).unwrap_or(usize::MAX));
        let hinted = choices.iter().take_while(|choice| hints.contains(choice)).count();
        let enough = |length: usize| test(&[&chosen, &choices[..length]].concat()).is_none();
        choices.truncate(shortest(choices.len(), hinted, enough)?);
        chosen.extend(choices.pop());
    }
    Some(chosen)
}

/// A length up to `all` that is `enough` while the one before it is not, given that 0 is not. The first tests bet on
/// its being within `likely`.
fn shortest(all: usize, likely: usize, enough: impl Fn(usize) -> bool + Sync) -> Option<usize> {
    let (mut short, mut long) = (0, all + 1);
    let mut bets = [(likely > 0).then_some((1, likely)), Some((all.div_ceil(2), all))].into_iter().flatten();
    while long - short > 1 {
        let third = (long - short).div_ceil(3);
        let bet = bets.next().filter(|_| long > all);
        let (low, high) = bet.unwrap_or((short + third, long - third));
        let (low, high) = (low.max(short + 1), high.max(short + 1));
        match rayon::join(|| enough(low), || high != low && enough(high)) {
            (true, _) => long = low,
            (false, true) => (short, long) = (low, high),
            (false, false) => short = high,
        }
    }
    (long <= all).then_some(long)
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use super::*;

    #[test]
    fn finds_every_threshold_whatever_the_bet() {
        for all in 1..14 {
            for likely in 0..=all {
                for answer in 1..=all + 1 {
                    assert_eq!(shortest(all, likely, |length| length >= answer), (answer <= all).then_some(answer));
                }
            }
        }
    }

    #[test]
    fn a_good_hint_saves_tests() {
        let tests_with = |hint: u32| {
            let tests = AtomicUsize::new(0);
            let found = fewest((0..1000).collect(), 8, |chosen| {
                tests.fetch_add(1, Ordering::Relaxed);
                (!chosen.contains(&777)).then(|| vec![hint])
            });
            assert_eq!(found, Some(vec![777]));
            tests.into_inner()
        };
        assert_eq!(tests_with(777), 3);
        assert!(tests_with(5) < 20);
    }

    #[test]
    fn gives_up_past_the_limit() {
        let needs_three = |chosen: &[u32]| (![2, 5, 7].iter().all(|item| chosen.contains(item))).then(Vec::new);
        assert_eq!(fewest((0..10).collect(), 3, needs_three), Some(vec![7, 5, 2]));
        assert_eq!(fewest((0..10).collect(), 2, needs_three), None);
    }
}
