//! The places where the user invents a name, so that no completion is wanted.

use passlab_dsp::syntax::is_identifier;

const INTRODUCERS: [&str; 7] = ["struct", "class", "enum", "namespace", "typedef", "cbuffer", "tbuffer"];

/// Whether the word that follows the tokens `before` is a name that is being declared.
pub(super) fn is_new_name(before: &[&str], is_type: &dyn Fn(&str) -> bool) -> bool {
    match before {
        [.., "using", "namespace"] => false,
        [.., "<" | ",", "typename"] => true,
        [.., last] if INTRODUCERS.contains(last) => true,
        [.., "{" | ","] if is_in_enum(before) => true,
        [rest @ .., ","] => declaration_so_far(rest, is_type),
        _ => ends_with_type(before, is_type),
    }
}

fn ends_with_type(words: &[&str], is_type: &dyn Fn(&str) -> bool) -> bool {
    let mut depth = 0;
    // The last word, or the one before the template arguments that end the type.
    let name = words.iter().rposition(|word| {
        let was_inside = depth > 0;
        depth += match *word {
            ">" => 1,
            ">>" => 2,
            "<" if was_inside => -1,
            _ => 0,
        };
        (!was_inside && depth == 0) || matches!(*word, ";" | "{" | "}" | "(" | ")" | "=")
    });
    name.is_some_and(|name| is_type(words[name]) && (name == 0 || words[name - 1] != "."))
}

fn is_in_enum(words: &[&str]) -> bool {
    let Some(open) = words.iter().rposition(|word| matches!(*word, "{" | "}" | ";")) else { return false };
    let mut head = words[..open].iter().rev().take_while(|word| !matches!(**word, "{" | "}" | ";"));
    words[open] == "{" && head.any(|word| *word == "enum")
}

/// Whether `words` end inside a declaration of variables, and in none of its brackets.
fn declaration_so_far(words: &[&str], is_type: &dyn Fn(&str) -> bool) -> bool {
    let mut depth = 0;
    for (index, word) in words.iter().enumerate().rev() {
        match *word {
            ";" => break,
            "}" if depth == 0 && words.get(index + 1).is_some_and(|next| *next != ",") => break,
            ")" | "]" | "}" => depth += 1,
            "(" | "[" | "{" if depth == 0 => break,
            "(" | "[" | "{" => depth -= 1,
            // After a parameter's `,` comes the next one's type.
            name if depth == 0 && is_identifier(name) && ends_with_type(&words[..index], is_type) => {
                return !is_in_parameters(&words[..index]);
            }
            _ => {}
        }
    }
    false
}

fn is_in_parameters(words: &[&str]) -> bool {
    let mut depth = 0;
    let open = words.iter().rposition(|word| {
        depth += i32::from(*word == ")") - i32::from(*word == "(");
        depth < 0 || matches!(*word, ";" | "{" | "}")
    });
    let is_template =
        words.iter().rev().take_while(|word| !matches!(**word, ">" | ";" | "}")).any(|it| *it == "template");
    is_template || open.is_some_and(|open| words[open] == "(" && (open == 0 || words[open - 1] != "for"))
}
