//! How a row's lists and structs are put together from flat columns.

use std::ops::Range;

use parquet::basic::{ConvertedType, Repetition};
use parquet::errors::Result;
use parquet::schema::types::Type;

use super::column::Column;
use super::spell::push_serialized;
use crate::buffer::Buffer;
use crate::format::jsonl::Key;

/// A field at any depth.
pub(super) struct Node {
    /// The definition level from which it is not null.
    defined: i16,
    /// The columns below it.
    columns: Range<usize>,
    shape: Shape,
}

enum Shape {
    Value,
    /// The repetition level that continues it, and its items.
    List(i16, Box<Node>),
    Struct(Vec<Member>),
}

/// A named field.
pub(super) struct Member {
    pub(super) name: String,
    /// The name as JSON.
    pub(super) key: Buffer,
    /// See [`Key::named`].
    pub(super) known: Option<(Key, u8)>,
    /// How many lists are around its values, unless it holds a struct.
    lists: Option<usize>,
    node: Node,
}

/// The definition and repetition levels of a field's parent.
#[derive(Clone, Copy, Default)]
pub(super) struct Depth(i16, i16);

impl Member {
    /// Gives the field the columns from `next_column` on.
    pub(super) fn new(name: &str, field: &Type, depth: Depth, next_column: &mut usize) -> Self {
        let mut key = Buffer::default();
        push_serialized(name, &mut key);
        let node = Node::new(field, depth, next_column);
        Self { name: name.into(), key, known: Key::named(name.as_bytes()), lists: node.lists(), node }
    }

    /// Its column, if that is just values within `depth` lists.
    #[inline]
    pub(super) fn lists<'c>(&self, depth: usize, columns: &'c mut [Column]) -> Option<&'c mut Column> {
        columns.get_mut(self.node.columns.start).filter(|_| self.lists == Some(depth))
    }

    /// Steps over the next value if it is null.
    #[inline]
    pub(super) fn skip_null(&self, columns: &mut [Column]) -> bool {
        let is_null = self.node.definition(columns) < self.node.defined;
        if is_null {
            self.node.pass(columns);
        }
        is_null
    }

    /// Writes the next value as JSON.
    pub(super) fn write(&self, columns: &mut [Column], out: &mut Buffer) -> Result<()> {
        self.node.write(columns, out)
    }

    /// Writes the next value of each member as an object. With `skips_nulls`, those are left out.
    pub(super) fn write_all(
        members: &[Self],
        skips_nulls: bool,
        columns: &mut [Column],
        out: &mut Buffer,
    ) -> Result<()> {
        out.push(b"{");
        let start = out.len();
        for member in members {
            if skips_nulls && member.skip_null(columns) {
                continue;
            }
            out.push(&member.key);
            out.push(b":");
            member.write(columns, out)?;
            out.push(b",");
        }
        out.set_len(start.max(out.len() - 1));
        out.push(b"}");
        Ok(())
    }
}

impl Node {
    fn new(field: &Type, Depth(defined, repeated): Depth, next_column: &mut usize) -> Self {
        match field.get_basic_info().repetition() {
            Repetition::REQUIRED => Self::content(field, Depth(defined, repeated), next_column),
            Repetition::OPTIONAL => Self::content(field, Depth(defined + 1, repeated), next_column),
            Repetition::REPEATED => Self::content(field, Depth(defined + 1, repeated + 1), next_column)
                .listed(Depth(defined, repeated)),
        }
    }

    /// The node for a field whose own repetition is counted in `depth`.
    fn content(field: &Type, depth @ Depth(defined, repeated): Depth, next_column: &mut usize) -> Self {
        let first = *next_column;
        if field.is_primitive() {
            *next_column += 1;
            return Self { defined, columns: first..*next_column, shape: Shape::Value };
        }
        let is_list =
            matches!(field.get_basic_info().converted_type(), ConvertedType::LIST | ConvertedType::MAP);
        match field.get_fields() {
            [items] if is_list && items.get_basic_info().repetition() == Repetition::REPEATED => {
                match wrapped(items) {
                    Some(item) => {
                        Self::new(item, Depth(defined + 1, repeated + 1), next_column).listed(depth)
                    }
                    None => Self::new(items, depth, next_column),
                }
            }
            fields => {
                let members = fields.iter().map(|field| Member::new(field.name(), field, depth, next_column));
                let shape = Shape::Struct(members.collect());
                Self { defined, columns: first..*next_column, shape }
            }
        }
    }

    fn listed(self, Depth(defined, repeated): Depth) -> Self {
        Self { defined, columns: self.columns.clone(), shape: Shape::List(repeated + 1, self.into()) }
    }

    fn lists(&self) -> Option<usize> {
        match &self.shape {
            Shape::Value => Some(0),
            Shape::List(_, item) => Some(item.lists()? + 1),
            Shape::Struct(_) => None,
        }
    }

    /// A struct without fields has no column, and reads as null.
    #[inline]
    fn definition(&self, columns: &[Column]) -> i16 {
        columns[self.columns.clone()].first().map_or(-1, Column::definition)
    }

    /// Steps over a null or an empty list, which takes one entry in every column below it.
    fn pass(&self, columns: &mut [Column]) {
        columns[self.columns.clone()].iter_mut().for_each(Column::pass);
    }

    fn write(&self, columns: &mut [Column], out: &mut Buffer) -> Result<()> {
        let (definition, first) = (self.definition(columns), self.columns.start);
        if definition < self.defined + i16::from(matches!(self.shape, Shape::List(..))) {
            self.pass(columns);
            out.push(if definition < self.defined { b"null" } else { b"[]" });
            return Ok(());
        }
        let (repetition, item) = match &self.shape {
            Shape::Value => return columns[first].write(out),
            Shape::Struct(members) => return Member::write_all(members, false, columns, out),
            Shape::List(repetition, item) => (*repetition, item),
        };
        out.push(b"[");
        item.write(columns, out)?;
        while columns[first].repetition() == repetition {
            out.push(b",");
            item.write(columns, out)?;
        }
        out.push(b"]");
        Ok(())
    }
}

/// The item of a list, if the repeated field is only a wrapper. In older files that field is the item.
fn wrapped(items: &Type) -> Option<&Type> {
    let is_item = items.is_primitive() || items.name() == "array" || items.name().ends_with("_tuple");
    match (!is_item).then(|| items.get_fields())? {
        [item] if item.get_basic_info().repetition() != Repetition::REPEATED => Some(item),
        _ => None,
    }
}
