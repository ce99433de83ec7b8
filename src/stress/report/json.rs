//! A report as an object, for programs. It holds nothing that varies from run to run.

use serde::ser::{Serialize, SerializeMap, Serializer};

use super::{Counterexample, Report};
use crate::PuzzleKind;

impl Serialize for Report {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_map(None)?;
        object.serialize_entry("solution", &self.solution)?;
        object.serialize_entry("puzzle", &self.puzzle)?;
        object.serialize_entry("verdict", &self.verdict.as_ref().ok())?;
        object.serialize_entry("cases", &self.cases)?;
        object.serialize_entry("seed", &self.seed)?;
        object.serialize_entry("counterexample", &self.counterexample)?;
        object.serialize_entry("pitfall", &self.pitfall.map(|pitfall| pitfall.name))?;
        if let Some(remark) = self.remark() {
            object.serialize_entry(if self.verdict.is_ok() { "message" } else { "error" }, &remark)?;
        }
        object.end()
    }
}

impl Serialize for Counterexample {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_map(Some(3))?;
        match self.puzzle() {
            PuzzleKind::Friends => {
                object.serialize_entry("board", &self.board().split('/').collect::<Vec<_>>())?;
            }
            PuzzleKind::Blocks => object.serialize_entry("board", &self.rows)?,
        }
        object.serialize_entry("expected", &self.expected)?;
        object.serialize_entry("actual", &self.actual)?;
        object.end()
    }
}
