//! Rewrites a command line in DreamShader's spelling, such as `Check A.dsp -DiagnosticsOut="F"`, for clap.

use std::ffi::OsString;

use anyhow::Context;
use clap::{Arg, Command};
use passlab_model::diagnostic::closest;
use passlab_model::source::FileKind;

use crate::codes;

pub fn to_standard(mut cli: Command, arguments: impl Iterator<Item = OsString>) -> anyhow::Result<Vec<OsString>> {
    cli.build();
    let mut arguments: Vec<OsString> = arguments.collect();
    let Some((place, verb)) = locate_verb(&cli, &arguments) else { return Ok(arguments) };
    arguments.remove(place);
    let mut arguments = arguments.into_iter().peekable();
    let mut standard: Vec<OsString> = arguments.next().into_iter().chain([verb.get_name().into()]).collect();

    while let Some(argument) = arguments.next() {
        if argument == "--" {
            standard.push(argument);
            standard.extend(arguments);
            break;
        }
        let Some(text) = argument.to_str().filter(|text| text.starts_with('-') && *text != "-") else {
            standard.push(argument);
            continue;
        };
        let (key, value) = match text.split_once('=') {
            Some((key, value)) => (key, Some(unquoted(value))),
            None => (text, None),
        };
        let Some((long, option)) = find_option(verb, key) else {
            warn_of_unknown(verb, key);
            if value.is_none() {
                arguments.next_if(is_bare_value);
            }
            continue;
        };
        let takes_value = option.get_action().takes_values();
        let is_value = |next: &OsString| if takes_value { !is_option(next) } else { truth(next).is_some() };
        match value.map(OsString::from).or_else(|| arguments.next_if(is_value)) {
            Some(value) if value.is_empty() => {}
            Some(value) if takes_value => standard.push([format!("--{long}=").into(), value].into_iter().collect()),
            Some(value) if !is_switched_on(key, &value)? => {}
            _ => standard.push(format!("--{long}").into()),
        }
    }
    Ok(standard)
}

/// Ignores case and dashes, so `-DiagnosticsOut` matches `--diagnostics-out`.
fn is_same_word(left: &str, right: &str) -> bool {
    left.replace('-', "").eq_ignore_ascii_case(&right.replace('-', ""))
}

/// The verb is the first word after the program's name, unless options come before it.
fn locate_verb<'a>(cli: &'a Command, arguments: &[OsString]) -> Option<(usize, &'a Command)> {
    let verb_at = |place: usize| Some((place, find_verb(cli, arguments.get(place)?.to_str()?)?));
    let later = (2..arguments.len()).filter(|&place| is_option(&arguments[1]) && !is_option(&arguments[place]));
    later.chain([1]).find_map(verb_at)
}

fn find_verb<'a>(cli: &'a Command, word: &str) -> Option<&'a Command> {
    cli.get_subcommands()
        .find(|verb| verb.get_all_aliases().chain([verb.get_name()]).any(|name| is_same_word(name, word)))
}

fn find_option<'a>(verb: &'a Command, key: &str) -> Option<(&'a str, &'a Arg)> {
    verb.get_arguments().find_map(|option| {
        let long = option.get_long()?;
        let short = option.get_short().map(String::from);
        let mut names = option.get_all_aliases().unwrap_or_default().into_iter().chain([long]).chain(short.as_deref());
        names.any(|name| is_same_word(name, key)).then_some((long, option))
    })
}

fn warn_of_unknown(verb: &Command, key: &str) {
    let near = closest(key.trim_start_matches('-'), verb.get_arguments().filter_map(Arg::get_long));
    let hint = near.map(|name| format!("; did you mean --{name}?")).unwrap_or_default();
    eprintln!("dsc: warning: `{}` has no option {key}, so it is ignored{hint}", verb.get_name());
}

fn is_option(argument: &OsString) -> bool {
    argument.to_string_lossy().strip_prefix('-').is_some_and(|rest| rest.starts_with(|c: char| !c.is_ascii_digit()))
}

/// Returns whether the argument after an unknown option is that option's value, and not an input file.
fn is_bare_value(argument: &OsString) -> bool {
    let text = argument.to_string_lossy();
    !is_option(argument) && FileKind::of(&text).is_none() && !text.starts_with("/Game/") && !text.contains('#')
}

fn unquoted(value: &str) -> &str {
    ['"', '\''].into_iter().find_map(|quote| value.strip_prefix(quote)?.strip_suffix(quote)).unwrap_or(value)
}

fn truth(value: &OsString) -> Option<bool> {
    match value.to_ascii_lowercase().to_str()? {
        "1" | "true" | "yes" | "on" => Some(true),
        "0" | "false" | "no" | "off" => Some(false),
        _ => None,
    }
}

fn is_switched_on(key: &str, value: &OsString) -> anyhow::Result<bool> {
    let code = codes::BAD_FLAG.code;
    truth(value)
        .with_context(|| format!("{code}: {key} is a switch, so its value is true or false, not `{}`", value.display()))
}
