//! Respells the parts of GLSL ES that naga gets wrong, in ways that mean the same.

use std::collections::BTreeMap;

use super::tokens::{Token, list_after, split_at_commas, with_depths};

/// From the brackets of `a[] = float[3](` to its arguments, with room for a sum as the size.
const MAX_TOKENS_TO_ARGUMENTS: usize = 32;

/// What becomes of global constants.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Constants {
    Keep,
    /// They become variables, except for integers, which may be the sizes of arrays.
    Demote,
}

/// Writes out the size of each array that takes it from its initializer or from a local constant.
pub(super) fn size_arrays(tokens: &[Token]) -> Vec<Token> {
    let texts: Vec<_> = tokens.iter().map(|token| token.text.as_str()).collect();
    let mut local_integers = BTreeMap::new();
    let mut sized = Vec::new();
    for (index, token, depth) in with_depths(tokens) {
        sized.push(token.clone());
        match texts[index..] {
            _ if depth == 0 => local_integers.clear(),
            ["const", "int", name, "=", value, ";", ..] => drop(local_integers.insert(name, value)),
            ["[", "]", "=", _, "[", ..] | ["[", "]", _, "=", _, "[", ..] => {
                let arguments =
                    tokens[index..].iter().take(MAX_TOKENS_TO_ARGUMENTS).position(|token| token.text == "(");
                sized.extend(
                    arguments.map(|at| token.saying(list_after(&tokens[index + at..]).len().to_string())),
                );
            }
            [name, "]", ..] if declares_array(&tokens[..index]) => {
                sized.pop();
                sized.push(token.saying(*local_integers.get(name).unwrap_or(&name)));
            }
            _ => {}
        }
    }
    sized
}

/// Whether `tokens` ends like `float notes[`, which no expression does.
fn declares_array(tokens: &[Token]) -> bool {
    let is_type = |token: &Token| token.is_name() && !matches!(token.text.as_str(), "return" | "else" | "do");
    matches!(tokens, [.., kind, name, bracket] if is_type(kind) && name.is_name() && bracket.text == "[")
}

/// Moves the initializers of global variables into functions, and returns the calls that run them.
/// naga drops, without a word, any such initializer that it cannot evaluate while compiling.
pub(super) fn move_initializers(tokens: &[Token], constants: Constants) -> (Vec<Token>, String) {
    let (mut rewritten, mut calls, mut start) = (Vec::new(), String::new(), 0);
    let is_end =
        |&(_, token, depth): &(usize, &Token, i32)| depth == 0 && matches!(token.text.as_str(), ";" | "}");
    for (index, end, _) in with_depths(tokens).filter(is_end) {
        let item = &tokens[std::mem::replace(&mut start, index + 1)..index];
        let (declaration, assignments) = match item {
            _ if end.text == "}" => (item.to_vec(), Vec::new()),
            [first, rest @ ..] if first.text == "const" => {
                match rest.first().map(|kind| kind.text.as_str()) {
                    Some("int" | "uint") => (item.to_vec(), Vec::new()),
                    _ if constants == Constants::Keep => (item.to_vec(), Vec::new()),
                    _ => split_declaration(rest, end),
                }
            }
            _ => split_declaration(item, end),
        };
        rewritten.extend(declaration);
        rewritten.push(end.clone());
        if !assignments.is_empty() {
            rewritten.push(end.saying(format!("void synthInitialize{index}() {{")));
            rewritten.extend(assignments);
            rewritten.push(end.saying("}"));
            calls += &format!("synthInitialize{index}(); ");
        }
    }
    rewritten.extend_from_slice(&tokens[start..]);
    (rewritten, calls)
}

/// Splits `float a = 1.0, b` into `float a, b` and `a = 1.0;`.
fn split_declaration(tokens: &[Token], end: &Token) -> (Vec<Token>, Vec<Token>) {
    let (mut declaration, mut assignments) = (Vec::new(), Vec::new());
    for declarator in split_at_commas(tokens) {
        let equals = declarator.iter().position(|token| token.text == "=");
        let (declared, initializer) = declarator.split_at(equals.unwrap_or(declarator.len()));
        let name = with_depths(declared).filter(|&(_, token, depth)| depth == 0 && token.is_name()).last();
        declaration.extend(declared.iter().cloned().chain([end.saying(",")]));
        if equals.is_some() {
            let name = name.map(|(_, name, _)| name);
            assignments.extend(name.into_iter().chain(initializer).chain([end]).cloned());
        }
    }
    declaration.pop();
    (declaration, assignments)
}
