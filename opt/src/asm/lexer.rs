//! Bytes to tokens, a line at a time. Text is never decoded: a string holds the bytes that the file had.

use cranelift_entity::{PrimaryMap, entity_impl};
use logos::Logos;
use rustc_hash::FxHashMap;
use v32_emu::isa::{Opcode, Port, Reg, port_value_from_name};

use super::error::{LineError, Span};
use super::literal::{self, Number};
use super::{Label, Labels};

/// The one port value that the official assembler has no name for.
pub(super) const UNKNOWN_PORT_VALUE: &str = "SPUChannelState_Paused";

/// A plain identifier, or a symbolic register with its `$`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Name(u32);
entity_impl!(Name, "name");

/// A string literal.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Text(u32);
entity_impl!(Text, "text");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Keyword {
    Integer,
    Float,
    Pointer,
    String,
    Datafile,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token {
    Label(Label),
    Name(Name),
    Opcode(Opcode),
    Keyword(Keyword),
    Reg(Reg),
    Port(Port),
    PortValue(u32),
    Integer(u32),
    Float(u32),
    Text(Text),
    Colon,
    Comma,
    Open,
    Close,
    Plus,
    Minus,
    Percent,
}

#[derive(Logos)]
#[logos(source = [u8], skip br"[ \t]+")]
enum Lexeme {
    #[regex(br"\r\n|\r|\n")]
    Newline,
    #[regex(br";[\t\x20-\xFF]*")]
    Comment,
    #[regex(br"\$?[A-Za-z_][A-Za-z0-9_]*")]
    Word,
    #[regex(br"[0-9][A-Za-z0-9_.]*")]
    Number,
    #[regex(br#"["']"#)]
    Quote,
    #[token(b":", |_| Token::Colon)]
    #[token(b",", |_| Token::Comma)]
    #[token(b"[", |_| Token::Open)]
    #[token(b"]", |_| Token::Close)]
    #[token(b"+", |_| Token::Plus)]
    #[token(b"-", |_| Token::Minus)]
    #[token(b"%", |_| Token::Percent)]
    Symbol(Token),
}

/// What the words and strings of all the files stand for.
#[derive(Default)]
pub(super) struct Lexicon {
    pub labels: Labels,
    words: FxHashMap<Box<[u8]>, Token>,
    names: PrimaryMap<Name, Box<str>>,
    /// Each string as written, and with its escapes replaced.
    texts: PrimaryMap<Text, [Vec<u8>; 2]>,
}

impl Lexicon {
    pub fn name(&self, name: Name) -> &str {
        &self.names[name]
    }

    pub fn text(&self, text: Text) -> &[u8] {
        &self.texts[text][1]
    }

    /// The paths that a string may mean: in `"maps\tiles"` the backslash is an escape only by accident.
    pub fn paths(&self, text: Text) -> [String; 2] {
        let [written, unescaped] = &self.texts[text];
        [unescaped, written].map(|bytes| String::from_utf8_lossy(bytes).into_owned())
    }

    fn word(&mut self, bytes: &[u8]) -> Token {
        if let Some(&token) = self.words.get(bytes) {
            return token;
        }
        let word = ascii(bytes);
        if word.starts_with('_') {
            return Token::Label(self.labels.intern(word));
        }
        let token = reserved(word).unwrap_or_else(|| Token::Name(self.names.push(word.into())));
        self.words.insert(bytes.into(), token);
        token
    }
}

fn ascii(bytes: &[u8]) -> &str {
    str::from_utf8(bytes).expect("words and numbers are ASCII")
}

fn reserved(word: &str) -> Option<Token> {
    Some(match (word, word.to_ascii_lowercase().as_str()) {
        ("integer", _) => Token::Keyword(Keyword::Integer),
        ("float", _) => Token::Keyword(Keyword::Float),
        ("pointer", _) => Token::Keyword(Keyword::Pointer),
        ("string", _) => Token::Keyword(Keyword::String),
        ("datafile", _) => Token::Keyword(Keyword::Datafile),
        (_, "false") => Token::Integer(0),
        (_, "true") => Token::Integer(1),
        (_, "cr") => Token::Reg(Reg::CR),
        (_, "sr") => Token::Reg(Reg::SR),
        (_, "dr") => Token::Reg(Reg::DR),
        (_, "bp") => Token::Reg(Reg::BP),
        (_, "sp") => Token::Reg(Reg::SP),
        _ if word.eq_ignore_ascii_case(UNKNOWN_PORT_VALUE) => return None,
        (_, lower) => {
            let number = lower.strip_prefix('r').filter(|digits| digits.len() == 1 || digits.starts_with('1'));
            let reg = number.and_then(|digits| digits.parse().ok()).filter(|&number| number < 16).map(Reg::new);
            return (reg.map(Token::Reg))
                .or_else(|| Opcode::from_mnemonic(word).map(Token::Opcode))
                .or_else(|| Port::from_name(word).map(Token::Port))
                .or_else(|| port_value_from_name(word).map(Token::PortValue));
        }
    })
}

/// One line of a file.
#[derive(Default)]
pub(super) struct Line<'a> {
    /// Counted from 1.
    pub number: u32,
    pub tokens: Vec<(Token, Span)>,
    /// The bytes after the `;`.
    pub comment: Option<&'a [u8]>,
}

