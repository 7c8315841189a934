//! A material's outputs, and what each may depend on.

use passlab_model::compiled::BlendMode;
use passlab_model::source::Location;

use super::eval::Findings;
use super::fields::{FIELDS, Field};
use super::graph::{Graph, Node, NodeId, Nodes, Op, Term, Texture, input};
use super::nodes::space::Space;
use super::report::Report;
use super::settings::Settings;
use super::{codes, limits};

pub(super) struct Roots {
    /// One for each field. One that is unset, or that the settings leave unused, is its default. `Normal` is in
    /// world space and of unit length.
    fields: Vec<NodeId>,
    /// `WorldPositionOffset`, unless it is zero.
    pub offset: Option<NodeId>,
    pub pass_output: Option<[Option<NodeId>; 4]>,
    /// The location of each field's assignment, followed by that of the pass output.
    places: Vec<Location>,
}

impl std::ops::Index<Field> for Roots {
    type Output = NodeId;

    fn index(&self, field: Field) -> &NodeId {
        &self.fields[field as usize]
    }
}

fn is_used(field: Field, settings: &Settings) -> bool {
    use Field::*;
    match field {
        EmissiveColor => true,
        _ if settings.is_post_process() => field == Opacity && settings.outputs_alpha,
        BaseColor | Metallic | Specular | Roughness | AmbientOcclusion => settings.lit,
        Opacity => settings.blend_mode.is_blended(),
        OpacityMask => settings.blend_mode == BlendMode::Masked,
        _ => field == Normal || field == WorldPositionOffset,
    }
}

fn world_normal<'g>(graph: &'g Graph, written: Option<Term<'g>>, settings: &Settings) -> Term<'g> {
    let outside = match written {
        Some(normal) if !settings.tangent_space_normal => return normal.normalize(),
        Some(normal) => {
            Space::tangent(graph.input(&input::NORMAL), graph.input(&input::TANGENT)).direction_to_world(normal)
        }
        None => graph.input(&input::NORMAL),
    };
    if settings.two_sided { outside.normalize() * graph.input(&input::FACING) } else { outside.normalize() }
}

/// Whether a pixel shader computes a node's arguments.
pub(super) fn in_pixel_stage(node: &Node) -> bool {
    node.op != Op::Interpolate
}

impl Roots {
    pub fn new<'g>(
        graph: &'g Graph,
        written: &[Option<Term<'g>>],
        findings: &Findings,
        settings: &Settings,
        entry: &Location,
        report: &mut Report,
    ) -> Self {
        let places =
            findings.assignments.iter().map(Option::as_ref).chain([findings.pass_output.as_ref().map(|(at, _)| at)]);
        let places: Vec<Location> = places.map(|place| place.unwrap_or(entry).clone()).collect();
        let mut fields = Vec::new();
        for ((row, written), place) in FIELDS.iter().zip(written).zip(&places) {
            if row.is_ignored() && written.is_some() {
                report.add(codes::IGNORED.at(place.clone(), format!("`{}` has no effect here", row.names[0])));
            }
            let written = if is_used(row.field, settings) { *written } else { None };
            let value = written.unwrap_or_else(|| graph.vector(row.default));
            fields.push(match row.field {
                Field::Normal if !settings.is_post_process() => world_normal(graph, written, settings),
                Field::EmissiveColor if !settings.negative_emissive => value.at_least(0.0),
                _ => value,
            });
        }
        let offset = fields[Field::WorldPositionOffset as usize];
        Self {
            fields: fields.iter().map(|term| term.id).collect(),
            offset: (offset.constant() != Some(glam::DVec4::ZERO)).then_some(offset.id),
            pass_output: findings.pass_output.as_ref().map(|(_, pins)| std::array::from_fn(|pin| Some(pins[pin]?.id))),
            places,
        }
    }

    pub fn pass_pins(&self) -> impl Iterator<Item = NodeId> + use<> {
        self.pass_output.into_iter().flatten().flatten()
    }

    pub fn all(&self) -> impl Iterator<Item = NodeId> {
        self.fields.iter().copied().chain(self.pass_pins())
    }

