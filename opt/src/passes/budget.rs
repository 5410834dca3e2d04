//! Sets the one [`Price`] at which all passes trade words for cycles.
//!
//! In most games a few loops hold the cycles, and a fixed price leaves the program smaller than it came. Where the
//! cycles are spread wide, the price rises until a forecast of inlining and unrolling fits the budget. The forecast
//! is renewed as functions take their real size.

use cranelift_entity::SecondaryMap;

use super::inline::{Inliner, Offer};
use crate::analysis::Price;
use crate::ir::{Callee, Cfg, Func, Loops, Module};

/// How freely words are spent.
struct Terms {
    /// The part of all cycles that doubling the code must save.
    share: f64,
    /// The part of the input's words that a large program may grow by, which bounds the time as well.
    growth: f64,
}

const WITH_PROFILE: Terms = Terms { share: 0.01, growth: 0.18 };
const WITH_ESTIMATE: Terms = Terms { share: 0.015, growth: 0.05 };
/// The code may grow back to this part of the input's words; a small program by `MIN_GROWTH` in any case, and a
/// large one by `FREE_GROWTH` beyond its terms.
const BUDGET: f64 = 0.9;
const MIN_GROWTH: f64 = 400.0;
const FREE_GROWTH: f64 = 15_000.0;
/// The words that all loop passes add, for each that unrolling alone would.
const LOOP_GROWTH: f64 = 1.5;

#[derive(Clone, Default)]
struct Forecast {
    pinned: bool,
    words: u32,
    offers: Vec<Offer>,
    /// The calls that stay, at any price.
    calls: Vec<Func>,
    /// The rounds and words of each innermost loop.
    loops: Vec<(f64, f64)>,
}

pub struct Budget {
    /// Callees first.
    order: Vec<Func>,
    forecasts: SecondaryMap<Func, Forecast>,
    lowest: Price,
    words: f64,
}

impl Budget {
    pub fn new(module: &Module, inliner: &Inliner, input_words: u32, profiled: bool) -> Budget {
        let order: Vec<Func> = module.call_order().waves.concat();
        let terms = if profiled { WITH_PROFILE } else { WITH_ESTIMATE };
        let lowest = Price::new(module, terms.share);
        let mut budget = Budget { order: order.clone(), forecasts: SecondaryMap::new(), lowest, words: 0.0 };
        budget.review(module, &order, Some(inliner));
        let (least, input) = (budget.words_at(Price::NEVER), f64::from(input_words));
        budget.words = least + (BUDGET * input - least).clamp(MIN_GROWTH, FREE_GROWTH + input * terms.growth);
        budget
    }

    /// Looks at these functions again; without an inliner, their calls are settled.
    pub fn review(&mut self, module: &Module, funcs: &[Func], inliner: Option<&Inliner>) {
        for &func in funcs {
            let routine = &module.routines[func];
            self.forecasts[func] = routine.function().map_or_else(Forecast::default, |f| {
                let cfg = Cfg::new(f);
                let loops = Loops::new(f, &cfg);
                let innermost = loops.all.iter().filter(|(_, data)| data.is_innermost);
                let offers = inliner.map_or_else(Vec::new, |inliner| inliner.offers(func, f, module));
                let direct = |callee| if let Callee::Direct(func) = callee { Some(func) } else { None };
                let mut calls: Vec<Func> = f.callees().filter_map(direct).collect();
                let offered: rustc_hash::FxHashSet<Func> = offers.iter().map(|offer| offer.callee).collect();
                calls.retain(|callee| !offered.contains(callee));
                Forecast {
                    pinned: routine.is_pinned(),
                    words: f.words(),
                    offers,
                    calls,
                    loops: innermost
                        .map(|(id, data)| (cfg.weight(data.header), f64::from(loops.words(f, id))))
                        .collect(),
                }
            });
        }
    }

    /// The lowest price at which the forecast fits, or comes near the least that is now possible.
    pub fn price(&self) -> Price {
        let words = self.words.max(self.words_at(Price::NEVER) * 1.02);
        let prices: Vec<Price> = (0..64).map(|step| Price(self.lowest.0 * 1.25f64.powi(step))).collect();
        if self.words_at(self.lowest) <= words {
            return self.lowest;
        }
        prices.get(prices.partition_point(|&price| self.words_at(price) > words)).copied().unwrap_or(Price::NEVER)
    }

    fn words_at(&self, price: Price) -> f64 {
        #[derive(Clone, Copy, Default)]
        struct Outlook {
            words: u32,
            copies: u32,
            called: bool,
        }
        let mut outlooks = SecondaryMap::<Func, Outlook>::new();
        for &func in &self.order {
            let mut words = self.forecasts[func].words;
            for offer in &self.forecasts[func].offers {
                let callee = &mut outlooks[offer.callee];
                let growth = offer.judge(callee.words, words, price);
                words += growth.unwrap_or(0);
                callee.copies += u32::from(growth.is_some());
                callee.called |= growth.is_none();
            }
            self.forecasts[func].calls.iter().for_each(|&callee| outlooks[callee].called = true);
            outlooks[func].words = words;
        }
        // The best number of copies of a loop's body is where one more saves just its price.
        let unrolled =
            |&(rounds, words): &(f64, f64)| words * ((2.0 * rounds / (price.0 * words)).sqrt().clamp(1.0, 8.0) - 1.0);
        let total = |&func: &Func| {
            let (Outlook { words, copies, called }, forecast) = (outlooks[func], &self.forecasts[func]);
            let stays = u32::from(forecast.pinned || called);
            let loops = LOOP_GROWTH * forecast.loops.iter().map(unrolled).sum::<f64>();
            f64::from(stays * words) + loops * f64::from(copies + stays).sqrt()
        };
        self.order.iter().map(total).sum()
    }
}
