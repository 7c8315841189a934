//! Puts the shader of an HLSL pass together: the engine, the pass's bindings, then its code in any of the four forms.

use std::fmt::{Arguments, Write};
use std::sync::LazyLock;

use passlab_dsp::hlsl::TopLevel;
use passlab_dsp::shader_path;
use passlab_hlsl::syntax::ast::{Item, Modifier};
use passlab_hlsl::syntax::{KEYWORDS, type_names};
use passlab_hlsl::{Chunk, NoIncludes};
use passlab_model::Word;
use passlab_model::frame::{BuiltIn, Format, SRGB_STAND_IN};
use passlab_model::pipeline::{
    Binding, HlslBlock, MAX_READS, MAX_WRITES, Pass, PassCode, PassKind, Pipeline, ValueType, pack_params,
};
use passlab_model::shader::{Source, Stage};
use passlab_model::source::{FilePath, LineIndex, Location, Sources, Span};
use rustc_hash::FxHashSet;

use super::collisions::Reserved;
use super::{Request, Slot, engine};

/// The HLSL of one `.dsp` file.
pub(crate) struct PipelineCode<'a> {
    path: &'a FilePath,
    lines: LineIndex<'a>,
    pipeline: &'a Pipeline,
    /// The file's block, less its entries.
    shared: Vec<Chunk>,
    /// The functions of that block that some pass names.
    entries: Vec<(String, Span)>,
}

impl<'a> PipelineCode<'a> {
    pub fn new(path: &'a FilePath, text: &'a str, pipeline: &'a Pipeline) -> Self {
        let mut code = Self { path, lines: LineIndex::new(text), pipeline, shared: Vec::new(), entries: Vec::new() };
        let Some(block) = &pipeline.shared_hlsl else { return code };
        let named = pipeline.passes.iter().filter_map(|pass| match pass.code()? {
            PassCode::Shared { entry } => Some(entry.as_str()),
            _ => None,
        });
        let entries: FxHashSet<&str> = named.collect();
        let functions = if entries.is_empty() { Vec::new() } else { TopLevel::new(text, block.span).functions };
        let mut start = block.span.start;
        for function in functions.into_iter().filter(|function| entries.contains(&*function.name)) {
            code.shared.push(code.excerpt(Span { start, end: function.span.start }));
            start = function.span.end;
            code.entries.push((function.name, function.span));
        }
        code.shared.push(code.excerpt(Span { start, ..block.span }));
        code
    }

    fn excerpt(&self, span: Span) -> Chunk {
        Chunk::excerpt(&span.in_file(self.path), &self.lines)
    }

    /// Whether the offset is in the file's block, but in none of its entries.
    pub fn is_shared(&self, offset: u32) -> bool {
        self.pipeline.shared_hlsl.as_ref().is_some_and(|block| block.span.touches(offset))
            && !self.entries.iter().any(|(_, span)| span.range().contains(&(offset as usize)))
    }

    /// The error says why the pass has no code.
    pub fn request(&self, pass: &Pass, sources: &dyn Sources) -> Result<Request, String> {
        let code = pass.code().ok_or("it has no HLSL")?;
        let threads = if let PassKind::Compute(compute) = &pass.kind { Some(compute.threads) } else { None };
        let stage = if threads.is_some() { Stage::Compute } else { Stage::Pixel };
        let mut request = Request { threads, ..base_request(stage, pass.span.in_file(self.path)) };
        self.bind(pass, &mut request)?;
        if !matches!(code, PassCode::File { .. }) {
            request.add_shared(&self.shared);
        }
        let entry = match code {
            PassCode::File { written, entry, .. } => {
                let path =
                    shader_path(self.path, written).ok_or_else(|| format!("`{written}` exists only in Unreal"))?;
                let text = sources.read(&path).ok_or_else(|| sources.why_absent(&path))?;
                request.chunks.push(Chunk::file(path, text));
                entry
            }
            PassCode::Block { block, entry } => {
                request.chunks.push(self.excerpt(block.span));
                entry
            }
            PassCode::Shared { entry } => {
                let overloads = self.entries.iter().filter(|(name, _)| name == entry);
                request.chunks.extend(overloads.map(|(_, span)| self.excerpt(*span)));
                entry
            }
            PassCode::Body(block) => self.wrap(pass, block, &mut request),
        };
        request.entry = Some(entry.to_owned());
        Ok(request)
    }

