//! The file of plays, the player that writes it, and the profile that comes of it.

use proptest::prelude::*;
use v32_harness::coverage::Code;
use v32_harness::explore::explore;
use v32_harness::play::{Buttons, Kind, Playbook, Start};
use v32_harness::profile;
use v32_opt::asm;

use crate::common::{game, with_threads};

#[test]
fn a_file_edited_on_windows_reads_like_a_clean_one() {
    let clean =
        "v32opt plays 1\nplay boss\ntime 18:30:05\ncard none\npads 2\n60\n3 right+a left\nexplore x after boss\n1 - b";
    let edited = "\u{FEFF}# año\r\nV32OPT Plays 1\r\n\r\nPlay Boss\r\n\tTime 18:30:05 \r\nCARD None\r\npads 2\r\n60 - # wait\r\n\
                  3\tA+Right  Left\r\nexplore X after BOSS\r\n1 - B\r\n";
    let book = Playbook::parse(clean).unwrap();
    assert_eq!(Playbook::parse(edited).unwrap(), book);
    assert_eq!(book.plays[0].steps[1].pads, [Buttons::RIGHT | Buttons::A, Buttons::LEFT, Buttons::NONE, Buttons::NONE]);
    assert!(matches!(book.plays[0].start, Start::PowerOn(start) if start.second == 66_605 && !start.card));
    assert_eq!((book.plays[1].kind, book.from_power_on(1).frames()), (Kind::Exploration, 64));
}

#[test]
fn a_bad_line_names_its_cause() {
    let cases = [
        ("10 a", "before any `play NAME`"),
        ("play a\n10 jump", "unknown control `jump`"),
        ("play a\n10 left+right", "opposite directions"),
        ("play a\n0 a", "a number of frames from 1"),
        ("play a\n1.5 a", "not `1.5`"),
        ("play a\nstart 10", "unknown word `start`"),
        ("play a\npads 1\n5 right a", "2 gamepads, with 1 connected"),
        ("play a\n5\ncard none", "belongs above the input"),
        ("play a\ntime 25:00:00", "an hour from 0 to 23"),
        ("play a\nplay a", "already a play named `a`"),
        ("play a after a", "no play above is named `a`"),
        ("play a\n99999999\n99999999", "longer than"),
        ("# nothing", "holds no play"),
    ];
    for (body, cause) in cases {
        let error = Playbook::parse(&format!("v32opt plays 1\n{body}")).unwrap_err();
        assert!(error.cause.contains(cause) && error.line == 1 + body.lines().count(), "{body}: {error}");
    }
    assert!(Playbook::parse("v32opt plays 2\nplay a").unwrap_err().cause.contains("version `2`"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::with_cases(32) })]

    #[test]
    fn random_plays_read_back_and_extend_each_other(seed: u64, frames in 1..3000u32) {
        let book = Playbook::random(seed, frames);
        prop_assert_eq!(book.frames(), u64::from(frames));
        prop_assert_eq!(&Playbook::parse(&book.to_string()).unwrap(), &book);
        prop_assert!(Playbook::random(seed, 3000).plays[0].inputs().take(frames as usize).eq(book.plays[0].inputs()));
    }
}

/// A cursor that Right moves and Left or Up sends home, a secret behind A on entry 40, a hang on X, and code that
/// runs only without a card.
const MENU: &str = "
    in R0, MEM_Connected
    jt R0, _frame
    out GPU_ClearColor, 1
_frame:
    wait
    in R0, INP_GamepadButtonX
    igt R0, 0
_hang:
    jt R0, _hang
    mov R1, [0]
    in R0, INP_GamepadRight
    ieq R0, 1
    iadd R1, R0
    in R0, INP_GamepadLeft
    ilt R0, 0
    imul R1, R0
    in R0, INP_GamepadUp
    ilt R0, 0
    imul R1, R0
    mov [0], R1
    ieq R1, 40
    in R0, INP_GamepadButtonA
    ieq R0, 1
    and R0, R1
    jf R0, _frame
    out GPU_ClearColor, 2
    jmp _frame
_never_called:
    ret";

#[test]
fn the_player_gets_where_random_input_does_not_whatever_the_threads() {
    let (game, code) = (game(MENU), Code::new(&asm::parse(MENU).unwrap()));
    let missed = |book: &Playbook| {
        let coverage = code.coverage(profile::record(&game, book).tallies.into_keys());
        coverage.reachable - coverage.reached
    };
    let random = Playbook::random(1, 600);
    let play = |threads| with_threads(threads, || explore(&game, &code, &random, 1, 1, 3_000_000_000, |_, _| {}));
    let book = play(1);
    assert_eq!((missed(&random), missed(&book)), (3, 0));
    assert_eq!(play(3), book);
    assert_eq!(Playbook::parse(&book.to_string()).unwrap(), book);
    let whole = book.plays.iter().position(|play| play.name == "seed-1").unwrap();
    assert_eq!(book.from_power_on(whole), random.plays[0]);
}

#[test]
fn a_profile_weighs_heavy_frames_most_and_exploration_least() {
    // A frame loop with a long loop behind A, and another behind B.
    let part = |button| {
        format!(
            "in R0, INP_GamepadButton{button}\nigt R0, 0\njf R0, _{button}\nmov R1, 124000\n_spin{button}:\nisub R1, 1\njt R1, _spin{button}\n_{button}:\n"
        )
    };
    let game = game(&format!("_frame:\n{}{}wait\njmp _frame", part("A"), part("B")));
    let book = Playbook::parse("v32opt plays 1\nplay usual\n100\n2 a\nexplore rare\n1\n50 b").unwrap();
    let tallies = profile::record(&game, &book).tallies;
    let (first, in_heavy_frames, in_rare_frames) = (tallies[&0].runs, tallies[&5].runs, tallies[&16].runs);
    assert!((400..=440).contains(&first), "{first}");
    assert_eq!(in_heavy_frames, 2 * 15);
    assert!((1..in_heavy_frames / 4).contains(&in_rare_frames), "{in_rare_frames}");
}
