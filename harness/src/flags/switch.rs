//! What may follow `-f`.

use v32_opt::{Exclusion, Options, Pass, Repair};

use super::aliases::{self, IGNORED, RENAMED};

/// The switches that take a value: name, value and help.
const SETTINGS: &[(&str, &str, &str)] = &[
    ("exclude", "A,B", "keeps these functions exactly as they are"),
    ("inline-exclude", "A,B", "never inlines these functions"),
    ("inline-exclude-site", "N,M", "never inlines these calls, numbered from 0 in file order"),
    ("inline-max", "N", "inlines only among the first N calls of the file; -1 for all"),
    ("max-passes", "N", "repeats the peepholes at most N times"),
    ("repair", "LABEL:OFFSET:VALUE", "gives a value to the unwritten local at this offset from the entry SP"),
];

#[derive(Clone, Debug)]
pub enum Switch {
    Pass(Pass, bool),
    Exclude(Vec<Exclusion>),
    Repair(Repair),
    FixedRom(bool),
    InlineMax(Option<u32>),
    MaxRounds(Option<u32>),
    Ignored(String),
}

impl Switch {
    pub fn apply(&self, options: &mut Options) {
        match self {
            Switch::Pass(pass, on) => options.passes.set(*pass, *on),
            Switch::Exclude(exclusions) => options.exclusions.extend_from_slice(exclusions),
            Switch::Repair(repair) => options.repairs.push(repair.clone()),
            Switch::FixedRom(on) => options.fixed_rom = *on,
            Switch::InlineMax(max) => options.inline_max = *max,
            Switch::MaxRounds(max) => options.max_rounds = *max,
            Switch::Ignored(_) => {}
        }
    }

    pub fn notice(&self) -> Option<&str> {
        if let Switch::Ignored(notice) = self { Some(notice) } else { None }
    }
}

pub fn help() -> String {
    let passes = [
        ("PASS".to_owned(), "switches a pass on; `v32opt --list-passes` names them"),
        ("no-PASS".to_owned(), "switches it off"),
        ("no-PASS=A,B".to_owned(), "switches it off in these functions"),
        ("fixed-rom".to_owned(), "keeps every ROM address, and appends the optimized code"),
    ];
    let settings = SETTINGS.iter().map(|&(name, value, help)| (format!("{name}={value}"), help));
    passes.into_iter().chain(settings).map(|(form, help)| format!("-f{form:27}{help}")).collect::<Vec<_>>().join("\n")
}

pub fn parse(text: &str) -> Result<Switch, String> {
    let (written, value) = text.split_once('=').map_or((text, None), |(name, value)| (name, Some(value)));
    let spelled = written.replace('_', "-");
    let (negation, name) = spelled.split_at(if spelled.starts_with("no-") { 3 } else { 0 });
    let name = name.strip_prefix("opt-").unwrap_or(name);
    let name = aliases::lookup(RENAMED, name).unwrap_or(name);
    let on = negation.is_empty();

    if let Some(pass) = Pass::from_name(name) {
        return match (on, value) {
            (_, None) => Ok(Switch::Pass(pass, on)),
            (false, Some(labels)) => each(labels, |label| Ok(Exclusion::PassIn(pass, label.into()))),
            (true, Some(_)) => Err(format!("-f{name} takes no value; -fno-{name}=A,B switches it off in A and B")),
        };
    }
    if let Some(reason) = aliases::lookup(IGNORED, name) {
        return Ok(Switch::Ignored(format!("-f{written} is ignored: {reason}")));
    }
    match (name, value.filter(|_| on)) {
        ("fixed-rom", _) if value.is_none() => Ok(Switch::FixedRom(on)),
        ("exclude", Some(labels)) => each(labels, |label| Ok(Exclusion::Function(label.into()))),
        ("inline-exclude", Some(labels)) => each(labels, |label| Ok(Exclusion::PassIn(Pass::Inline, label.into()))),
        ("inline-exclude-site", Some(sites)) => each(sites, |site| number(site).map(Exclusion::CallSite)),
        ("inline-max", Some(max)) => limit(max).map(Switch::InlineMax),
        ("max-passes", Some(max)) => limit(max).map(Switch::MaxRounds),
        ("repair", Some(text)) => repair(text).map(Switch::Repair),
        _ => Err(match SETTINGS.iter().find(|row| row.0 == name) {
            Some((name, value, _)) => format!("write it as -f{name}={value}"),
            None => format!("there is no such switch; did you mean -f{negation}{}?", nearest(name)),
        }),
    }
}

/// The pass that `text` names in any spelling that `-f` takes.
pub fn parse_pass(text: &str) -> Result<Pass, String> {
    match parse(text) {
        Ok(Switch::Pass(pass, true)) => Ok(pass),
        _ => Err(format!("there is no such pass; did you mean {}?", nearest(text))),
    }
}

fn each(list: &str, exclusion: impl Fn(&str) -> Result<Exclusion, String>) -> Result<Switch, String> {
    let items = list.split(',').map(str::trim).filter(|item| !item.is_empty());
    items.map(exclusion).collect::<Result<_, _>>().map(Switch::Exclude)
}

fn number<N: std::str::FromStr>(text: &str) -> Result<N, String> {
    text.parse().map_err(|_| format!("`{text}` is not a whole number in range"))
}

/// A count, or none for a negative number.
fn limit(text: &str) -> Result<Option<u32>, String> {
    number::<i64>(text).map(|count| count.try_into().ok())
}

fn repair(text: &str) -> Result<Repair, String> {
    let [function, offset, value] = text.split(':').collect::<Vec<_>>()[..] else {
        return Err("write it as -frepair=LABEL:OFFSET:VALUE".into());
    };
    let value = match value.strip_prefix("0x") {
        Some(digits) => u32::from_str_radix(digits, 16).map_err(|_| format!("`{value}` is not a word in hex"))?,
        None => number::<i32>(value)? as u32,
    };
    Ok(Repair { function: function.into(), offset: number(offset)?, value })
}

fn nearest(name: &str) -> &'static str {
    let known = Pass::ALL.iter().map(|pass| pass.name()).chain(SETTINGS.iter().map(|row| row.0)).chain(["fixed-rom"]);
    let distance = |known: &&str| {
        let forms = [*known, known.trim_start_matches("peephole-")];
        forms.map(|form| strsim::damerau_levenshtein(name, form)).into_iter().min()
    };
    known.min_by_key(distance).expect("there are passes")
}
