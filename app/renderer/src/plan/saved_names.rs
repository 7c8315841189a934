//! The names of steps and buffers in a link. A name is bare in the pipeline that runs, and else has its pipeline's path
//! and a colon before it.

use passlab_model::Word;
use passlab_model::source::FilePath;

use super::{BufferId, Stage, StepId};

fn qualified(pipeline: &FilePath, name: &str, running: &FilePath) -> String {
    if pipeline == running { name.to_owned() } else { format!("{pipeline}:{name}") }
}

fn split<'a>(name: &'a str, running: &FilePath) -> (FilePath, &'a str) {
    name.rsplit_once(':').map_or((running.clone(), name), |(pipeline, name)| (pipeline.into(), name))
}

pub fn buffer_name(buffer: &BufferId, running: &FilePath) -> String {
    match buffer {
        BufferId::Declared { pipeline, name } => qualified(pipeline, name, running),
        BufferId::Previous { pipeline, name } => qualified(pipeline, name, running) + ".Previous",
        _ => buffer.name().to_owned(),
    }
}

pub fn buffer_id(name: &str, running: &FilePath) -> BufferId {
    let (pipeline, name) = split(name, running);
    let previous = name.strip_suffix(".Previous").and_then(|name| BufferId::named(&pipeline, name).previous());
    previous.unwrap_or_else(|| BufferId::named(&pipeline, name))
}

pub fn step_name(step: &StepId, running: &FilePath) -> String {
    match step {
        StepId::Stage(stage) => stage.to_string(),
        // A pass may be called Bloom too.
        StepId::Pass { pipeline, name } if Stage::parse(name).is_some() => format!("{pipeline}:{name}"),
        StepId::Pass { pipeline, name } => qualified(pipeline, name, running),
    }
}

pub fn step_id(name: &str, running: &FilePath) -> StepId {
    let (pipeline, pass) = split(name, running);
    Stage::parse(name).map_or_else(|| StepId::pass(&pipeline, pass), StepId::Stage)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steps_come_back_whatever_they_are_called() {
        let (running, other) = (FilePath::from("A.dsp"), FilePath::from("Fx/B.dsp"));
        let passes =
            [(&running, "Blur"), (&running, "Bloom"), (&other, "Blur")].map(|(path, name)| StepId::pass(path, name));
        for step in passes.into_iter().chain([StepId::Stage(Stage::Bloom)]) {
            assert_eq!(step_id(&step_name(&step, &running), &running), step);
        }
    }
}
