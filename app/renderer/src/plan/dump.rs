//! A plan as text.

use std::fmt;

use super::{Access, Plan, Step, StepId};

impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ([render_width, render_height], [width, height]) = (self.render_size, self.output_size);
        writeln!(f, "view: render {render_width}x{render_height}, output {width}x{height}")?;
        for run in &self.pipelines {
            match &run.off {
                None => writeln!(f, "pipeline {}: run at weight {}", run.name, run.weight)?,
                Some(off) => writeln!(f, "pipeline {}: skipped: {off}", run.name)?,
            }
        }
        self.steps.iter().try_for_each(|step| step.fmt(f))?;
        self.scene_errors.iter().try_for_each(|error| writeln!(f, "error: {error}"))?;
        self.warnings.iter().try_for_each(|warning| writeln!(f, "warning: {warning}"))?;
        self.notes.iter().try_for_each(|note| writeln!(f, "note: {note}"))
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.id {
            StepId::Stage(stage) => write!(f, "stage {stage}: ")?,
            pass => write!(f, "pass {pass} at {}: ", self.point)?,
        }
        match &self.skipped {
            Some(why) => write!(f, "skipped: {why}")?,
            None => {
                f.write_str("run")?;
                if let Some(count) = self.selected {
                    write!(f, "; selects {count}")?;
                }
                list(f, "reads", &self.reads)?;
                list(f, "writes", &self.writes)?;
            }
        }
        writeln!(f)?;
        self.warnings.iter().try_for_each(|warning| writeln!(f, "  warning: {warning}"))
    }
}

fn list(f: &mut fmt::Formatter<'_>, verb: &str, accesses: &[Access]) -> fmt::Result {
    for (index, access) in accesses.iter().enumerate() {
        if index == 0 { write!(f, "; {verb} ") } else { f.write_str(", ") }?;
        f.write_str(access.buffer.name())?;
        if access.previous { f.write_str(".Previous") } else { write!(f, "#{}", access.version) }?;
    }
    Ok(())
}
