//! Works out when in the frame each buffer is written and read.
//!
//! The passes are sorted into frame order: by injection point, and within one point by their order in the file. One
//! walk over them yields a [`Lifetime`] for each buffer. Its first write gives the buffer its resolution, unless the
//! buffer has `Resolution` or `Size`. The lists then show reads that come too early, and buffers that are never used.
//!
//! ```text
//! buffer Mask : R8;
//! pass Fill : clear { Injection = EndOfView;   write Mask; }                    // step 1
//! pass Show : copy  { Injection = AfterOpaque; read Mask; write SceneColor; }   // step 0
//! ```
//!
//! `Mask` has a read at step 0 and a write at step 1. So it gets the resolution of `EndOfView`, which is `Output`, and
//! `Show` gets a warning, because it reads only the clear value.

use passlab_model::frame::{Format, Injection};
use passlab_model::keys::PassKey;
use passlab_model::order::Order;
use passlab_model::pipeline::BufferSize;
use passlab_model::source::Span;

use super::Binder;
use super::buffers::DeclaredBuffer;
use super::pass_builder::PassBuilder;
use crate::codes;

/// A statement that reads or writes a buffer.
#[derive(Clone, Copy)]
struct BufferAccess {
    /// The pass's place in frame order.
    step: usize,
    point: Injection,
    span: Span,
}

/// The accesses to one buffer. Both lists are in frame order.
#[derive(Clone, Default)]
pub(super) struct Lifetime {
    writes: Vec<BufferAccess>,
    /// The reads of this frame's content. Reads of `.Previous` are left out.
    reads: Vec<BufferAccess>,
    /// The buffer is read in some way. A read of `.Previous` counts, and so does use as a mesh pass's depth.
    is_used: bool,
    /// The last `write` statement. Unlike `writes`, this ignores `Depth = Own(...)`.
    last_write: Option<BufferAccess>,
}

impl Binder<'_> {
    /// Returns a lifetime for each buffer, and sets each resolution that is inferred from the first write.
    pub(super) fn lifetimes(&mut self, passes: &[PassBuilder]) -> Vec<Lifetime> {
        let mut lifetimes = vec![Lifetime::default(); self.buffers.len()];
        let mut ordered: Vec<&PassBuilder> = passes.iter().collect();
        ordered.order_by_key(|pass| pass.point);
        for (step, pass) in ordered.into_iter().enumerate() {
            let access = |span| BufferAccess { step, point: pass.point, span };
            for (index, read) in pass.reads.iter().filter_map(|read| Some((self.buffer_index(read.buffer())?, read))) {
                lifetimes[index].is_used = true;
                lifetimes[index].reads.extend((!read.is_previous()).then(|| access(read.span)));
            }
            for (index, write) in
                pass.writes.iter().filter_map(|write| Some((self.buffer_index(write.buffer())?, write)))
            {
                lifetimes[index].writes.push(access(write.span));
                lifetimes[index].last_write = Some(access(write.span));
            }
            if let Some(index) = pass.own_depth().and_then(|depth| self.buffer_index(depth)) {
                lifetimes[index].is_used = true;
                lifetimes[index].writes.push(access(pass.place(PassKey::Depth)));
            }
        }
        for (DeclaredBuffer { buffer, .. }, lifetime) in self.buffers.iter_mut().zip(&lifetimes) {
            if let (BufferSize::Scaled { resolution, .. }, Some(first)) = (&mut buffer.size, lifetime.writes.first())
                && buffer.resolution_inferred
            {
                *resolution = first.point.resolution();
            }
        }
        lifetimes
    }

    pub(super) fn check_lifetime(&mut self, index: usize, lifetime: &Lifetime) {
        let DeclaredBuffer { syntax, ref buffer, .. } = self.buffers[index];
        let (name, span, is_exported) = (&syntax.name.text, syntax.name.span, buffer.export);
        let is_exportable = buffer.format != Format::Depth32 && !buffer.format.is_integer();
        if !self.gaps.any {
            self.early_reads(name, buffer.clear.is_some(), lifetime);
        }
        if is_exported && !is_exportable {
            let message = format!("a material cannot sample `{}`, so `{name}` cannot be exported", syntax.format.text);
            self.error(codes::BAD_EXPORT, syntax.format.span, message);
        }
        if let Some(last) =
            lifetime.last_write.filter(|last| is_exported && last.point >= Injection::AfterBasePass && !self.gaps.any)
        {
            let message = format!("`{name}` is finished at `{}`, so opaque materials see last frame's", last.point);
            self.error_with_label(codes::LATE_EXPORT, span, message, (last.span, "last written here"));
        }
        match lifetime.writes.last() {
            _ if self.gaps.any => {}
            None => self.error(codes::NEVER_WRITTEN, span, format!("no pass writes `{name}`")),
            Some(last) if !is_exported && !lifetime.is_used => {
                self.error_with_label(
                    codes::NEVER_READ,
                    span,
                    format!("`{name}` is written, but never read or exported"),
                    (last.span, "written here"),
                );
            }
            Some(_) => {}
        }
    }

    fn early_reads(&mut self, name: &str, is_cleared: bool, lifetime: &Lifetime) {
        let replaced_tonemapper = lifetime.writes.iter().find(|write| write.point == Injection::ReplaceTonemapper);
        for read in &lifetime.reads {
            match (lifetime.writes.first(), replaced_tonemapper) {
                (None, _) if !is_cleared => {
                    self.error(
                        codes::READ_OF_GARBAGE,
                        read.span,
                        format!("`{name}` has `Clear = None` and is never written, so it holds garbage"),
                    );
                }
                (Some(first), _) if read.step < first.step => {
                    let (rule, content) = match is_cleared {
                        true => (codes::READ_BEFORE_WRITE, "only its clear value"),
                        false => (codes::READ_OF_GARBAGE, "garbage, as it has `Clear = None`"),
                    };
                    let message = format!("`{name}` is read before it is written, so it holds {content}");
                    self.error_with_label(
                        rule,
                        read.span,
                        message,
                        (first.span, &format!("first written here, at `{}`", first.point)),
                    );
                }
                (_, Some(write)) if read.point == Injection::AfterMotionBlur => {
                    let message = format!(
                        "`{}` runs before the tonemapper, so this misses what is written to `{name}` there",
                        read.point
                    );
                    self.error_with_label(
                        codes::RUNS_IN_OTHER_ORDER,
                        read.span,
                        message,
                        (write.span, "this runs later"),
                    );
                }
                _ => {}
            }
        }
    }
}
