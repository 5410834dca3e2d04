//! Turns the kept part of the archive into plays: one for each stretch without a fork.

use rustc_hash::FxHashSet;

use super::archive::Archive;
use crate::play::{self, Kind, Play, Playbook, Start};

/// A `required` play is cut where exploration leaves it, and its last piece keeps its name.
pub fn extract(archive: &Archive, required: &[Play]) -> Playbook {
    let part_of = |id: usize| archive.moments[id].play.filter(|&play| play < required.len());
    let kept = || archive.moments.iter().enumerate().filter(|(_, moment)| moment.is_kept);
    let mut followers = vec![0; archive.moments.len()];
    kept().filter_map(|(_, moment)| moment.parent).for_each(|parent| followers[parent.0] += 1);

    let mut plays: Vec<Play> = Vec::new();
    let mut play_of: Vec<Option<usize>> = vec![None; archive.moments.len()];
    let mut last_piece = vec![None; required.len()];
    for (id, moment) in kept() {
        let Some(parent) = moment.parent else { continue };
        let index = match play_of[parent.0] {
            Some(index) if followers[parent.0] == 1 && part_of(parent.0) == part_of(id) => index,
            earlier => {
                let start = earlier.map_or(Start::PowerOn(moment.conditions), Start::After);
                let kind = part_of(id).map_or(Kind::Exploration, |play| required[play].kind);
                let name = part_of(id).map_or("found", |play| &required[play].name).to_owned();
                plays.push(Play { name, kind, start, steps: Vec::new() });
                plays.len() - 1
            }
        };
        moment.steps.iter().for_each(|&step| play::append(&mut plays[index].steps, step));
        play_of[id] = Some(index);
        if let Some(play) = part_of(id) {
            last_piece[play] = Some(index);
        }
    }

    let whole: FxHashSet<usize> = last_piece.into_iter().flatten().collect();
    let taken: FxHashSet<String> = whole.iter().map(|&index| plays[index].name.clone()).collect();
    let mut numbers = 1..;
    for (_, play) in plays.iter_mut().enumerate().filter(|(index, _)| !whole.contains(index)) {
        let mut names = numbers.by_ref().map(|number: u32| format!("{}.{number}", play.name));
        play.name = names.find(|name| !taken.contains(name)).expect("there are numbers enough");
    }
    Playbook { made_for: None, plays }
}
