//! A whole program after preprocessing: a flat list of statements.

use std::path::PathBuf;
use std::sync::Arc;

use cranelift_entity::{PrimaryMap, entity_impl};
use rustc_hash::FxHashMap;

use super::{Error, Instr};

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Label(u32);
entity_impl!(Label, "label");

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FileId(u32);
entity_impl!(FileId, "file");

/// The input line that a statement came from. Lines count from 1; line 0 means none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Origin {
    pub file: FileId,
    pub line: u32,
}

/// The names of a program's labels.
#[derive(Clone, Debug, Default)]
pub struct Labels {
    names: PrimaryMap<Label, Arc<str>>,
    by_name: FxHashMap<Arc<str>, Label>,
}

impl Labels {
    /// The label with this name, made on first use.
    pub fn intern(&mut self, name: &str) -> Label {
        self.find(name).unwrap_or_else(|| {
            let name: Arc<str> = name.into();
            let label = self.names.push(name.clone());
            self.by_name.insert(name, label);
            label
        })
    }

    /// A new label, named `stem` if that is free and after it otherwise.
    pub fn fresh(&mut self, stem: &str) -> Label {
        let mut name = stem.to_owned();
        while self.find(&name).is_some() {
            name = format!("{name}_{}", self.names.len());
        }
        self.intern(&name)
    }

    pub fn find(&self, name: &str) -> Option<Label> {
        self.by_name.get(name).copied()
    }

    pub fn name(&self, label: Label) -> &str {
        &self.names[label]
    }
}

/// A data directive.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Data {
    Integers(Vec<u32>),
    /// The bits of each float.
    Floats(Vec<u32>),
    Pointers(Vec<Label>),
    /// The bytes, without the closing zero.
    String(Vec<u8>),
    /// A `datafile`, with the path to print and the words that it held.
    File {
        path: String,
        words: Arc<[u32]>,
    },
}

impl Data {
    /// The size in words.
    pub fn words(&self) -> u32 {
        let words = match self {
            Data::Integers(words) | Data::Floats(words) => words.len(),
            Data::Pointers(labels) => labels.len(),
            Data::String(bytes) => bytes.len() + 1,
            Data::File { words, .. } => words.len(),
        };
        words as u32
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Item {
    Label(Label),
    Instr(Instr),
    Data(Data),
    /// A line with nothing but its comment, if that.
    Blank,
}

impl Item {
    /// The size in words.
    pub fn words(&self) -> u32 {
        match self {
            Item::Instr(instr) => instr.words(),
            Item::Data(data) => data.words(),
            Item::Label(_) | Item::Blank => 0,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Statement {
    pub item: Item,
    pub origin: Origin,
    /// The text after the `;`.
    pub comment: Option<Arc<str>>,
}

impl Statement {
    pub fn new(item: Item, origin: Origin) -> Statement {
        Statement { item, origin, comment: None }
    }

    /// The label that the statement defines.
    pub fn label(&self) -> Option<Label> {
        if let Item::Label(label) = self.item { Some(label) } else { None }
    }

    pub fn instr(&self) -> Option<Instr> {
        match self.item {
            Item::Instr(instr) => Some(instr),
            _ => None,
        }
    }

    /// The size in words.
    pub fn words(&self) -> u32 {
        self.item.words()
    }

    /// Whether the `;@v` marker asks for this memory access to stay.
    pub fn is_volatile(&self) -> bool {
        self.comment.as_deref().is_some_and(|text| text.split([' ', '\t', ';']).any(|word| word == "@v"))
    }
}

/// A name that `%define` gave to an integer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Constant {
    pub name: Arc<str>,
    pub value: u32,
}

#[derive(Clone, Debug, Default)]
pub struct Program {
    pub statements: Vec<Statement>,
    pub labels: Labels,
    /// The input files; the first is the main one.
    pub files: PrimaryMap<FileId, PathBuf>,
    /// The name that each input line used, printed again where an instruction from there still has its value.
    pub constants: FxHashMap<Origin, Constant>,
    /// What `%warning` directives said.
    pub warnings: Vec<Error>,
}

impl Program {
    /// The size in words.
    pub fn words(&self) -> u32 {
        self.statements.iter().map(Statement::words).sum()
    }

    /// The size in words without data directives.
    pub fn code_words(&self) -> u32 {
        self.statements.iter().filter_map(Statement::instr).map(Instr::words).sum()
    }

    /// For each statement, its distance in words from the start of the program.
    pub fn offsets(&self) -> Vec<u32> {
        let mut next = 0;
        let advance = |statement: &Statement| {
            let offset = next;
            next += statement.words();
            offset
        };
        self.statements.iter().map(advance).collect()
    }
}
