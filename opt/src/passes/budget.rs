//! Sets the one [`Price`] at which all passes trade words for cycles.
//!
//! In most games a few loops hold the cycles, and a fixed price leaves the program smaller than it came. Where the
//! cycles are spread wide, the price is raised until a forecast of inlining and unrolling fits the budget.

use cranelift_entity::SecondaryMap;

use super::inline::{Inliner, Offer};
use crate::analysis::Price;
use crate::ir::{Cfg, Func, Loops, Module};

/// The part of all cycles that doubling the code must save. An estimate is trusted less than a profile.
const WITH_PROFILE: f64 = 0.01;
const WITH_ESTIMATE: f64 = 0.015;
/// The code may grow back to this part of the input's words, by no more than `MAX_GROWTH` and a twentieth of them,
/// which bounds the time as well; and a small program by `MIN_GROWTH` in any case.
const BUDGET: f64 = 0.9;
const MIN_GROWTH: f64 = 500.0;
const MAX_GROWTH: f64 = 15_000.0;

struct Forecast {
    func: Func,
    pinned: bool,
    words: u32,
    offers: Vec<Offer>,
    /// The rounds and words of each innermost loop.
    loops: Vec<(f64, f64)>,
}

pub fn set_price(module: &Module, inliner: &Inliner, input_words: u32, profiled: bool) -> Price {
    let order = module.call_order();
    let forecast = |&func: &Func| {
        let f = module.routines[func].function()?;
        let cfg = Cfg::new(f);
        let loops = Loops::new(f, &cfg);
        let innermost = loops.all.iter().filter(|(_, data)| data.is_innermost);
        let loops = innermost.map(|(id, data)| (cfg.weight(data.header), f64::from(loops.words(f, id)))).collect();
        let pinned = module.routines[func].is_pinned();
        Some(Forecast { func, pinned, words: f.words(), offers: inliner.offers(f, module), loops })
    };
    let functions: Vec<Forecast> = order.waves.iter().flatten().filter_map(forecast).collect();
    let (least, input) = (words_at(&functions, inliner, Price::NEVER), f64::from(input_words));
    let budget = least + (BUDGET * input - least).clamp(MIN_GROWTH, MAX_GROWTH + input / 20.0);
    let prices =
        std::iter::successors(Some(Price::new(module, if profiled { WITH_PROFILE } else { WITH_ESTIMATE })), |price| {
            Some(Price(price.0 * 1.3))
        });
    prices.take(100).find(|&price| words_at(&functions, inliner, price) <= budget).unwrap_or(Price::NEVER)
}

/// `functions` has callees first.
fn words_at(functions: &[Forecast], inliner: &Inliner, price: Price) -> f64 {
    #[derive(Clone, Copy, Default)]
    struct Outlook {
        words: u32,
        unrolled: f64,
        copies: u32,
        called: bool,
    }
    let mut outlooks = SecondaryMap::<Func, Outlook>::new();
    for function in functions {
        let mut words = function.words;
        for offer in &function.offers {
            let callee = &mut outlooks[offer.callee];
            let growth = inliner.judge(offer, callee.words, words, price);
            words += growth.unwrap_or(0);
            callee.copies += u32::from(growth.is_some());
            callee.called |= growth.is_none();
        }
        // The best number of copies is where one more saves just its price.
        let copies =
            |&(rounds, words): &(f64, f64)| words * ((2.0 * rounds / (price.0 * words)).sqrt().clamp(1.0, 8.0) - 1.0);
        (outlooks[function.func].words, outlooks[function.func].unrolled) =
            (words, function.loops.iter().map(copies).sum());
    }
    let total = |function: &Forecast| {
        let Outlook { words, unrolled, copies, called } = outlooks[function.func];
        let stays = function.pinned || called || copies == 0;
        f64::from(if stays { words } else { 0 }) + unrolled * f64::from(copies.max(1)).sqrt()
    };
    functions.iter().map(total).sum()
}
