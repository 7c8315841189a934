//! Rewrites a command line in DreamShader's spelling, such as `Check A.dsp -DiagnosticsOut="F"`, for clap.

use std::ffi::OsString;

use anyhow::{Context, bail, ensure};
use clap::{Arg, Command};
use passlab_model::diagnostic::closest;
use passlab_model::source::FileKind;

use crate::{codes, console};

/// Switches that scripts pass to every Unreal commandlet. None of them changes what a verb does.
const UNREAL_SWITCHES: &[&str] = &[
    "AbsLog",
    "AllowCommandletRendering",
    "AllowStdOutLogVerbosity",
    "BuildMachine",
    "CrashForUAT",
    "DDC",
    "ForceLogFlush",
    "FullStdOutLogOutput",
    "Log",
    "LogCmds",
    "Multiprocess",
    "NoCrashDialog",
    "NoLogTimes",
    "NoP4",
    "NoPause",
    "NoShaderCompile",
    "NoSound",
    "NoSourceControl",
    "NoSplash",
    "NullRHI",
    "RenderOffscreen",
    "Run",
    "SCCProvider",
    "Silent",
    "StdOut",
    "Unattended",
    "UTF8Output",
];

/// With these, DreamShader's `dsc` finds the engine and the project to start. Each has a value.
const UNREAL_LOCATIONS: &[&str] = &["Engine", "Project"];

/// DreamShader's own options that have a value. It takes an empty value of these as absent.
const MAY_BE_EMPTY: &[&str] =
    &["as", "asset", "define", "diagnostics-out", "out", "platform", "quality", "source", "source-file", "timeout"];

/// What a word processor or a web page makes of an option's `-`.
const LONG_DASHES: [char; 3] = ['–', '—', '−'];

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
        ensure!(
            !argument.to_string_lossy().starts_with(LONG_DASHES),
            "{} starts with a long dash, so nothing was run; an option starts with `-`",
            argument.display()
        );
        let Some(text) = argument.to_str().filter(|text| text.starts_with('-') && *text != "-") else {
            standard.push(argument);
            continue;
        };
        let (key, value) = match text.split_once('=') {
            Some((key, value)) => (key, Some(unquoted(value))),
            None => (text, None),
        };
        let Some((long, option)) = find_option(verb, key) else {
            if UNREAL_LOCATIONS.iter().any(|name| is_same_word(name, key)) {
                console::warn(format!("{key} is ignored; dsc works on the current folder, or on --root DIR"));
                if value.is_none() {
                    arguments.next_if(is_bare_value);
                }
            } else if !is_unreal_switch(key) {
                bail!(unknown(verb, key));
            }
            continue;
        };
        let takes_value = option.get_action().takes_values();
        let is_value = |next: &OsString| if takes_value { !is_option(next) } else { truth(next).is_some() };
        let spelled = OsString::from(format!("--{long}"));
        match value.map(OsString::from).or_else(|| arguments.next_if(is_value)) {
            Some(value) if takes_value && value.is_empty() => {
                // Without its `-Out`, `fmt` would rewrite the sources.
                let is_absent = MAY_BE_EMPTY.contains(&long) && (verb.get_name(), long) != ("fmt", "out");
                ensure!(is_absent, "{key} has an empty value, so nothing was run");
            }
            Some(value) if takes_value => standard.push([spelled, "=".into(), value].into_iter().collect()),
            Some(value) if !is_switched_on(key, &value)? => standard.retain(|earlier| *earlier != spelled),
            _ => standard.push(spelled),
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

fn is_unreal_switch(key: &str) -> bool {
    key.to_ascii_lowercase().starts_with("-ini:") || UNREAL_SWITCHES.iter().any(|name| is_same_word(name, key))
}

fn unknown(verb: &Command, key: &str) -> String {
    let near = closest(key.trim_start_matches('-'), verb.get_arguments().filter_map(Arg::get_long));
    let verb = verb.get_name();
    let hint = near.map_or(format!("see `dsc {verb} --help`"), |name| format!("did you mean --{name}?"));
    format!("`{verb}` has no option {key}, so nothing was run; {hint}")
}

fn is_option(argument: &OsString) -> bool {
    argument.to_string_lossy().strip_prefix('-').is_some_and(|rest| rest.starts_with(|c: char| !c.is_ascii_digit()))
}

/// Returns whether the argument after an ignored option is that option's value, and not an input file.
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
    let written = if value.is_empty() { "empty".to_owned() } else { format!("`{}`", value.display()) };
    truth(value).with_context(|| format!("{code}: {key} is a switch, so its value is true or false, not {written}"))
}
