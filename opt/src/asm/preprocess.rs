//! Directives: the lines that start with `%`.

use rustc_hash::FxHashMap;

use super::error::{LineError, Span};
use super::lexer::{Lexicon, Name, Text, Token};
use super::limits;

type Tokens = [(Token, Span)];

/// What a directive asks of its reader.
pub(super) enum Request {
    Include(Text, Span),
    Warn(LineError),
}

/// The `%ifdef`s that are open in one file.
#[derive(Default)]
pub(super) struct Conditions(Vec<Condition>);

struct Condition {
    line: u32,
    span: Span,
    /// Whether this and all the conditions around it hold.
    active: bool,
    /// Whether the part after `%else` will be active, until that is met.
    otherwise: Option<bool>,
}

impl Conditions {
    pub fn active(&self) -> bool {
        self.0.last().is_none_or(|condition| condition.active)
    }

    /// The line and place of the condition that is skipping text, if one is.
    pub fn skipping(&self) -> Option<(u32, Span)> {
        self.0.iter().find(|condition| !condition.active).map(|condition| (condition.line, condition.span))
    }
}

/// The `%define`s in force.
#[derive(Default)]
pub(super) struct Macros {
    bodies: FxHashMap<Name, Vec<Token>>,
    expanded: usize,
}

impl Macros {
    /// Carries out the directive that `tokens` spell.
    pub fn directive(
        &mut self,
        tokens: &Tokens,
        line: u32,
        conditions: &mut Conditions,
        lexicon: &Lexicon,
    ) -> Result<Option<Request>, LineError> {
        let (directive, rest) = match tokens {
            [_, (Token::Name(name), _), rest @ ..] => (lexicon.name(*name), rest),
            [_, (_, span), ..] => return Err(span.error("expected the name of a directive after `%`")),
            _ => return Ok(None),
        };
        let span = tokens[0].1.to(tokens[tokens.len() - 1].1);
        let message = |text| String::from_utf8_lossy(lexicon.text(text)).into_owned();
        let active = conditions.active();
        match (directive, rest) {
            ("ifdef" | "ifndef", [(Token::Name(name), _)]) => {
                let holds = self.bodies.contains_key(name) == (directive == "ifdef");
                conditions.0.push(Condition { line, span, active: active && holds, otherwise: Some(active && !holds) });
            }
            ("else", []) => {
                let condition =
                    conditions.0.last_mut().ok_or_else(|| span.error("`%else` has no `%ifdef` in this file"))?;
                condition.active = condition.otherwise.take().ok_or_else(|| span.error("this is a second `%else`"))?;
            }
            ("endif", []) => {
                _ = conditions.0.pop().ok_or_else(|| span.error("`%endif` has no `%ifdef` in this file"))?
            }
            ("else" | "endif", _) => return Err(span.error(format!("nothing may follow `%{directive}`"))),
            _ if !active && !matches!(directive, "ifdef" | "ifndef") => {}
            ("define", [(Token::Name(name), _), body @ ..]) => {
                if let Some((_, span)) =
                    body.iter().find(|(token, _)| [Token::Percent, Token::Name(*name)].contains(token))
                {
                    return Err(span.error("a definition cannot hold `%` or its own name"));
                }
                self.bodies.insert(*name, body.iter().map(|&(token, _)| token).collect());
            }
            ("undef", [(Token::Name(name), _)]) => _ = self.bodies.remove(name),
            ("define" | "undef" | "ifdef" | "ifndef", _) => {
                let rule = "that does not start with `_` and is not a register, port or instruction";
                return Err(span.error(format!("`%{directive}` takes one name {rule}")));
            }
            ("include", [(Token::Text(path), span)]) => return Ok(Some(Request::Include(*path, *span))),
            ("warning", [(Token::Text(text), _)]) => return Ok(Some(Request::Warn(span.error(message(*text))))),
            ("error", [(Token::Text(text), _)]) => return Err(span.error(message(*text))),
            ("include" | "warning" | "error", _) => {
                return Err(span.error(format!("`%{directive}` takes one string in double quotes")));
            }
            _ => return Err(span.error(format!("unknown directive `%{directive}`"))),
        }
        Ok(None)
    }

    /// Appends `tokens` to `out`, with each defined name replaced. What a name stands for takes its span.
    pub fn expand(&mut self, tokens: &Tokens, out: &mut Vec<(Token, Span)>) -> Result<(), LineError> {
        let mut expanded = self.expanded;
        tokens.iter().try_for_each(|&(token, span)| self.expand_token(token, span, 0, &mut expanded, out))?;
        self.expanded = expanded;
        Ok(())
    }

    fn expand_token(
        &self,
        token: Token,
        span: Span,
        depth: usize,
        expanded: &mut usize,
        out: &mut Vec<(Token, Span)>,
    ) -> Result<(), LineError> {
        let Some(body) = self.body(token) else {
            out.push((token, span));
            return Ok(());
        };
        if depth == limits::MACRO_DEPTH {
            return Err(span.error(format!("definitions refer to each other in a circle, or more than {depth} deep")));
        }
        *expanded += body.len();
        if *expanded > limits::MACRO_TOKENS {
            return Err(span.error(format!("definitions expand to more than {} tokens", limits::MACRO_TOKENS)));
        }
        body.iter().try_for_each(|&token| self.expand_token(token, span, depth + 1, expanded, out))
    }

    fn body(&self, token: Token) -> Option<&[Token]> {
        let Token::Name(name) = token else { return None };
        self.bodies.get(&name).map(Vec::as_slice)
    }

    /// The first name among `tokens` that stands for just an integer, and that integer.
    pub fn constant(&self, tokens: &Tokens) -> Option<(Name, u32)> {
        tokens.iter().find_map(|&(token, _)| match (token, self.body(token)?) {
            (Token::Name(name), [Token::Integer(value)]) => Some((name, *value)),
            (Token::Name(name), [Token::Minus, Token::Integer(value)]) => Some((name, value.wrapping_neg())),
            _ => None,
        })
    }
}
