//! The values of a made-up state: arguments, port reads, and the first read of each word of memory.
//!
//! They are kept on a tape in the order in which the original asks for them, so a run can be repeated up to some
//! point with one of them changed. What earlier runs did with the values from one instruction shapes its next ones.

use rand::Rng;
use rand::seq::IndexedRandom;
use rustc_hash::FxHashMap;

use super::Random;
use crate::shadow::Word;

/// Made-up objects lie this far apart, in the heap.
const OBJECT_WORDS: u32 = 0x400;
const OBJECTS: std::ops::Range<u32> = 0x400..0x800;
const MAX_REVISIONS: u32 = 2;
const MAX_FAVOURITES: usize = 8;
const EDGE_INTEGERS: [i32; 8] = [-1, -2, 255, 256, 65_536, i32::MAX, i32::MIN, i32::MIN + 1];
const EDGE_FLOATS: [f32; 8] = [0.0, -0.0, 1.0, -1.0, 0.5, 1e-30, 3e9, -1e30];

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Sort {
    #[default]
    Integer,
    Float,
    Pointer,
    Code,
}

/// What is known of the values that one instruction asks for.
#[derive(Default)]
struct Habit {
    sort: Sort,
    /// Values that took some branch the other way.
    favourites: Vec<u32>,
    /// Once a value has ended a run early: the size that later ones stay below, and whether they avoid zero.
    limit: Option<u32>,
    is_divisor: bool,
    /// Whether a callee that is checked by itself asks for them, the value that gets through it quickest, and how
    /// often that has been revised.
    is_foreign: bool,
    quickest: Option<u32>,
    revisions: u32,
}

#[derive(Clone, Copy)]
pub struct Input {
    pub word: Word,
    /// The index of its habit.
    source: u32,
    /// Where in memory it was read, if it was.
    address: Option<u32>,
}

/// How new values are chosen in one run.
#[derive(Clone, Copy, Default)]
pub struct Style {
    /// One value in so many is an extreme one, and none if this is zero.
    pub wild: u32,
    /// Whether callees that are checked by themselves get the values that make their loops and branches short.
    pub quiet: bool,
}

/// Whether a run has shown that values were badly chosen, and in whose code.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lesson {
    None,
    Foreign,
    Own,
}

pub struct Inputs<'a> {
    pub tape: Vec<Input>,
    /// How much of the tape this run has used.
    pub used: usize,
    pub style: Style,
    pub lesson: Lesson,
    /// By address, the words of the tape that the run has not come to since it left the tape's path.
    spare: FxHashMap<u32, Word>,
    habits: Vec<Habit>,
    by_key: FxHashMap<u64, u32>,
    /// The addresses that a call through a register may go to.
    targets: &'a [Word],
}

