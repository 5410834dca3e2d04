//! The speed of the console, in guest cycles a second, each time from a new console and with compilation included.
//!
//! `V32_BENCH_PROGRAM` names a `.asm`, `.vbin` or `.v32` file to measure instead of the corpus, and
//! `V32_BENCH_FRAMES` sets the length of the play.

use std::env;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use v32_emu::media::Cartridge;
use v32_emu::{Console, Engine, Frame, Machine, ReplayStop, Setup};
use v32_harness::assets::AssetSource;
use v32_harness::play::Play;
use v32_harness::source::Source;

const CORPUS: [&str; 3] = ["raycaster", "platformer", "bytecode"];
const FRAMES: u32 = 1800;
/// How often the player reads the counts.
const FRAMES_PER_DRAIN: usize = 16;

struct Game {
    cartridge: Cartridge,
    play: Play,
}

impl Game {
    fn load(path: &Path) -> v32_harness::Result<Game> {
        let source = Source::load(path)?;
        let cartridge = Cartridge::new(source.words.clone(), AssetSource::find(&source, None)?.assets()?);
        let frames = env::var("V32_BENCH_FRAMES").map_or(FRAMES, |text| text.parse().expect("a number of frames"));
        Ok(Game { cartridge, play: Play::random(1, frames) })
    }

    fn console(&self, engine: Engine) -> Console {
        Console::new(&self.cartridge, &Setup::default(), engine)
    }

    /// Has `run_frame` run each frame of the play, and returns the cycles.
    fn play(&self, console: &mut Console, mut run_frame: impl FnMut(&mut Console, usize) -> Frame) -> u64 {
        let frames = self.play.inputs().enumerate().map(|(number, pads)| {
            console.hold(0, pads[0].0);
            u64::from(run_frame(console, number).cycles)
        });
        frames.sum()
    }

    fn run(&self, engine: Engine) -> u64 {
        self.play(&mut self.console(engine), |console, _| console.run_frame(&mut ()))
    }

    fn count(&self) -> u64 {
        let (mut console, mut runs) = (self.console(Engine::Jit), 0);
        console.machine.set_counting(true);
        self.play(&mut console, |console, number| {
            if number % FRAMES_PER_DRAIN == 0 {
                console.machine.drain_counts(|_, tally| runs += tally.runs);
            }
            console.run_frame(&mut ())
        });
        runs
    }

    /// The time of a replay, without that of the recording that goes a frame ahead of it.
    fn replay(&self) -> Duration {
        let mut machine = Machine::new(&self.cartridge.program, None, Engine::Jit);
        let (mut events, mut time) = (Vec::new(), Duration::ZERO);
        self.play(&mut self.console(Engine::Jit), |console, _| {
            events.clear();
            let frame = console.run_frame(&mut events);
            let start = Instant::now();
            assert_eq!(machine.replay(&events, u64::MAX).stop, ReplayStop::Matched);
            time += start.elapsed();
            frame
        });
        time
    }
}

fn programs() -> Vec<PathBuf> {
    let corpus = |name| Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../corpus/{name}/{name}.asm"));
    env::var_os("V32_BENCH_PROGRAM").map_or_else(|| CORPUS.map(corpus).into(), |path| vec![path.into()])
}

fn emulator(criterion: &mut Criterion) {
    for path in programs() {
        let game = Game::load(&path).unwrap_or_else(|error| panic!("{error}"));
        let mut group = criterion.benchmark_group(path.file_stem().unwrap_or_default().to_string_lossy());

        let mut console = game.console(Engine::Jit);
        let cycles = game.play(&mut console, |console, _| console.run_frame(&mut ()));
        group.bench_function("frame, snapshot and restore", |bencher| {
            let start = console.snapshot();
            bencher.iter(|| {
                console.run_frame(&mut ());
                let end = console.snapshot();
                console.restore(&start);
                end
            });
        });
        group.bench_function("reset", |bencher| bencher.iter(|| console.reset(&game.cartridge, &Setup::default())));

        group.sample_size(10).throughput(Throughput::Elements(cycles));
        group.bench_function("jit", |bencher| bencher.iter(|| game.run(Engine::Jit)));
        group.bench_function("jit with counts", |bencher| bencher.iter(|| game.count()));
        group.bench_function("replay", |bencher| bencher.iter_custom(|times| (0..times).map(|_| game.replay()).sum()));
        group.bench_function("interpreter", |bencher| bencher.iter(|| game.run(Engine::Interpreter)));
    }
}

criterion_group!(benches, emulator);
criterion_main!(benches);
