//! Words to statements that assemble to the very same words.

use std::collections::BTreeMap;

use v32_emu::isa::CARTRIDGE_BASE;

use super::discover::{Discovery, name};
use crate::asm::{Data, Instr, Item, Operand, Origin, Program, Statement};

/// The words on one `integer` line.
pub(super) const ROW: usize = 8;

/// The program that `words` hold. The targets of direct jumps and calls become labels, and all other addresses stay
/// numbers. A statement's origin is its line in the text of [`disassemble`].
pub fn from_words(words: &[u32]) -> Program {
    let mut found = Discovery::new(words);
    let pointed_to = found.pointed_to();
    for (&position, _) in pointed_to.iter().filter(|(_, pointee)| pointee.is_code()) {
        found.explore(position);
        found.called.insert(position);
    }

    let mut items = BTreeMap::new();
    let mut position = 0;
    while let rest @ [_, ..] = &words[position as usize..] {
        let item = found.code.get(&position).copied().flatten().map(Item::Instr).unwrap_or_else(|| {
            let next_code = found.code.range(position + 1..).next().map(|(&next, _)| next);
            let next_pointee = pointed_to.range(position + 1..).next().map(|(&next, _)| next);
            let end = next_code.into_iter().chain(next_pointee).min();
            Item::Data(data(
                end.map_or(rest, |end| &rest[..(end - position) as usize]),
                pointed_to.contains_key(&position),
            ))
        });
        let start = position;
        position += item.words();
        items.insert(start, item);
    }

    let mut program = Program::default();
    let targets = found.called.union(&found.jumped_to).filter(|position| items.contains_key(position));
    let labels: BTreeMap<_, _> =
        targets.map(|&at| (at, program.labels.intern(&name(at, found.called.contains(&at))))).collect();
    let link = |instr: Instr| {
        found.target(instr).and_then(|at| labels.get(&at)).map_or(instr, |&to| instr.retarget(Operand::Label(to)))
    };
    for (position, item) in items {
        let item = if let Item::Instr(instr) = item { Item::Instr(link(instr)) } else { item };
        let gap = found.called.contains(&position).then_some(Item::Blank);
        for item in gap.into_iter().chain(labels.get(&position).copied().map(Item::Label)).chain([item]) {
            let origin = Origin { line: program.statements.len() as u32 + 1, ..Origin::default() };
            program.statements.push(Statement::new(item, origin));
        }
    }
    program
}

/// One directive for the start of `words`: a string, if something points there and it reads as one.
fn data(words: &[u32], is_pointed_to: bool) -> Data {
    let letter = |&word: &u32| u8::try_from(word).ok().filter(|&byte| byte >= b' ' || byte == b'\n');
    let text: Vec<_> = words.iter().take_while(|_| is_pointed_to).map_while(letter).collect();
    if !text.is_empty() && words.get(text.len()) == Some(&0) {
        return Data::String(text);
    }
    Data::Integers(words[..words.len().min(ROW)].to_vec())
}

/// Assembly that assembles to `words`, with the address of each line in a comment.
pub fn disassemble(words: &[u32]) -> String {
    let mut program = from_words(words);
    let offsets = program.offsets();
    for (statement, offset) in program.statements.iter_mut().zip(offsets).filter(|(statement, _)| statement.words() > 0)
    {
        statement.origin = Origin::default();
        statement.comment = Some(format!(" 0x{:08X}", CARTRIDGE_BASE + offset).into());
    }
    program.print()
}