    /// The shared code by itself, as a pass without bindings would see it.
    pub fn shared_request(&self) -> Option<Request> {
        let mut request = unbound_request(self.pipeline.shared_hlsl.as_ref()?.span.in_file(self.path));
        request.add_shared(&self.shared);
        Some(request)
    }

    fn bind(&self, pass: &Pass, request: &mut Request) -> Result<(), String> {
        let format = |binding: &Binding| self.pipeline.format_of(&binding.buffer).unwrap_or(Format::Rgba16F);
        let mut inputs = Vec::new();
        for (index, read) in pass.reads.iter().enumerate().take(MAX_READS) {
            let mut statement = Statement { request, name: &read.slot, location: read.span.in_file(self.path) };
            let when = if read.previous { "as it was last frame" } else { "as it is before this pass" };
            let doc = format!("The buffer {} ({}), {when}.", read.buffer, format(read));
            let name = statement.declare("Texture2D<float4>", &read.slot, None, &doc);
            statement.declare_size(read, format!("DP_InputSize[{index}]"));
            let (rect, doc) =
                (format!("DP_InputUVRect[{index}]"), "The part of it that the view covers: min and max UV.");
            statement.declare("float4", &format!("{}UVRect", read.slot), Some(rect), doc);
            request.slots.push(Slot::new(&name, Source::Input(index as u8)).with_format(format(read)));
            inputs.push(name);
        }
        let mut outputs = Vec::new();
        for (index, write) in pass.writes.iter().enumerate().take(MAX_WRITES) {
            let is_compute = request.stage == Stage::Compute;
            let mut statement = Statement { request, name: &write.slot, location: write.span.in_file(self.path) };
            statement.declare_size(write, format!("DP_OutputSize[{index}]"));
            if is_compute {
                let doc = format!("The buffer {} ({}), to write.", write.buffer, format(write));
                let name = statement.declare("RWTexture2D<float4>", &write.slot, None, &doc);
                let is_srgb = BuiltIn::parse(&write.buffer).is_some_and(BuiltIn::is_srgb);
                let stored = if is_srgb { SRGB_STAND_IN } else { format(write) };
                request.slots.push(Slot::new(&name, Source::Output(index as u8)).with_format(stored));
                outputs.push(name);
            }
        }
        request.half_targets = half_targets(self.pipeline, pass);
        add_positional_names(request, &inputs, &outputs);
        self.bind_params(pass, request)
    }

    fn bind_params(&self, pass: &Pass, request: &mut Request) -> Result<(), String> {
        let typed = pass.params.iter().filter_map(|param| Some((param, self.pipeline.type_of(param)?)));
        let typed: Vec<_> = typed.filter(|(_, ty)| *ty != ValueType::Texture2D).collect();
        let starts = pack_params(typed.iter().map(|(_, ty)| *ty)).ok_or("its params do not fit")?;
        for ((param, ty), start) in typed.into_iter().zip(starts) {
            let lanes = format!("DP_Params[{}].{}", start / 4, &"xyzw"[start % 4..][..ty.lanes()]);
            let value = if matches!(ty, ValueType::Int | ValueType::Bool) { format!("({ty}){lanes}") } else { lanes };
            let mut statement = Statement { request, name: &param.name, location: param.span.in_file(self.path) };
            statement.declare(&ty.to_string(), &param.name, Some(value), "A param of the pass.");
        }
        Ok(())
    }

