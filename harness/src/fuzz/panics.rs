//! Turns a panic of the optimizer into a value. Reducing one repeats it thousands of times, so it is not printed.

use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

thread_local! {
    /// While this thread is in [`catch`]: where it last panicked.
    static PLACE: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// The result of `work`, or the message and place of its panic. Other panics go to the hook that was there before.
pub fn catch<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            PLACE.with_borrow_mut(|place| match (place, panic.location()) {
                (Some(place), Some(location)) => *place = format!(" (at {location})"),
                _ => usual(panic),
            });
        }));
    });
    let outer = PLACE.replace(Some(String::new()));
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    let place = PLACE.replace(outer).unwrap_or_default();
    result.map_err(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        format!("{}{place}", text.unwrap_or_default())
    })
}

/// Runs `work` on a thread that also takes all of its parallel loops, which is faster for small programs and lets
/// [`catch`] see every panic.
pub fn on_one_thread<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(1).build().expect("a thread can start").install(work)
}
