//! The one walker over a schema tree.

use std::iter;

use super::{Additional, Junctor, Keyword, Path, SchemaOf, Step};

/// The step from a parent schema to a child. Unlike `Step`, it borrows the field's name.
#[allow(missing_docs, reason = "a case is named after where it leads")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edge<'s> {
    Field(&'s str),
    Items,
    Values,
    Branch(Junctor, usize),
    Not,
}

impl Edge<'_> {
    /// Whether the child constrains the same value as its parent, rather than a part of it.
    pub fn is_junctor(self) -> bool {
        matches!(self, Self::Branch(..) | Self::Not)
    }

    /// The step of a path that follows this edge.
    pub fn step(self) -> Step {
        match self {
            Self::Field(name) => Step::Field(name.to_owned()),
            Self::Items => Step::Items,
            Self::Values => Step::Values,
            Self::Branch(junctor, index) => Step::Branch(junctor, index),
            Self::Not => Step::Not,
        }
    }
}

/// A schema and its ancestors. The path is built only when someone asks for it.
#[derive(Clone, Copy)]
pub struct Node<'s, 'up, N = ()> {
    /// The node's own schema.
    pub schema: &'s SchemaOf<N>,
    /// The parent and the edge from it. The root has none.
    pub parent: Option<(&'up Node<'s, 'up, N>, Edge<'s>)>,
    /// Whether the node is in a branch, where a schema can check a field but cannot declare it.
    pub in_junctor: bool,
}

impl<'s, N: Default> Node<'s, '_, N> {
    /// The edge from the parent to this node.
    pub fn edge(&self) -> Option<Edge<'s>> {
        self.parent.map(|(_, edge)| edge)
    }

    /// This node, its parent, and so on up to the root.
    pub fn lineage(&self) -> impl Iterator<Item = &Self> {
        iter::successors(Some(self), |node| node.parent.map(|(parent, _)| parent))
    }

    /// The path from the root to this node.
    pub fn path(&self) -> Path {
        let edges: Vec<_> = self.lineage().filter_map(Node::edge).collect();
        edges.into_iter().rev().map(Edge::step).collect()
    }

    fn descend(&self, visit: &mut impl FnMut(&Node<'s, '_, N>) -> bool) {
        if !visit(self) {
            return;
        }
        for (edge, schema) in self.schema.children() {
            let in_junctor = self.in_junctor || edge.is_junctor();
            Node {
                schema,
                parent: Some((self, edge)),
                in_junctor,
            }
            .descend(visit);
        }
    }
}

impl<N: Default> SchemaOf<N> {
    /// Properties, items and values, then branches.
    pub fn children(&self) -> impl Iterator<Item = (Edge<'_>, &Self)> {
        let fields = self
            .properties
            .iter()
            .map(|(name, child)| (Edge::Field(name), child));
        let branches = Junctor::ALL.iter().flat_map(|&junctor| {
            let branches = self.branches(junctor).iter().enumerate();
            branches.map(move |(index, child)| (Edge::Branch(junctor, index), child))
        });
        fields
            .chain(self.items.as_deref().map(|child| (Edge::Items, child)))
            .chain(self.values().map(|child| (Edge::Values, child)))
            .chain(branches)
            .chain(self.not.as_deref().map(|child| (Edge::Not, child)))
    }

    /// Lists the node's children, for editing.
    pub fn children_mut(&mut self) -> impl Iterator<Item = (Edge<'_>, &mut Self)> {
        let fields = self
            .properties
            .iter_mut()
            .map(|(name, child)| (Edge::Field(name), child));
        let values = match &mut self.additional_properties {
            Some(Additional::Schema(values)) => Some((Edge::Values, &mut **values)),
            _ => None,
        };
        let lists = [&mut self.all_of, &mut self.any_of, &mut self.one_of];
        let branches = Junctor::ALL
            .iter()
            .zip(lists)
            .flat_map(|(&junctor, branches)| {
                let branches = branches.iter_mut().enumerate();
                branches.map(move |(index, child)| (Edge::Branch(junctor, index), child))
            });
        fields
            .chain(self.items.as_deref_mut().map(|child| (Edge::Items, child)))
            .chain(values)
            .chain(branches)
            .chain(self.not.as_deref_mut().map(|child| (Edge::Not, child)))
    }

    /// Visits every node, parents first.
    pub fn walk<'s>(&'s self, mut visit: impl FnMut(&Node<'s, '_, N>)) {
        self.walk_while(|node| {
            visit(node);
            true
        });
    }

    /// Visits parents first, and skips the children of a node for which `visit` is false.
    pub fn walk_while<'s>(&'s self, mut visit: impl FnMut(&Node<'s, '_, N>) -> bool) {
        Node {
            schema: self,
            parent: None,
            in_junctor: false,
        }
        .descend(&mut visit);
    }

    /// Rewrites every node, parents first.
    pub fn walk_mut(&mut self, visit: &mut impl FnMut(&mut Self)) {
        visit(self);
        for (_, child) in self.children_mut() {
            child.walk_mut(visit);
        }
    }

    /// The child that `step` leads to. An object's steps work too: an index leads to the items,
    /// and a map's key to its values.
    pub fn child(&self, step: &Step) -> Option<&Self> {
        match step {
            Step::Field(name) => self.member(name),
            Step::Index(_) | Step::Items => self.items.as_deref(),
            Step::Values => self.values(),
            Step::Branch(junctor, index) => self.branches(*junctor).get(*index),
            Step::Not => self.not.as_deref(),
        }
    }

    /// Finds the node at `path`.
    pub fn at(&self, path: &Path) -> Option<&Self> {
        path.steps().iter().try_fold(self, Self::child)
    }

    /// Finds the node at `path`, for editing.
    pub fn at_mut(&mut self, path: &Path) -> Option<&mut Self> {
        path.steps().iter().try_fold(self, |schema, step| {
            let mut children = schema.children_mut();
            children
                .find(|(edge, _)| edge.step() == *step)
                .map(|(_, child)| child)
        })
    }

    /// Lists this node and the nodes on the way to `path`, as far as the schema goes.
    pub fn along<'s>(&'s self, path: &Path) -> impl Iterator<Item = &'s Self> {
        let mut steps = path.steps().iter();
        iter::successors(Some(self), move |schema| schema.child(steps.next()?))
    }

    /// The innermost Rust type and field on the way to `path`: `CacheSpec.ports`.
    pub fn rust_field(&self, path: &Path) -> Option<String> {
        let mut place = self.origin.rust_name().map(str::to_owned);
        for (schema, step) in self.along(path).zip(path.steps()) {
            if let Step::Field(field) = step {
                let owner = schema.origin.rust_name().map(str::to_owned).or(place);
                place = owner.map(|owner| format!("{owner}.{field}"));
            }
        }
        place
    }
}
