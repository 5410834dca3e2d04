//! Runs every play of a playbook once, on all cores, each from the state that the play before it left.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use super::{Play, Playbook};
use crate::pool::Pool;

/// One play, as [`Playbook::walk`] hands it out. `S` is the state that one play leaves to the next.
pub struct Visit<'a, S> {
    pub index: usize,
    pub play: &'a Play,
    /// `None` at power-on.
    pub earlier: Option<&'a S>,
    /// Whether no play follows this one.
    pub is_last: bool,
}

impl Playbook {
    /// The result of `visit` for each play, or the failure of the first play in the book that fails. `W` is what is
    /// worth keeping from play to play on a thread, such as a console.
    pub fn walk<W: Send, S: Send + Sync, R: Send, E: Send>(
        &self,
        workers: &Pool<W, impl Fn() -> W + Sync>,
        visit: impl Fn(&mut W, Visit<S>) -> Result<(S, R), E> + Sync,
    ) -> Result<Vec<R>, E> {
        let (mut roots, mut followers) = (Vec::new(), vec![Vec::new(); self.plays.len()]);
        for (index, play) in self.plays.iter().enumerate() {
            play.earlier().map_or(&mut roots, |earlier| &mut followers[earlier]).push(index);
        }
        let results: Vec<Mutex<Option<Result<R, E>>>> = self.plays.iter().map(|_| Mutex::default()).collect();
        let first_failure = AtomicUsize::new(usize::MAX);
        let run = |index: usize, earlier: Option<&S>| {
            if index > first_failure.load(Ordering::Relaxed) {
                return None;
            }
            let play = Visit { index, play: &self.plays[index], earlier, is_last: followers[index].is_empty() };
            let (state, result) = match workers.with(|worker| visit(worker, play)) {
                Ok((state, result)) => (Some(state), Ok(result)),
                Err(failure) => {
                    first_failure.fetch_min(index, Ordering::Relaxed);
                    (None, Err(failure))
                }
            };
            *results[index].lock().expect("no holder panics") = Some(result);
            state
        };
        rayon::scope(|scope| spawn(scope, &roots, None, &followers, &run));
        results.into_iter().map_while(|result| result.into_inner().expect("no holder panics")).collect()
    }
}

fn spawn<'a, S: Send + Sync + 'a>(
    scope: &rayon::Scope<'a>,
    plays: &[usize],
    earlier: Option<Arc<S>>,
    followers: &'a [Vec<usize>],
    run: &'a (impl Fn(usize, Option<&S>) -> Option<S> + Sync),
) {
    // A thread takes its newest task first, so this order runs the book roughly from the top.
    for &index in plays.iter().rev() {
        let earlier = earlier.clone();
        scope.spawn(move |scope| {
            if let Some(state) = run(index, earlier.as_deref()) {
                spawn(scope, &followers[index], Some(state.into()), followers, run);
            }
        });
    }
}
