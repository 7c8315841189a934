//! The values of `render`'s options.

use anyhow::{Context, anyhow};
use passlab_model::Word;
use passlab_model::compiled::CompiledPipeline;
use passlab_model::frame::BuiltIn;
use passlab_model::pipeline::{Pipeline, Value, ValueType};
use passlab_model::scene::Camera;
use passlab_renderer::plan::BufferId;
use serde::Deserialize;

#[derive(Clone, PartialEq)]
pub struct Probe {
    pub buffer: String,
    pub x: u32,
    pub y: u32,
}

fn pair(text: &str, separators: &[char]) -> Option<[u32; 2]> {
    let (first, second) = text.split_once(separators)?;
    Some([first.trim().parse().ok()?, second.trim().parse().ok()?])
}

pub fn size(text: &str) -> Result<[u32; 2], &'static str> {
    pair(text, &['x', 'X', '×'])
        .filter(|size| !size.contains(&0))
        .ok_or("a size is two numbers above 0, such as 1280x720")
}

/// A pixel or a thread.
pub fn invocation(text: &str) -> Result<[u32; 3], &'static str> {
    let numbers: Option<Vec<u32>> = text.split(',').map(|part| part.trim().parse().ok()).collect();
    match numbers.as_deref() {
        Some(&[x, y]) => Ok([x, y, 0]),
        Some(&[x, y, z]) => Ok([x, y, z]),
        _ => Err("a pixel is two whole numbers from 0 up, such as 640,360; a thread may have a third"),
    }
}

pub fn frame_rate(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|rate: &f64| rate.is_normal() && *rate > 0.0).ok_or("a frame rate is a number above 0")
}

pub fn time(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|time| is_time(*time)).ok_or("a time is a number of seconds, 0 or more")
}

pub fn is_time(time: f64) -> bool {
    time >= 0.0 && (time as f32).is_finite()
}

/// Where the camera is, and what it looks at. A link has the same keys.
#[derive(Clone, Copy, Deserialize)]
pub struct Viewpoint {
    position: [f64; 3],
    target: [f64; 3],
}

impl Viewpoint {
    pub fn is_valid(&self) -> bool {
        self.position != self.target && self.position.iter().chain(&self.target).all(|it| (*it as f32).is_finite())
    }

    /// The scene's camera keeps its field of view and its velocity.
    pub fn place(self, camera: Camera) -> Camera {
        Camera { position: self.position.into(), target: self.target.into(), ..camera }
    }
}

pub fn viewpoint(text: &str) -> Result<Viewpoint, &'static str> {
    let numbers: Option<Vec<f64>> = text.split(',').map(|part| part.trim().parse().ok()).collect();
    let viewpoint = match numbers.as_deref() {
        Some(&[x, y, z, tx, ty, tz]) => Some(Viewpoint { position: [x, y, z], target: [tx, ty, tz] }),
        _ => None,
    };
    viewpoint
        .filter(Viewpoint::is_valid)
        .ok_or("a camera is a position and another point to look at, such as -500,0,100,0,0,0")
}

pub fn tolerance(text: &str) -> Result<f64, &'static str> {
    let (above, below) = text.split_once('/').unwrap_or((text, "1"));
    let quotient = above.trim().parse::<f64>().ok().zip(below.trim().parse::<f64>().ok()).map(|(a, b)| a / b);
    quotient
        .filter(|it| it.is_finite() && *it >= 0.0)
        .ok_or("a tolerance is a number, 0 or more, such as 0.01 or 2/255")
}

pub fn probe(text: &str) -> Result<Probe, &'static str> {
    let parsed = text.split_once(':').and_then(|(buffer, texel)| Some((buffer.to_owned(), pair(texel, &[','])?)));
    parsed.map(|(buffer, [x, y])| Probe { buffer, x, y }).ok_or("a probe is a buffer and a texel, such as Mask:10,20")
}

pub fn buffer(name: &str, pipeline: &CompiledPipeline) -> anyhow::Result<BufferId> {
    let description = &pipeline.description;
    let has_history = |name: &&str| description.buffers.iter().any(|buffer| buffer.name == *name && buffer.history);
    if let Some(name) = name.strip_suffix(".Previous").filter(has_history) {
        return Ok(BufferId::Previous { pipeline: pipeline.path.clone(), name: name.to_owned() });
    }
    if description.format_of(name).is_none() {
        let declared = description.buffers.iter().map(|buffer| &*buffer.name);
        return Err(unknown(
            description,
            "buffer",
            name,
            declared.chain(BuiltIn::ALL.iter().map(|built_in| built_in.name())),
        ));
    }
    Ok(BufferId::named(&pipeline.path, name))
}

/// Reads `Name=V[,V..]` as the type of the uniform that it names.
pub fn assignment(text: &str, pipeline: &Pipeline) -> anyhow::Result<(String, Value)> {
    let (name, written) = text.split_once('=').with_context(|| format!("--set {text} has no value: write {text}=1"))?;
    let names = pipeline.parameters.iter().map(|parameter| &*parameter.name);
    let ty = pipeline.parameter(name).ok_or_else(|| unknown(pipeline, "uniform", name, names))?.default.ty();
    let value =
        value(written.trim(), ty).with_context(|| format!("--set {text}: {name} has the type {ty}. {}", ty.doc()))?;
    Ok((name.to_owned(), value))
}

pub fn value(text: &str, ty: ValueType) -> Option<Value> {
    Some(match ty {
        ValueType::Texture2D => Value::Texture((!text.eq_ignore_ascii_case("None")).then(|| text.to_owned())),
        ValueType::Int => Value::Int(text.parse::<i32>().ok()?.into()),
        ValueType::Bool => match text.to_ascii_lowercase().as_str() {
            "true" | "1" => Value::Bool(true),
            "false" | "0" => Value::Bool(false),
            _ => return None,
        },
        _ => {
            let number = |part: &str| part.trim().parse().ok().filter(|number: &f64| number.is_finite());
            match text.split(',').map(number).collect::<Option<Vec<_>>>()? {
                numbers if numbers.len() == ty.lanes() => Value::Float(numbers),
                numbers if numbers.len() == 1 => Value::Float(numbers.repeat(ty.lanes())),
                _ => return None,
            }
        }
    })
}

pub fn unknown<'a>(pipeline: &Pipeline, what: &str, name: &str, known: impl Iterator<Item = &'a str>) -> anyhow::Error {
    let known = known.collect::<Vec<_>>().join(", ");
    anyhow!("{} has no {what} `{name}`; it has {}", pipeline.name, if known.is_empty() { "none" } else { &known })
}