    /// Writes an entry around the statements of a body, and returns its name.
    fn wrap(&self, pass: &Pass, block: &HlslBlock, request: &mut Request) -> &'static str {
        let blame = request.blame.clone();
        let generated = |text: &str| Chunk::generated(text, blame.clone());
        let is_compute = request.stage == Stage::Compute;
        if is_compute {
            request.chunks.push(generated(COMPUTE_HEAD));
        } else {
            request.chunks.push(generated(PIXEL_SIGNATURE));
            let mut zeroes = String::new();
            for (index, write) in pass.writes.iter().enumerate() {
                let (name, location) = (write.slot.clone(), write.span.in_file(self.path));
                _ = writeln!(zeroes, "{name} = 0;");
                request.chunks.push(Chunk::generated(
                    format!(",\n// Goes to {}. It starts as 0.\nout float4 {name} : SV_Target{index}", write.buffer),
                    location.clone(),
                ));
                request.reserved.push(Reserved {
                    declared: name.clone(),
                    slot: name.clone(),
                    name,
                    declaration: None,
                    location,
                });
            }
            request.chunks.push(generated(&format!("{PIXEL_HEAD}{zeroes}{{")));
        }
        request.chunks.extend([self.excerpt(block.span), generated("}}")]);
        if is_compute { "DreamPassMainCS" } else { "DreamPassMainPS" }
    }
}

/// Bit n is set if the pass's write n holds 16-bit floats.
pub(crate) fn half_targets(pipeline: &Pipeline, pass: &Pass) -> u8 {
    let is_half = |write: &Binding| pipeline.format_of(&write.buffer).is_some_and(Format::is_half);
    pass.writes.iter().take(MAX_WRITES).rev().fold(0, |bits, write| bits << 1 | u8::from(is_half(write)))
}

