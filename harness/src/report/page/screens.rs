//! Thumbnails of what the plays showed, chosen to be as unlike each other as possible.

use std::convert::Infallible;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use maud::{Markup, html};
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use v32_emu::Snapshot;
use v32_emu::devices::{SCREEN_HEIGHT, SCREEN_WIDTH};
use v32_emu::screen::{Screen, Textures};

use crate::cli::style::count;
use crate::game::{self, Game};
use crate::picture;
use crate::play::{Kind, Playbook};
use crate::pool::Pool;

const MAX_SHOWN: usize = 16;
/// They are chosen among the ends of this many explorations, and about this many moments of gameplay.
const EXPLORATIONS: usize = 48;
const MOMENTS: u64 = 24;
/// How long the picture at the end of a play waits for a whole frame.
const MAX_EXTRA_FRAMES: u32 = 8;
/// How many times smaller than the screen a thumbnail is, and the sketch that it is compared by.
const THUMBNAIL: usize = 2;
const SKETCH: usize = 20;

struct Shot {
    play: String,
    /// Since power-on.
    frame: u64,
    thumbnail: Vec<u8>,
    sketch: Vec<u8>,
}

pub fn gallery(game: &Game, book: &Playbook, textures: &Textures) -> Markup {
    let shots = most_varied(shoot(game, book, textures));
    let (width, height) = (SCREEN_WIDTH / THUMBNAIL, SCREEN_HEIGHT / THUMBNAIL);
    let pictures: Vec<Vec<u8>> = shots.par_iter().map(|shot| picture::png(width, height, &shot.thumbnail)).collect();
    html! {
        div.gallery {
            @for (shot, picture) in shots.iter().zip(pictures) {
                @let caption = format!("{}, frame {}", shot.play, count(shot.frame));
                figure {
                    img width=(width) height=(height) alt=(caption)
                        src={ "data:image/png;base64," (BASE64_STANDARD.encode(picture)) };
                    figcaption { (caption) }
                }
            }
        }
    }
}

fn shoot(game: &Game, book: &Playbook, textures: &Textures) -> Vec<Shot> {
    let ends: Vec<usize> = book.last_plays().filter(|&index| book.plays[index].kind != Kind::Gameplay).collect();
    let chosen = ends.iter().step_by(ends.len().div_ceil(EXPLORATIONS).max(1));
    let chosen: FxHashSet<&str> = chosen.map(|&index| book.plays[index].name.as_str()).collect();
    let interval = book.gameplay().frames().div_ceil(MOMENTS);
    let book = book.only(|play| play.kind == Kind::Gameplay || chosen.contains(play.name.as_str()));

    let Ok(shots) = book.walk(&Pool::new(|| game.console()), |console, visit| {
        let earlier: Option<&(Snapshot, Screen, u64)> = visit.earlier;
        game.begin(console, visit.play, earlier.map(|earlier| &earlier.0));
        let mut screen = earlier.map_or_else(|| Screen::new(textures.clone()), |earlier| earlier.1.clone());
        let (mut frame, mut shots, mut is_due) = (earlier.map_or(0, |earlier| earlier.2), Vec::new(), false);
        let mut run = |pads, screen: &mut Screen| {
            frame += 1;
            let ran = game::run_frame(console, pads, screen);
            (frame, ran.waited || ran.end.is_some())
        };
        let mut shoot = |frame, screen: &mut Screen| {
            let (thumbnail, sketch) = (shrink(screen.rgba(), THUMBNAIL), shrink(screen.rgba(), SKETCH));
            shots.push(Shot { play: visit.play.name.clone(), frame, thumbnail, sketch });
        };
        // A frame that overruns is half drawn, so a picture waits for the next whole one.
        for pads in visit.play.inputs() {
            let (frame, is_whole) = run(pads, &mut screen);
            is_due |= visit.play.kind == Kind::Gameplay && frame % interval == 0;
            if is_whole && std::mem::take(&mut is_due) {
                shoot(frame, &mut screen);
            }
        }
        if visit.is_last {
            let mut more = std::iter::repeat_with(|| run(Default::default(), &mut screen)).zip(1..);
            let whole = more.find(|&((_, is_whole), extra)| is_whole || extra == MAX_EXTRA_FRAMES);
            shoot(whole.expect("the frames go on").0.0, &mut screen);
        }
        Ok::<_, Infallible>(((console.snapshot(), screen, frame), shots))
    });
    shots.into_iter().flatten().collect()
}

/// The screen with each square of `factor` pixels averaged into one.
fn shrink(rgba: &[u8], factor: usize) -> Vec<u8> {
    let width = SCREEN_WIDTH / factor;
    let mut sums = vec![[0; 4]; width * (SCREEN_HEIGHT / factor)];
    for (y, row) in rgba.as_chunks::<4>().0.chunks(SCREEN_WIDTH).enumerate() {
        for (sum, pixels) in sums[y / factor * width..].iter_mut().zip(row.chunks(factor)) {
            pixels.iter().for_each(|pixel| *sum = std::array::from_fn(|part| sum[part] + usize::from(pixel[part])));
        }
    }
    sums.as_flattened().iter().map(|sum| (sum / (factor * factor)) as u8).collect()
}

/// Starts with the first, and keeps adding the one that is farthest from all that it has. The order stays.
fn most_varied(shots: Vec<Shot>) -> Vec<Shot> {
    let distance = |a: &Shot, b: &Shot| a.sketch.iter().zip(&b.sketch).map(|(a, b)| u32::from(a.abs_diff(*b))).sum();
    let (mut nearest, mut is_kept) = (vec![u32::MAX; shots.len()], vec![false; shots.len()]);
    for _ in 0..MAX_SHOWN {
        let farthest = (0..shots.len()).rev().filter(|&index| nearest[index] > 0).max_by_key(|&index| nearest[index]);
        let Some(farthest) = farthest else { break };
        is_kept[farthest] = true;
        for (nearest, shot) in nearest.iter_mut().zip(&shots) {
            *nearest = u32::min(*nearest, distance(shot, &shots[farthest]));
        }
    }
    shots.into_iter().zip(is_kept).filter_map(|(shot, is_kept)| is_kept.then_some(shot)).collect()
}
