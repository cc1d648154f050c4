//! A cursor over a command, with the game's syntax errors.

use std::str::FromStr;

use crate::blocks::{Registry, qualified};
use crate::mode::{Mode, Version};
use crate::text::{Text, text};

/// How many characters before the cursor an error shows.
const CONTEXT_LENGTH: usize = 10;

pub type Parsed<T> = Result<T, SyntaxError>;

pub struct SyntaxError {
    pub message: Text,
    cursor: usize,
}

impl SyntaxError {
    pub fn at(cursor: usize, message: Text) -> Self {
        Self { message, cursor }
    }

    /// What follows the message, to show where in `command` the error is.
    pub fn place(&self, command: &str, mode: Mode) -> String {
        let shown = command[..self.cursor].char_indices().rev().take(CONTEXT_LENGTH);
        let start = shown.last().map_or(0, |(index, _)| index);
        let newline = if mode == Mode::Paper { "\n" } else { "" };
        let dots = if start > 0 { "..." } else { "" };
        format!(
            "{newline}{dots}{}{}",
            &command[start..],
            text!("command.context.here").render(mode)
        )
    }
}

#[derive(Clone)]
pub struct Parser<'a> {
    input: &'a str,
    pub cursor: usize,
    /// Where the last command name or keyword began.
    word_start: usize,
    pub registry: &'a Registry,
    pub mode: Mode,
}

impl<'a> Parser<'a> {
    pub fn new(input: &'a str, registry: &'a Registry, mode: Mode) -> Self {
        Self { input, cursor: 0, word_start: 0, registry, mode }
    }

    pub fn version(&self) -> Version {
        self.mode.version()
    }