pub(super) struct Lexer<'a>(logos::Lexer<'a, Lexeme>);

impl<'a> Lexer<'a> {
    pub fn new(source: &'a [u8]) -> Lexer<'a> {
        Lexer(Lexeme::lexer(source))
    }

    /// Moves `line` on to the next line. False at the end of the file.
    pub fn advance(&mut self, line: &mut Line<'a>, lexicon: &mut Lexicon) -> Result<bool, LineError> {
        line.number += 1;
        line.tokens.clear();
        line.comment = None;
        while let Some(lexeme) = self.0.next() {
            let token = match lexeme.map_err(|()| self.stray(self.0.span().start))? {
                Lexeme::Newline => return Ok(true),
                Lexeme::Comment => {
                    line.comment = Some(&self.0.slice()[1..]);
                    continue;
                }
                Lexeme::Symbol(token) => token,
                Lexeme::Quote => self.quoted(lexicon)?,
                _ if matches!(self.0.remainder(), [b'"' | b'\'', ..]) => {
                    return Err(self.span().error("a space must come between this and the quote"));
                }
                Lexeme::Word => lexicon.word(self.0.slice()),
                Lexeme::Number => match literal::number(ascii(self.0.slice())).map_err(|why| self.span().error(why))? {
                    Number::Integer(value) => Token::Integer(value),
                    Number::Float(bits) => Token::Float(bits),
                },
            };
            line.tokens.push((token, self.span()));
        }
        Ok(!line.tokens.is_empty() || line.comment.is_some())
    }

    fn span(&self) -> Span {
        Span { start: self.0.span().start as u32, end: self.0.span().end as u32 }
    }

    /// Reads a string or a character, whose opening quote has just been read.
    fn quoted(&mut self, lexicon: &mut Lexicon) -> Result<Token, LineError> {
        let (quote, rest) = (self.0.slice()[0], self.0.remainder());
        let mut escaped = false;
        let mut ends = |&byte: &u8| {
            let closes = byte == quote && !escaped;
            escaped = byte == b'\\' && !escaped;
            closes || byte < b' ' && byte != b'\t'
        };
        let length = if quote == b'\'' && rest.starts_with(b"''") { Some(1) } else { rest.iter().position(&mut ends) };
        let Some(length) = length.filter(|&length| !matches!(rest[length], b'\r' | b'\n')) else {
            return Err(self.span().error("this quote is not closed on its line"));
        };
        if rest[length] != quote {
            return Err(self.stray(self.0.span().end + length));
        }
        self.0.bump(length + 1);
        let bytes = literal::unescape(&rest[..length]).map_err(|why| self.span().error(why))?;
        match (quote, &bytes[..]) {
            (b'"', _) => Ok(Token::Text(lexicon.texts.push([rest[..length].to_vec(), bytes]))),
            (_, &[byte]) => Ok(Token::Integer(byte.into())),
            _ => Err(self.span().error("single quotes hold exactly one byte: write an accented letter as '\\xE9'")),
        }
    }

    /// The error for a byte that starts no token.
    fn stray(&self, at: usize) -> LineError {
        let rest = &self.0.source()[at..];
        let length = 1 + rest[1..].iter().take(3).take_while(|&&byte| byte & 0xC0 == 0x80).count();
        Span { start: at as u32, end: (at + length) as u32 }.error(match rest {
            [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] if at == 0 => "this file is saved as UTF-16: save it as UTF-8".into(),
            [byte @ (..b' ' | 0x7F), ..] => {
                format!("the control character 0x{byte:02X} is not allowed in assembly text")
            }
            [0x80..=0xFF, ..] => "characters outside ASCII are allowed only in comments and strings".into(),
            [b'#' | b'/', ..] => "unexpected character: comments start with `;` and directives with `%`".into(),
            _ => format!("unexpected character `{}`", char::from(rest[0])),
        })
    }
}