const COMPUTE_HEAD: &str = "
void DreamPassMainCS(
    // This thread's place in the dispatch. Threads past DP_DispatchSize have returned.
    uint3 Id : SV_DispatchThreadID,
    // Its group's place in the dispatch.
    uint3 GroupId : SV_GroupID,
    // Its place in its group.
    uint3 LocalId : SV_GroupThreadID,
    // Its number in its group.
    uint LocalIndex : SV_GroupIndex)
{
    if (any(Id >= DP_DispatchSize.xyz)) return;
    {";

const PIXEL_SIGNATURE: &str = "void DreamPassMainPS(float4 PL_Position : SV_Position";

const PIXEL_HEAD: &str = ")
{
    // The pixel's centre in the texture of output 0, where the view may not start at 0.
    float4 SvPosition = float4(PL_Position.xy * PL_PixelScale, PL_Position.zw);
    // The pixel's centre in the texels of output 0, counted from the view's corner.
    float2 Pixel = SvPosition.xy - DP_ViewRect.xy;
    // Pixel over the size of the view in output 0: 0 to 1, with y down.
    float2 UV = Pixel / float2(DP_ViewRect.zw - DP_ViewRect.xy);
";

fn base_request(stage: Stage, blame: Location) -> Request {
    let mut request = Request { entry: None, is_pass: true, ..Request::new(stage, "", blame, engine::PASS.to_vec()) };
    request.slots = vec![
        Slot::new("PL_Pass", Source::Pass),
        engine::sampler("DP_PointClamp", false, false),
        engine::sampler("DP_LinearClamp", true, false),
    ];
    request
}

/// For code that no pass compiles: it is only checked, and sees the names that every pass has.
pub(crate) fn unbound_request(blame: Location) -> Request {
    unbound_request_in(Stage::Pixel, blame)
}

pub(super) fn unbound_request_in(stage: Stage, blame: Location) -> Request {
    let mut request = base_request(stage, blame);
    add_positional_names(&mut request, &[], &[]);
    request
}

/// `DP_Input0` and its like are other names of the bindings. Those beyond the pass's reads are black, and
/// those beyond its writes lead nowhere.
fn add_positional_names(request: &mut Request, inputs: &[String], outputs: &[String]) {
    let is_compute = request.stage == Stage::Compute;
    // This runs for every pass at every key, and growing the text would take longer than writing it.
    let mut text = String::with_capacity(1000);
    _ = writeln!(text, "// 1 in a compute pass, else 0.\n#define DP_COMPUTE {}", u8::from(is_compute));
    let mut declare = |ty: &str, name: &str, binding: Option<&String>, doc: Arguments<'_>| match binding {
        Some(binding) => _ = writeln!(text, "// {doc}\nstatic const {ty}<float4> {name} = {binding};"),
        None => _ = writeln!(text, "// {doc} The pass has none.\n{ty}<float4> {name};"),
    };
    for index in 0..MAX_READS {
        let name = format!("DP_Input{index}");
        declare("Texture2D", &name, inputs.get(index), format_args!("Read number {index}."));
        request.slots.extend((index >= inputs.len()).then(|| Slot::new(name, Source::Black)));
    }
    for index in (0..MAX_WRITES).filter(|_| is_compute) {
        let name = format!("DP_Output{index}");
        declare("RWTexture2D", &name, outputs.get(index), format_args!("Write number {index}."));
        let spare = || Slot::new(name, Source::Output(index as u8)).with_format(Format::Rgba32F);
        request.slots.extend((index >= outputs.len()).then(spare));
    }
    request.chunks.push(Chunk::library("/Plugin/DreamShader/Generated/Slots.ush", text));
}

/// A `read`, a `write` or a `param`, as it declares its names.
struct Statement<'a> {
    request: &'a mut Request,
    name: &'a str,
    location: Location,
}

impl Statement<'_> {
    fn declare_size(&mut self, binding: &Binding, value: String) {
        let doc =
            format!("The size of {} in texels, and its reciprocal. The view may cover only a part.", binding.buffer);
        self.declare("float4", &format!("{}Size", binding.slot), Some(value), &doc);
    }

    /// Declares a resource, or with `value` a constant, and returns the name that it got. It is a macro as well, so
    /// that `#ifdef` sees it, and so that it can take a name from the engine as it does in Unreal.
    fn declare(&mut self, ty: &str, name: &str, value: Option<String>, doc: &str) -> String {
        let declared = if is_taken(name) { format!("PL_{name}") } else { name.to_owned() };
        let declaration = match value {
            Some(value) => format!("static const {ty} {declared} = {value};"),
            None => format!("{ty} {declared};"),
        };
        let text = format!("// {doc}\n{declaration}\n#define {name} {declared}");
        let chunk = Chunk::generated(text, self.location.clone());
        self.request.chunks.push(chunk.clone());
        let location = self.location.clone();
        self.request.reserved.push(Reserved {
            name: name.to_owned(),
            slot: self.name.to_owned(),
            declared: declared.clone(),
            declaration: Some(chunk),
            location,
        });
        declared
    }
}

/// Whether HLSL or the engine has a use of its own for the name.
pub(crate) fn is_taken(name: &str) -> bool {
    static TAKEN: LazyLock<FxHashSet<String>> = LazyLock::new(|| {
        let parsed = engine::parse(Stage::Pixel, &*engine::PASS, &NoIncludes);
        let declared = parsed.ast.items.iter().flat_map(|item| match item {
            Item::Variables(variables) => variables.declarators.iter().map(|declarator| declarator.name).collect(),
            Item::Function(function) => vec![function.path.name],
            Item::Struct(record) => vec![record.name],
            _ => Vec::new(),
        });
        let words = [KEYWORDS, type_names::PLAIN, type_names::TEMPLATES].concat().into_iter();
        let words = words.chain(Modifier::ALL.iter().map(|(_, word)| *word));
        let words = words.chain(passlab_hlsl::intrinsics().map(|intrinsic| intrinsic.name));
        let symbols = declared.map(|name| name.symbol).chain(parsed.map.macros().map(|found| found.symbol));
        words.map(str::to_owned).chain(symbols.map(|symbol| parsed.names[symbol].to_owned())).collect()
    });
    TAKEN.contains(name) || type_names::numeric(name).is_some()
}