    pub fn rest(&self) -> &'a str {
        &self.input[self.cursor..]
    }

    pub fn since(&self, start: usize) -> &'a str {
        &self.input[start..self.cursor]
    }

    pub fn has_more(&self) -> bool {
        !self.rest().is_empty()
    }

    pub fn peek(&self) -> Option<char> {
        self.rest().chars().next()
    }

    pub fn take(&mut self) -> Option<char> {
        self.peek().inspect(|it| self.cursor += it.len_utf8())
    }

    pub fn eat(&mut self, wanted: char) -> bool {
        self.peek() == Some(wanted) && self.take().is_some()
    }

    pub fn take_while(&mut self, is_wanted: impl Fn(char) -> bool) -> &'a str {
        let start = self.cursor;
        self.cursor += self.rest().find(|it| !is_wanted(it)).unwrap_or(self.rest().len());
        self.since(start)
    }

    pub fn skip_spaces(&mut self) -> &mut Self {
        self.take_while(char::is_whitespace);
        self
    }

    pub fn error(&self, message: Text) -> SyntaxError {
        SyntaxError::at(self.cursor, message)
    }

    pub fn expect(&mut self, wanted: char) -> Parsed<()> {
        if self.eat(wanted) { Ok(()) } else { Err(self.error(text!("parsing.expected", wanted))) }
    }

    /// Moves on to the next argument, which has to be there.
    pub fn next(&mut self) -> Parsed<&mut Self> {
        match self.rest() {
            "" => Err(self.error(text!("command.unknown.command"))),
            " " => Err(self.error(text!("command.unknown.argument"))),
            _ if self.eat(' ') => Ok(self),
            _ => Err(self.error(text!("command.expected.separator"))),
        }
    }

    /// The next argument, if there is one.
    pub fn optional<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<Option<T>> {
        self.has_more().then(|| read(self.next()?)).transpose()
    }

    pub fn end(&mut self) -> Parsed<()> {
        self.optional(|extra| Err::<(), _>(extra.error(text!("command.unknown.argument"))))
            .map(drop)
    }

    pub fn word(&mut self) -> &'a str {
        self.word_start = self.cursor;
        self.take_while(|it| it != ' ')
    }

    pub fn command_name(&mut self) -> Parsed<&'a str> {
        Ok(if self.cursor == 0 { self } else { self.next()? }.word())
    }

    /// The next argument, which the caller matches against the words that it knows.
    pub fn keyword(&mut self) -> Parsed<&'a str> {
        Ok(self.next()?.word())
    }

    /// Takes the next argument if it is `wanted`.
    pub fn eat_keyword(&mut self, wanted: &str) -> bool {
        let mut ahead = self.clone();
        let is_there = ahead.keyword().is_ok_and(|it| it == wanted);
        if is_there {
            *self = ahead;
        }
        is_there
    }

    pub fn one_of(&mut self, words: &[&'static str]) -> Parsed<&'static str> {
        let found = self.keyword()?;
        words.iter().copied().find(|it| *it == found).ok_or_else(|| self.unknown_word())
    }

    pub fn unknown_word(&self) -> SyntaxError {
        let key = if self.word_start == 0 {
            "command.unknown.command"
        } else {
            "command.unknown.argument"
        };
        SyntaxError::at(self.word_start, text!(key))
    }

    pub fn unquoted(&mut self) -> &'a str {
        self.take_while(|it| it.is_ascii_alphanumeric() || "_-.+".contains(it))
    }

    pub fn is_at_quote(&self) -> bool {
        matches!(self.peek(), Some('"' | '\''))
    }

    /// A string that may be quoted. `escape` reads what follows a backslash, other than a backslash
    /// or the quote.
    pub fn string_with(&mut self, escape: fn(&mut Self, char) -> Option<char>) -> Parsed<String> {
        if !self.is_at_quote() {
            return Ok(self.unquoted().to_owned());
        }
        let (quote, mut text) = (self.take(), String::new());
        loop {
            let unclosed = |parser: &Self| parser.error(text!("parsing.quote.expected.end"));
            match self.take().ok_or_else(|| unclosed(self))? {
                '\\' => {
                    let (start, letter) = (self.cursor, self.take().ok_or_else(|| unclosed(self))?);
                    let is_literal = letter == '\\' || Some(letter) == quote;
                    let escaped = if is_literal { Some(letter) } else { escape(self, letter) };
                    text.push(
                        escaped
                            .ok_or(SyntaxError::at(start, text!("parsing.quote.escape", letter)))?,
                    );
                }
                character if Some(character) == quote => return Ok(text),
                character => text.push(character),
            }
        }
    }

    pub fn string(&mut self) -> Parsed<String> {
        self.string_with(|_, _| None)
    }

    fn number<T: FromStr>(&mut self, [missing, invalid]: [&'static str; 2]) -> Parsed<T> {
        let start = self.cursor;
        match self.take_while(|it| it.is_ascii_digit() || matches!(it, '.' | '-')) {
            "" => Err(self.error(text!(missing))),
            digits => digits.parse().map_err(|_| SyntaxError::at(start, text!(invalid, digits))),
        }
    }

    pub fn integer(&mut self) -> Parsed<i32> {
        self.number(["parsing.int.expected", "parsing.int.invalid"])
    }

    pub fn integer_from(&mut self, least: i32) -> Parsed<i32> {
        let (start, number) = (self.cursor, self.integer()?);
        let too_low = || SyntaxError::at(start, text!("argument.integer.low", least, number));
        Some(number).filter(|&it| it >= least).ok_or_else(too_low)
    }

    pub fn decimal(&mut self) -> Parsed<f64> {
        self.number(["parsing.double.expected", "parsing.double.invalid"])
    }

    /// An id, with its namespace.
    pub fn id(&mut self) -> Parsed<String> {
        let start = self.cursor;
        let id =
            self.take_while(|it| matches!(it, 'a'..='z' | '0'..='9' | '_' | '-' | '.' | '/' | ':'));
        match id.split_once(':') {
            Some((namespace, path)) if namespace.contains('/') || path.contains(':') => {
                Err(SyntaxError::at(start, text!("argument.id.invalid")))
            }
            _ => Ok(qualified(id)),
        }
    }
}