impl<'a> Inputs<'a> {
    pub fn new(targets: &'a [Word]) -> Inputs<'a> {
        let (tape, style, spare, habits, by_key) = Default::default();
        Inputs { tape, used: 0, style, lesson: Lesson::None, spare, habits, by_key, targets }
    }

    pub fn rewind(&mut self, tape: &[Input], style: Style) {
        self.tape.clear();
        self.spare.clear();
        self.tape.extend_from_slice(tape);
        (self.used, self.style, self.lesson) = (0, style, Lesson::None);
    }

    /// The next value, for the instruction that `key` stands for. Once the run has left the tape's path, the rest of
    /// the tape serves only for words of memory that are read anyway.
    pub fn next(&mut self, key: u64, address: Option<u32>, is_foreign: bool, random: &mut Random) -> Word {
        let source = *self.by_key.entry(key).or_insert_with(|| {
            self.habits.push(Habit::default());
            self.habits.len() as u32 - 1
        });
        if self.tape.get(self.used).is_none_or(|input| input.source != source) {
            self.set_rest_aside();
            self.habits[source as usize].is_foreign = is_foreign;
            let habit = &self.habits[source as usize];
            let zero = (habit.sort == Sort::Integer && !habit.is_divisor).then_some(0);
            let quickest = habit.quickest.or(zero).filter(|_| is_foreign && self.style.quiet).map(Word::number);
            let word = address.and_then(|address| self.spare.get(&address)).copied().or(quickest);
            let word = word.unwrap_or_else(|| self.draw(habit, self.style.wild, random));
            self.tape.push(Input { word, source, address });
        }
        self.tape[self.used].address = address;
        self.used += 1;
        self.tape[self.used - 1].word
    }

    fn set_rest_aside(&mut self) {
        self.spare.extend(self.tape.drain(self.used..).filter_map(|input| Some((input.address?, input.word))));
    }

    /// Ends the tape, and returns the words of memory that it held beyond. A candidate that wrongly goes the way that
    /// the tape's run went then finds what that run found.
    pub fn finish(&mut self) -> impl Iterator<Item = (u32, Word)> {
        self.set_rest_aside();
        self.spare.iter().map(|(&address, &word)| (address, word))
    }

    fn draw(&self, habit: &Habit, wild: u32, random: &mut Random) -> Word {
        let is_wild = wild > 0 && habit.limit.is_none() && !habit.is_divisor && random.random_ratio(1, wild);
        let favourite = habit.favourites.choose(random).copied();
        let favourite = favourite.filter(|_| random.random_ratio(1, if habit.limit.is_some() { 8 } else { 3 }));
        Word::number(match (habit.sort, favourite, habit.limit) {
            (Sort::Code, ..) => return self.targets.choose(random).copied().unwrap_or_default(),
            (_, Some(favourite), _) => favourite,
            (Sort::Pointer, ..) if is_wild => OBJECTS.start * OBJECT_WORDS + random.random_range(0..3),
            (Sort::Pointer, ..) => random.random_range(OBJECTS) * OBJECT_WORDS,
            (Sort::Float, ..) if is_wild => EDGE_FLOATS.choose(random).map_or(0, |edge| edge.to_bits()),
            (Sort::Float, _, Some(limit)) => (random.random_range(0.25..1.0) * limit as f32).to_bits(),
            (Sort::Float, ..) => {
                (random.random_range(-0.3..1.0) * [2.0_f32, 20.0, 300.0][random.random_range(0..3)]).to_bits()
            }
            (Sort::Integer, _, Some(limit)) => random.random_range(u32::from(habit.is_divisor)..=limit),
            (Sort::Integer, ..) if is_wild && random.random() => {
                EDGE_INTEGERS.choose(random).map_or(0, |&edge| edge as u32)
            }
            (Sort::Integer, ..) if is_wild => random.random_range(-300..1000_i32) as u32,
            (Sort::Integer, ..) => {
                [0, 1, random.random_range(2..5), random.random_range(2..24)][random.random_range(0..4)]
            }
        })
    }

    fn habit(&mut self, index: usize) -> &mut Habit {
        &mut self.habits[self.tape[index].source as usize]
    }

    /// The value at `index` is used as this sort. The first use decides, unless the value is called.
    pub fn learn(&mut self, index: usize, sort: Sort) {
        let habit = self.habit(index);
        if habit.sort != sort && (habit.sort == Sort::Integer || sort == Sort::Code) {
            *habit = Habit { sort, is_foreign: habit.is_foreign, ..Habit::default() };
            self.lesson =
                if habit.is_foreign && sort != Sort::Code { Lesson::Foreign } else { Lesson::Own }.max(self.lesson);
        }
    }

    /// With `value` at `index`, a callee would have taken a shortcut. One that `is_stuck` has the last word.
    pub fn hasten(&mut self, index: usize, value: u32, is_stuck: bool) {
        let habit = self.habit(index);
        if habit.is_foreign && (is_stuck || habit.revisions < MAX_REVISIONS) && habit.quickest != Some(value) {
            (habit.quickest, habit.revisions) =
                (Some(value), if is_stuck { MAX_REVISIONS } else { habit.revisions + 1 });
            self.lesson = self.lesson.max(Lesson::Foreign);
        }
    }

    /// The value at `index` has taken a run somewhere new.
    pub fn favour(&mut self, index: usize, random: &mut Random) {
        let value = self.tape[index].word.value;
        let favourites = &mut self.habit(index).favourites;
        match favourites.len() {
            _ if favourites.contains(&value) => {}
            MAX_FAVOURITES => favourites[random.random_range(0..MAX_FAVOURITES)] = value,
            _ => favourites.push(value),
        }
    }

    /// The value at `index` may have ended the run early. Returns a tamer one.
    pub fn blame(&mut self, index: usize, random: &mut Random) -> Word {
        let value = self.tape[index].word.value;
        let habit = self.habit(index);
        habit.favourites.retain(|&favourite| favourite != value);
        let size = if habit.sort == Sort::Float { f32::from_bits(value).abs() as u32 } else { value };
        habit.quickest.take_if(|quickest| *quickest == value);
        habit.is_divisor |= value == 0;
        habit.limit = Some(match (habit.sort, size) {
            (Sort::Float, 0) => 64,
            (_, 0) => habit.limit.unwrap_or(8),
            _ => habit.limit.unwrap_or(8).min(size - 1).max(1),
        });
        if value == 1 { Word::number(0) } else { self.redraw(index, 0, random) }
    }

    pub fn redraw(&self, index: usize, wild: u32, random: &mut Random) -> Word {
        self.draw(&self.habits[self.tape[index].source as usize], wild, random)
    }
}