    /// Reports each output that reads what its stage or its domain does not have.
    pub fn check(&self, nodes: &Nodes, settings: &Settings, report: &mut Report) {
        let mut checker = Checker { nodes, settings, report };
        for row in FIELDS.iter().filter(|row| is_used(row.field, settings)) {
            let (what, at) = (format!("`{}`", row.names[0]), &self.places[row.field as usize]);
            match row.field {
                Field::WorldPositionOffset => checker.vertex_stage(self[row.field], &what, at),
                field => checker.pixel_stage(&[self[field]], Some(field), &what, at),
            }
        }
        let pass_output = &self.places[FIELDS.len()];
        checker.pixel_stage(&self.pass_pins().collect::<Vec<_>>(), None, "this output", pass_output);
        checker.interpolators(self.all().filter(|root| Some(*root) != self.offset).collect());

        let is_export = |id: &NodeId| matches!(nodes[*id].op.textures(), [Texture::Export { .. }]);
        let pass_node = || match self.pass_output {
            Some(_) => Some(pass_output),
            None => nodes.reached(self.all(), |_| true).into_iter().find(is_export).map(|id| nodes.origin(id)),
        };
        if let Some(at) = settings.new_hlsl_generator.then(pass_node).flatten() {
            report.add(
                codes::NEW_GENERATOR.at(at.clone(), "this node does not work with `bEnableNewHLSLGenerator = true`"),
            );
        }
    }
}

struct Checker<'c> {
    nodes: &'c Nodes,
    settings: &'c Settings,
    report: &'c mut Report,
}

impl Checker<'_> {
    fn vertex_stage(&mut self, root: NodeId, what: &str, at: &Location) {
        for id in self.nodes.reached([root], |_| true) {
            let op = &self.nodes[id].op;
            let lacking = match (op, op.textures()) {
                (Op::Input(read), _) if **read == input::PIXEL_NORMAL => {
                    "the pixel's normal; `UE.VertexNormalWS()` is there"
                }
                (Op::Math(math), _) if math.is_derivative() => "a derivative",
                (_, [Texture::Scene(_) | Texture::PostProcessInput(_) | Texture::User(_)]) => "the scene's textures",
                _ => continue,
            };
            let error = codes::WRONG_STAGE
                .at(at.clone(), format!("{what} is computed at the vertices, and cannot use {lacking}"));
            self.report.add(error.with_label(self.nodes.origin(id).clone(), "this reads it"));
        }
    }

    /// `field` is `None` if the roots belong to the pass output.
    fn pixel_stage(&mut self, roots: &[NodeId], field: Option<Field>, what: &str, at: &Location) {
        if self.settings.is_post_process() {
            return;
        }
        for id in self.nodes.reached(roots.iter().copied(), in_pixel_stage) {
            let (op, origin) = (&self.nodes[id].op, self.nodes.origin(id).clone());
            let error = match (op, op.textures()) {
                (Op::Input(read), _) if **read == input::PIXEL_NORMAL && field == Some(Field::Normal) => {
                    codes::WRONG_STAGE
                        .at(at.clone(), "`Normal` cannot depend on the pixel's normal, which is made from it")
                        .with_label(origin, "this reads it")
                        .with_help("use `UE.VertexNormalWS()`")
                }
                (_, [Texture::PostProcessInput(_) | Texture::User(_)]) => codes::WRONG_DOMAIN
                    .at(origin, "only a post-process material has this input")
                    .with_help("set `Domain = PostProcess`"),
                (_, [Texture::Scene(_)]) if !self.settings.blend_mode.is_blended() => {
                    let rule = if field.is_some() { codes::WRONG_DOMAIN } else { codes::OPAQUE_READS_SCENE };
                    rule.at(origin, "an opaque material cannot read the scene's textures in Unreal")
                        .with_label(at.clone(), format!("{what} depends on them"))
                        .with_help("set `BlendMode = Translucent`, or `Domain = PostProcess`")
                }
                _ => continue,
            };
            self.report.add(error);
        }
    }

    fn interpolators(&mut self, pixel_roots: Vec<NodeId>) {
        let nodes = self.nodes;
        let mut carried = 0;
        for id in nodes.reached(pixel_roots, in_pixel_stage).into_iter().filter(|id| nodes[*id].op == Op::Interpolate) {
            carried += nodes[id].width;
            if carried > limits::INTERPOLATED {
                let message =
                    format!("a material can carry {} numbers from its vertices to its pixels", limits::INTERPOLATED);
                return self.report.add(codes::TOO_LARGE.at(nodes.origin(id).clone(), message));
            }
            self.vertex_stage(id, "this value", nodes.origin(id));
        }
    }
}
