//! The contract: what replay takes to be the same, and what it does not.

use v32_emu::{End, Event};
use v32_harness::free_run::Pace;
use v32_harness::play::Playbook;
use v32_harness::replay::{Comparison, Cycles, Difference, compare};

use crate::common::{game, words};

fn replay(a: &str, b: &str, frames: u32) -> Result<Comparison, Box<Difference>> {
    compare(&game(a), &words(b), &Playbook::random(1, frames))
}

/// A frame loop that spends `2 * turns` cycles before `body`.
fn looping(turns: u32, body: &str) -> String {
    format!("_frame:\nmov R1, {turns}\n_spin:\nisub R1, 1\njt R1, _spin\n{body}\nwait\njmp _frame")
}

#[test]
fn a_game_that_lags_and_reads_the_cycle_counter_stays_in_step() {
    let body = "in R0, TIM_CycleCounter\nout GPU_ClearColor, R0";
    let comparison = replay(&looping(200_000, body), &looping(10, body), 20).unwrap();
    assert_eq!(comparison.percentile(100), Cycles { original: 400_005, candidate: 25 });
    assert_eq!((comparison.frames(), comparison.work().count()), (20, 10));
}

#[test]
fn writes_are_compared_by_their_effect() {
    let select = |region: u32| looping(1, &format!("out GPU_SelectedRegion, {region}"));
    assert!(replay(&select(0x2000_0010), &select(0x2000_0020), 3).is_ok());
    assert!(replay(&select(0x2000_0010), &select(7), 3).is_err());
}

#[test]
fn a_difference_has_its_frame_and_both_instructions() {
    let counting =
        |step: &str| format!("_frame:\niadd R5, 1\nmov R0, R5\n{step}\nout GPU_ClearColor, R0\nwait\njmp _frame");
    let found = replay(&counting(""), &counting("imin R0, 6"), 30).unwrap_err();
    assert_eq!((found.frame, found.original.address, found.candidate.address), (7, 0x2000_0003, 0x2000_0005));
    assert_eq!(
        found.to_string(),
        "in frame 7: write 0x00000006 to GPU_ClearColor, instead of write 0x00000007 to GPU_ClearColor"
    );
}

#[test]
fn the_end_and_the_card_are_behaviour() {
    let (divide, store) = ("mov R1, 0\nidiv R0, R1", |value| format!("mov R0, {value}\nmov [0x30000000], R0\nhlt"));
    assert!(replay(divide, "imod R0, R1", 2).is_ok());
    assert_eq!(replay(divide, "hlt", 2).unwrap_err().candidate.event, Some(Event::End(End::Halt)));
    assert!(replay(&store(1), &store(2), 2).is_err());
}

#[test]
fn a_hang_on_one_side_is_a_difference() {
    let (hangs, goes_on) = ("wait\n_stuck:\njmp _stuck", "wait\nwait\nhlt");
    assert_eq!(replay(goes_on, hangs, 3).unwrap_err().candidate.event, None);
    assert_eq!(replay(hangs, goes_on, 3).unwrap_err().original.event, None);
    assert_eq!(replay(hangs, hangs, 3).unwrap().cycles(), Cycles { original: 1, candidate: 1 });
}

#[test]
fn work_that_outlasts_the_play_is_checked_but_not_counted() {
    let slow = |color| looping(1_000_000, &format!("out GPU_ClearColor, {color}"));
    assert!(replay(&slow(1), &slow(2), 2).is_err());
    assert_eq!(replay(&slow(1), &slow(1), 2).unwrap().cycles(), Cycles::default());
}

#[test]
fn plays_go_on_from_each_other_and_the_first_difference_is_reported() {
    let book =
        "v32opt plays 1\nplay idle\n5\nplay left after idle\n2 left\nplay late after idle\n4\n2 a\nplay early\n3 a";
    let book = Playbook::parse(book).unwrap();
    let on_a =
        |color| looping(1, &format!("in R0, INP_GamepadButtonA\nigt R0, 0\nimul R0, {color}\nout GPU_ClearColor, R0"));
    let found = compare(&game(&on_a(1)), &words(&on_a(2)), &book).unwrap_err();
    assert_eq!((found.play, found.frame), (2, 10));
    assert_eq!(compare(&game(&on_a(1)), &words(&on_a(1)), &book).unwrap().frames(), 16);
}

#[test]
fn a_free_run_tells_what_speed_changes() {
    let pace = |text: &str| Pace::measure(&game(text), &Playbook::random(1, 82));
    let (delay, none) = (pace(&looping(5_000_000, "")), pace(&looping(1, "")));
    assert_eq!((delay.dropped_frames, delay.longest_stall, none.dropped_frames), (80, 40, 0));
    assert!(delay.changes(&none)[0].contains("0 frames instead of 40"));
    assert!(none.changes(&none).is_empty());

    let clears = "out GPU_Command, GPUCommand_ClearScreen\n".repeat(10);
    let drawing = |turns| pace(&format!("{clears}{}", looping(turns, &format!("{clears}wait\nhlt"))));
    assert!(drawing(130_000).changes(&drawing(1))[0].contains("out of pixels in 1 frames instead of 0"));
}
