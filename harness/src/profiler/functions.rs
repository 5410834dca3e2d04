//! A program cut into functions, for attributing cycles. Each runs from its entry to the next one.

use std::collections::BTreeMap;

use v32_emu::isa::CARTRIDGE_BASE;
use v32_opt::asm::{Item, Origin};

use super::calls::Offset;
use crate::map::Map;

/// What the C compiler puts before a function's name.
const C_PREFIX: &str = "__function_";

pub struct Function {
    pub entry: Offset,
    /// As its author wrote it.
    pub name: String,
    pub origin: Option<Origin>,
}

/// In the order of their entries. The last one stands for all code outside the cartridge.
pub struct Functions(pub Vec<Function>);

impl Functions {
    /// The entries are those that the text shows and those in `called`.
    pub fn new(map: &Map, called: impl IntoIterator<Item = Offset>) -> Functions {
        let program = map.program;
        let label = |statement: usize| match program.statements[statement].item {
            Item::Label(label) => Some(program.labels.name(label)),
            _ => None,
        };
        let label_at = |entry: Offset| {
            let first = map.offsets.partition_point(|&offset| offset < entry);
            (first..program.statements.len()).take_while(|&next| map.offsets[next] == entry).find_map(label)
        };
        let mut names: BTreeMap<Offset, Option<&str>> = called.into_iter().map(|at| (at, label_at(at))).collect();
        names.insert(0, label_at(0).or(Some("(start)")));
        names.extend(map.functions().map(|(statement, name)| (map.offsets[statement], Some(name))));
        names.insert(program.words(), Some("(outside the cartridge)"));
        let function = |(entry, name): (Offset, Option<&str>)| Function {
            entry,
            name: name.map_or_else(
                || format!("0x{:08X}", CARTRIDGE_BASE + entry),
                |name| name.strip_prefix(C_PREFIX).unwrap_or(name).to_owned(),
            ),
            origin: map.origin_at(CARTRIDGE_BASE + entry),
        };
        Functions(names.into_iter().map(function).collect())
    }

    /// The index of the function that holds `offset`.
    pub fn at(&self, offset: Offset) -> usize {
        self.0.partition_point(|function| function.entry <= offset) - 1
    }
}
