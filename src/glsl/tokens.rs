//! A shader as tokens, after its macros have been expanded.

use pp_rs::pp::Preprocessor;
use pp_rs::token::{Location, PreprocessorError, TokenValue};

use super::Error;

/// Macros can double a text again and again. The longest songs expand to a tenth of this.
const MAX_TOKENS: usize = 500_000;

/// naga's parser recurses into brackets, and would run out of stack.
const MAX_DEPTH: i32 = 100;

/// Names in GLSL ES that are keywords in naga's desktop GLSL.
const DESKTOP_KEYWORDS: [&str; 3] = ["buffer", "sample", "shared"];

#[derive(Clone)]
pub(super) struct Token {
    pub text: String,
    /// From 1. For a token that a macro made, the line of the macro's definition.
    pub line: u32,
}

impl Token {
    /// Other text, blamed on this token's line.
    pub fn saying(&self, text: impl Into<String>) -> Self {
        Self { text: text.into(), line: self.line }
    }

    pub fn is_name(&self) -> bool {
        self.text.starts_with(|first: char| first.is_alphabetic() || first == '_')
    }

    /// 1 for a bracket of any kind that opens, -1 for one that closes.
    fn nesting(&self) -> i32 {
        match self.text.as_str() {
            "(" | "[" | "{" => 1,
            ")" | "]" | "}" => -1,
            _ => 0,
        }
    }
}

pub(super) fn preprocess(glsl: &str) -> Result<Vec<Token>, Error> {
    let line_ends: Vec<_> = glsl.match_indices('\n').map(|(offset, _)| offset as u32).collect();
    let line_of = |at: Location| 1 + line_ends.partition_point(|&end| end < at.start) as u32;
    let refuse = |at: Location, message: String| Error { line: Some(line_of(at)), message };
    let misread = |(error, at): (PreprocessorError, Location)| refuse(at, format!("preprocessor: {error:?}"));

    let mut preprocessor = Preprocessor::new(glsl);
    preprocessor.add_define("HW_PERFORMANCE", "1").map_err(misread)?;
    let (mut tokens, mut depth) = (Vec::new(), 0);
    for read in preprocessor {
        let pp_rs::token::Token { value, location } = read.map_err(misread)?;
        let text = match value {
            TokenValue::Ident(name) if DESKTOP_KEYWORDS.contains(&name.as_str()) => name + "_word",
            TokenValue::Ident(name) => name,
            TokenValue::Integer(number) => {
                format!("{}{}", number.value, if number.signed { "" } else { "u" })
            }
            TokenValue::Float(number) => format!("{:?}", number.value),
            TokenValue::Punct(_) => {
                let written = glsl.get(location.start as usize..location.end as usize).unwrap_or_default();
                written.replace(['\\', '\r', '\n'], "")
            }
            TokenValue::Version(_) | TokenValue::Extension(_) | TokenValue::Pragma(_) => continue,
        };
        let token = Token { text, line: line_of(location) };
        depth += token.nesting();
        tokens.push(token);
        if tokens.len() > MAX_TOKENS || depth > MAX_DEPTH {
            return Err(refuse(
                location,
                format!("a shader can have {MAX_TOKENS} tokens, {MAX_DEPTH} brackets deep"),
            ));
        }
    }
    Ok(tokens)
}

/// Each token with its index, and the number of brackets that are open after it.
pub(super) fn with_depths(tokens: &[Token]) -> impl Iterator<Item = (usize, &Token, i32)> {
    tokens.iter().enumerate().scan(0, |depth, (index, token)| {
        *depth += token.nesting();
        Some((index, token, *depth))
    })
}

/// Cuts `tokens` at the commas that are outside all brackets.
pub(super) fn split_at_commas(tokens: &[Token]) -> Vec<&[Token]> {
    let mut depth = 0;
    let is_cut = |token: &Token| {
        depth += token.nesting();
        depth == 0 && token.text == ","
    };
    tokens.split(is_cut).collect()
}

/// The items in the brackets that `tokens` begins with.
pub(super) fn list_after(tokens: &[Token]) -> Vec<&[Token]> {
    let end = with_depths(tokens).find(|&(_, _, depth)| depth == 0).map_or(0, |(index, ..)| index);
    split_at_commas(tokens.get(1..end).unwrap_or_default())
}
