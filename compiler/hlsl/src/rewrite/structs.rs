//! HLSL's structs have no constructors, so a function takes the place of one.

use passlab_model::source::{Location, Span};

use crate::builtins::foreign;
use crate::syntax::ast::Item;
use crate::syntax::{self, Parsed};

pub struct Factory {
    pub name: String,
    /// The text that defines it, and where that goes. Absent if the shader has the function already.
    pub definition: Option<(Location, String)>,
}

/// `None` unless the struct is at the top of the shader and has just `count` plain fields.
pub fn factory(parsed: &Parsed, record: &str, count: usize) -> Option<Factory> {
    let Parsed { ast, names, map, .. } = parsed;
    let found = ast.items.iter().find_map(|item| match item {
        Item::Struct(found) if names[found.name.symbol] == *record => Some(found),
        _ => None,
    });
    let found = found.filter(|found| found.template.is_none() && found.bases.is_empty())?;
    let mut fields = Vec::new();
    for member in &found.members {
        let Item::Variables(variables) = member else { return None };
        let written = map.written(variables.ty.path.span)?;
        let ty = foreign::twin(written).unwrap_or_else(|| written.to_owned());
        for declarator in &variables.declarators {
            declarator.dimensions.is_empty().then_some(())?;
            fields.push((ty.clone(), &names[declarator.name.symbol]));
        }
    }
    (fields.len() == count).then_some(())?;
    let name = format!("Make{record}");
    let parameters: Vec<String> = fields.iter().map(|(ty, field)| format!("{ty} {field}")).collect();
    let values: Vec<&str> = fields.iter().map(|(_, field)| *field).collect();
    let text = format!(
        "{record} {name}({}) {{ {record} New{record} = {{ {} }}; return New{record}; }}",
        parameters.join(", "),
        values.join(", ")
    );
    let is_same = |item: &Item| matches!(item, Item::Function(function) if map.written(function.span) == Some(&text));
    if names.find(&name).is_some() {
        return ast.items.iter().any(is_same).then_some(Factory { name, definition: None });
    }
    let token = |start: u32| syntax::TokenSpan { start, end: start + 1 };
    let semicolon = [found.span.end - 1, found.span.end].into_iter().find(|at| map.written(token(*at)) == Some(";"))?;
    let Location { path, span } = map.location(token(semicolon));
    Some(Factory { name, definition: Some((Span { start: span.end, ..span }.in_file(&path), format!(" {text}"))) })
}
