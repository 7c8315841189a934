//! The tree of nodes, with parents put before their children.

use glam::{Mat4, Quat, Vec4};
use gltf::json::{self, Index, Root};
use passlab_model::assets::Node;

use super::{direction, get, position, rotation};
use crate::{Result, ensure, error};

pub(super) const VISIBILITY: &str = "KHR_node_visibility";

/// `order` lists the file's nodes with parents first. The other fields are indexed by a node's index in the file.
pub(super) struct Hierarchy {
    order: Vec<usize>,
    places: Vec<usize>,
    parents: Vec<Option<usize>>,
    is_in_scene: Vec<bool>,
    is_hidden: Vec<bool>,
}

impl Hierarchy {
    pub fn new(root: &Root) -> Result<Self> {
        let count = root.nodes.len();
        let children = |node: usize| root.nodes[node].children.iter().flatten().copied();
        let mut parents = vec![None; count];
        for (parent, child) in (0..count).flat_map(|parent| children(parent).map(move |child| (parent, child))) {
            get(root, child, "node")?;
            ensure!(parents[child.value()].replace(parent).is_none(), "node {child} is a child twice");
        }
        let scene = root.scene.map(|scene| get(root, scene, "scene")).transpose()?.or(root.scenes.first());
        let mut is_in_scene = vec![scene.is_none(); count];
        for &node in scene.iter().flat_map(|scene| &scene.nodes) {
            get(root, node, "node")?;
            is_in_scene[node.value()] = true;
        }

        let mut order: Vec<usize> = (0..count).filter(|&node| parents[node].is_none()).collect();
        let mut places = vec![0; count];
        let mut is_hidden: Vec<bool> = root.nodes.iter().map(hides_itself).collect();
        for place in 0..count {
            let node = *order.get(place).ok_or_else(|| error!("its nodes form a cycle"))?;
            places[node] = place;
            is_in_scene[node] |= parents[node].is_some_and(|parent| is_in_scene[parent]);
            is_hidden[node] |= parents[node].is_some_and(|parent| is_hidden[parent]);
            order.extend(children(node).map(|child| child.value()));
        }
        Ok(Self { order, places, parents, is_in_scene, is_hidden })
    }

    /// A node's index in the model.
    pub fn place(&self, node: Index<json::Node>) -> Result<usize> {
        self.places.get(node.value()).copied().ok_or_else(|| error!("node {node} does not exist"))
    }

    /// The nodes of the file's scene, with their indices in the model.
    pub fn in_scene<'a>(&'a self, root: &'a Root) -> impl Iterator<Item = (usize, &'a json::Node)> {
        let listed = self.order.iter().enumerate().filter(|(_, node)| self.is_in_scene[**node]);
        listed.map(|(place, &node)| (place, &root.nodes[node]))
    }

    /// Those of the scene's nodes that are not hidden.
    pub fn shown<'a>(&'a self, root: &'a Root) -> impl Iterator<Item = (usize, &'a json::Node)> {
        self.in_scene(root).filter(|&(place, _)| !self.is_hidden[self.order[place]])
    }

    pub fn nodes(&self, root: &Root) -> Result<Vec<Node>> {
        let convert = |&index: &usize| {
            let node = convert(&root.nodes[index], self.parents[index].map(|parent| self.places[parent]));
            ensure!(node.translation.is_finite() && node.scale.is_finite(), "node {index} has an infinite transform");
            Ok(node)
        };
        self.order.iter().map(convert).collect()
    }
}

fn hides_itself(node: &json::Node) -> bool {
    node.extensions.as_ref().and_then(|all| all.others.get(VISIBILITY)).is_some_and(|own| own["visible"] == false)
}

fn convert(node: &json::Node, parent: Option<usize>) -> Node {
    let (scale, turn, translation) = match node.matrix.map(|columns| Mat4::from_cols_array(&columns)) {
        Some(matrix) => {
            let (scale, turn, translation) = matrix.to_scale_rotation_translation();
            (scale.into(), turn.into(), translation.into())
        }
        None => {
            (node.scale.unwrap_or([1.0; 3]), node.rotation.unwrap_or_default().0, node.translation.unwrap_or_default())
        }
    };
    // A matrix with a zero scale has no defined rotation, so it gets the identity.
    let rotation = Quat::from_vec4(Vec4::from(rotation(turn)).normalize_or(Vec4::W));
    Node { parent, translation: position(translation), rotation, scale: direction(scale) }
}
