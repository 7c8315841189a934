//! Checks each pass against its injection point and the sizes of its targets.

use passlab_model::Word;
use passlab_model::frame::{BuiltIn, Injection, Resolution};
use passlab_model::keys::PassKey;
use passlab_model::pipeline::{BufferSize, KindWord, MeshDepth};
use passlab_model::source::Span;

use super::Binder;
use super::pass_builder::{BufferUse, PassBuilder};
use crate::codes;
use crate::points::{Access, Support, Workload, access, support};

/// Whether `a` follows the same resolution as `b` and is no smaller.
fn covers(a: BufferSize, b: BufferSize) -> bool {
    match (a, b) {
        (BufferSize::Fixed(a), BufferSize::Fixed(b)) => a[0] >= b[0] && a[1] >= b[1],
        (BufferSize::Scaled { resolution: a, scale }, BufferSize::Scaled { resolution: b, scale: other }) => {
            a == b && scale as f32 >= other as f32
        }
        _ => false,
    }
}

fn describe(size: BufferSize) -> String {
    match size {
        BufferSize::Fixed([width, height]) => format!("{width} by {height}"),
        BufferSize::Scaled { resolution, scale } => format!("`{resolution}` resolution times {}", scale as f32),
    }
}

impl Binder<'_> {
    pub(super) fn check_frame(&mut self, passes: &[PassBuilder]) {
        let lifetimes = self.lifetimes(passes);
        let mut tonemapper = None;
        for pass in passes {
            let has_point = !self.gaps.pragma || pass.values.injection.is_some();
            if pass.kind.is_some() && !pass.is_broken && has_point {
                self.kind_at_point(pass);
                pass.reads.iter().for_each(|read| self.built_in(pass, *read, Access::Read));
                pass.writes.iter().for_each(|write| self.built_in(pass, *write, Access::ReadWrite));
                self.check_read_while_written(pass);
                self.target_sizes(pass);
                self.tonemapper(pass, &mut tonemapper);
            }
        }
        lifetimes.iter().enumerate().for_each(|(index, lifetime)| self.check_lifetime(index, lifetime));
    }

    fn kind_at_point(&mut self, pass: &PassBuilder) {
        let work = match pass.kind {
            Some(KindWord::Fullscreen | KindWord::Compute) if pass.runs_hlsl() => Workload::Hlsl,
            Some(KindWord::Fullscreen) if pass.runs_material() => Workload::Material,
            Some(KindWord::Mesh) => {
                Workload::Mesh { tests_scene_depth: matches!(pass.values.depth, None | Some(MeshDepth::TestScene)) }
            }
            Some(KindWord::Fullscreen | KindWord::Compute | KindWord::Clear | KindWord::Copy) | None => return,
        };
        let (point, place) = (pass.point, pass.place(PassKey::Injection));
        match support(point, work) {
            Support::Good => {}
            Support::Refused(why) => {
                self.error(codes::KIND_NOT_AT_POINT, place, format!("`{}` cannot run at `{point}`: {why}", pass.name()))
            }
            Support::Caveat(catch) => {
                let depth = pass.statement(PassKey::Depth).filter(|_| point == Injection::BeforeBasePass);
                self.error(codes::POINT_CAVEAT, depth.unwrap_or(place), format!("at `{point}`, {catch}"));
            }
        }
    }

    fn built_in(&mut self, pass: &PassBuilder, bound: BufferUse, needed: Access) {
        let Some(buffer) = BuiltIn::parse(bound.buffer()) else { return };
        let point = pass.point;
        let (rule, message) = match (buffer, access(point, buffer)) {
            (BuiltIn::CustomStencil, _) => (codes::BUILT_IN_ABSENT, "`CustomStencil` cannot be bound".to_owned()),
            (_, Access::Absent) => (codes::BUILT_IN_ABSENT, format!("`{buffer}` does not exist at `{point}`")),
            (_, given) if given < needed => {
                (codes::BUILT_IN_READ_ONLY, format!("`{buffer}` can only be read at `{point}`"))
            }
            (BuiltIn::SceneColor, _) if point == Injection::AfterBasePass => {
                return self.error(
                    codes::POINT_CAVEAT,
                    bound.span,
                    format!("at `{point}`, `{buffer}` holds only emitted light"),
                );
            }
            (BuiltIn::CustomDepth, _) if point == Injection::AfterBasePass => {
                let message =
                    format!("at `{point}`, `{buffer}` is ready only if Unreal is set to draw it before the base pass");
                return self.error(codes::CUSTOM_DEPTH_EARLY, bound.span, message);
            }
            _ => return,
        };
        let help = match Injection::ALL.iter().find(|other| access(**other, buffer) >= needed) {
            Some(first) => format!("the first point that allows this is `{first}`"),
            None if buffer == BuiltIn::CustomStencil => {
                "HLSL reads it with `CalcSceneCustomStencil`, a material with `UE.SceneTexture`".into()
            }
            None => "no pass can write it; write a buffer of your own".into(),
        };
        self.report(self.at(rule, bound.span, message).with_help(help));
    }

    fn check_read_while_written(&mut self, pass: &PassBuilder) {
        let writes: rustc_hash::FxHashMap<&str, Span> =
            pass.writes.iter().map(|write| (write.buffer(), write.span)).collect();
        for read in pass.reads.iter().filter(|read| !read.is_previous()) {
            let name = read.buffer();
            let is_copied_first = match BuiltIn::parse(name) {
                Some(BuiltIn::Translucency) => pass.point == Injection::TranslucencyAfterDof,
                built_in => built_in == Some(BuiltIn::SceneColor),
            };
            if let Some(&write) = writes.get(name).filter(|_| !is_copied_first && self.is_buffer(name)) {
                let both = self.at(
                    codes::READ_AND_WRITE,
                    read.span,
                    format!("a pass cannot read `{name}` while it writes it"),
                );
                let both = both.with_label(self.file.locate(write), "written here");
                self.report(
                    both.with_help("read a copy made by an earlier pass, or last frame's content with `.Previous`"),
                );
            }
        }
    }

    /// Returns `None` if the buffer does not exist, or if a pass that did not parse may decide its resolution.
    fn size_of(&self, name: &str, point: Injection) -> Option<BufferSize> {
        let resolution = match BuiltIn::parse(name) {
            Some(BuiltIn::SceneColor) => point.resolution(),
            Some(_) => Resolution::Render,
            None => {
                let buffer = &self.buffer(name)?.buffer;
                return (!(buffer.resolution_inferred && self.gaps.any)).then_some(buffer.size);
            }
        };
        Some(BufferSize::Scaled { resolution, scale: 1.0 })
    }

    fn target_sizes(&mut self, pass: &PassBuilder) {
        if pass.kind == Some(KindWord::Mesh) {
            self.mesh_targets(pass);
        } else if pass.runs_hlsl() && !pass.is_compute() {
            let scene_color =
                pass.writes.iter().find(|write| BuiltIn::parse(write.buffer()) == Some(BuiltIn::SceneColor));
            scene_color.into_iter().for_each(|reference| self.same_sizes(codes::SCENE_COLOR_SIZE, pass, *reference));
        }
    }

    fn same_sizes(&mut self, rule: passlab_model::diagnostic::Rule, pass: &PassBuilder, reference: BufferUse) {
        let Some(wanted) = self.size_of(reference.buffer(), pass.point) else { return };
        for write in &pass.writes {
            if let Some(size) = self
                .size_of(write.buffer(), pass.point)
                .filter(|size| !(covers(*size, wanted) && covers(wanted, *size)))
            {
                let message =
                    format!("`{}` is {}, but this pass's targets must have one size", write.buffer(), describe(size));
                self.error_with_label(
                    rule,
                    write.span,
                    message,
                    (reference.span, &format!("this is {}", describe(wanted))),
                );
            }
        }
    }

    fn mesh_targets(&mut self, pass: &PassBuilder) {
        let Some(&first) = pass.writes.first() else { return };
        let built_in = pass.writes.iter().find(|write| BuiltIn::parse(write.buffer()).is_some());
        match (built_in, pass.writes.iter().find(|write| self.buffer(write.buffer()).is_some())) {
            (Some(built_in), Some(declared)) => {
                let message = "a `mesh` pass writes built-in buffers or declared ones, not both";
                self.error_with_label(
                    codes::MESH_TARGET_SIZES,
                    declared.span,
                    message,
                    (built_in.span, "this one is built in"),
                );
            }
            _ => self.same_sizes(codes::MESH_TARGET_SIZES, pass, first),
        }
        let Some(depth) = pass.own_depth() else { return };
        let place = pass.place(PassKey::Depth);
        if let Some(write) = built_in {
            let message = format!(
                "`{depth}` must be as large as the engine's `{}`, which can be larger than the view",
                write.buffer()
            );
            self.error(codes::POINT_CAVEAT, place, message);
        }
        if let Some((own, target)) = self.size_of(depth, pass.point).zip(self.size_of(first.buffer(), pass.point))
            && !covers(own, target)
        {
            let message =
                format!("the depth buffer `{depth}` is {}, which does not cover the pass's target", describe(own));
            self.error_with_label(
                codes::MESH_TARGET_SIZES,
                place,
                message,
                (first.span, &format!("this is {}", describe(target))),
            );
        }
    }

    fn tonemapper(&mut self, pass: &PassBuilder, first: &mut Option<Span>) {
        if pass.point != Injection::ReplaceTonemapper {
            return;
        }
        let place = pass.place(PassKey::Injection);
        let replaced = *first.get_or_insert(place);
        if replaced != place {
            self.error_with_label(
                codes::BAD_TONEMAPPER,
                place,
                "only one pass can replace the tonemapper",
                (replaced, "this one already does"),
            );
        } else if !pass.writes.iter().any(|write| BuiltIn::parse(write.buffer()) == Some(BuiltIn::SceneColor)) {
            self.error(codes::BAD_TONEMAPPER, place, "the pass that replaces the tonemapper must write `SceneColor`");
        }
    }
}
