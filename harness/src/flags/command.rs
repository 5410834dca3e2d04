//! The `v32opt` command line that reproduces a set of options.

use std::path::Path;

use v32_opt::{Exclusion, Options, Pass, PassSet, Repair};

use super::level_flag;

/// The flags that give `options`, apart from the profile, which needs a file.
pub fn arguments(options: &Options) -> Vec<String> {
    let mut words = vec![level_flag(options.level)];
    let level = PassSet::of_level(options.level);
    for &pass in Pass::ALL.iter().filter(|&&pass| options.passes.contains(pass) != level.contains(pass)) {
        words.push(format!("-f{}{}", if level.contains(pass) { "no-" } else { "" }, pass.name()));
    }
    let mut open_list = String::new();
    for exclusion in &options.exclusions {
        let (list, item) = match exclusion {
            Exclusion::Function(label) => ("-fexclude".into(), label.clone()),
            Exclusion::PassIn(Pass::Inline, label) => ("-finline-exclude".into(), label.clone()),
            Exclusion::PassIn(pass, label) => (format!("-fno-{}", pass.name()), label.clone()),
            Exclusion::CallSite(number) => ("-finline-exclude-site".into(), number.to_string()),
        };
        match words.last_mut() {
            Some(word) if list == open_list => *word += &format!(",{item}"),
            _ => words.push(format!("{list}={item}")),
        }
        open_list = list;
    }
    let repair = |Repair { function, offset, value }: &Repair| format!("-frepair={function}:{offset}:{value:#X}");
    words.extend(options.repairs.iter().map(repair));
    words.extend(options.fixed_rom.then(|| "-ffixed-rom".into()));
    words.extend(options.inline_max.map(|max| format!("-finline-max={max}")));
    words.extend(options.max_rounds.map(|max| format!("-fmax-passes={max}")));
    words.extend(options.trigger_max.map(|max| format!("--trigger-max={max}")));
    words.extend(options.mark_changes.then(|| "-d".into()));
    words.extend(options.strip_source_markers.then(|| "--strip-src".into()));
    words
}

/// The command that writes the same `output` byte for byte, quoted for this system's shell. `profile` is the file
/// that holds [`Options::profile`].
pub fn command_line(input: &Path, output: &Path, options: &Options, profile: Option<&Path>) -> String {
    let path = |path: &Path| match path.to_string_lossy() {
        text if text.starts_with('-') => Path::new(".").join(path).to_string_lossy().into_owned(),
        text => text.into_owned(),
    };
    let mut words = vec!["v32opt".into(), path(input), "-o".into(), path(output)];
    words.extend(arguments(options));
    words.extend(profile.into_iter().flat_map(|file| ["--profile".into(), path(file)]));
    words.into_iter().map(|word| shell_escape::escape(word.into())).collect::<Vec<_>>().join(" ")
}
