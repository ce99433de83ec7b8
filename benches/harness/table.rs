//! Markdown tables that also read well in a terminal, and the figures in them.

use std::fmt;

/// Cells, each with the label of its row.
pub type Column = Vec<(String, String)>;

/// A label and then figures in each row. The first row has the headings.
pub struct Table(Vec<Vec<String>>);

impl Table {
    pub fn new(headings: &[&str]) -> Self {
        Self(vec![headings.iter().map(ToString::to_string).collect()])
    }

    /// Takes columns with their headings. All must have the same labels.
    pub fn from_columns(corner: &str, columns: &[(String, Column)]) -> Self {
        let mut table = Self(Vec::new());
        table.push(corner, columns.iter().map(|(heading, _)| heading.clone()));
        for (row, (label, _)) in columns[0].1.iter().enumerate() {
            table.push(label, columns.iter().map(|(_, column)| column[row].1.clone()));
        }
        table
    }

    pub fn push(&mut self, label: impl fmt::Display, cells: impl IntoIterator<Item = String>) {
        self.0.push([label.to_string()].into_iter().chain(cells).collect());
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = |column: usize| self.0.iter().map(|row| row[column].chars().count()).fold(1, usize::max);
        for (index, row) in self.0.iter().enumerate() {
            write!(f, "{}| {:2$} |", if index == 0 { "" } else { "\n" }, row[0], width(0))?;
            (1..row.len()).try_for_each(|column| write!(f, " {:>1$} |", row[column], width(column)))?;
            if index == 0 {
                write!(f, "\n|{}|", "-".repeat(width(0) + 2))?;
                (1..row.len()).try_for_each(|column| write!(f, "{}:|", "-".repeat(width(column) + 1)))?;
            }
        }
        Ok(())
    }
}

pub fn column<L: Into<String>>(cells: impl IntoIterator<Item = (L, String)>) -> Column {
    cells.into_iter().map(|(label, cell)| (label.into(), cell)).collect()
}

/// Two or three significant digits, or a whole number in groups of three.
pub fn number(value: f64) -> String {
    let decimals = usize::from(value < 99.95) + usize::from(value < 0.995);
    let mut text = format!("{value:.decimals$}");
    if decimals == 0 {
        (1..text.len()).rev().skip(2).step_by(3).for_each(|place| text.insert(place, ','));
    }
    text
}

pub fn nanoseconds(seconds: f64) -> String {
    number(seconds * 1e9)
}

/// A ratio, with a second decimal where that tells.
pub fn times(ratio: f64) -> String {
    if ratio < 2.995 { format!("{ratio:.2}x") } else { number(ratio) + "x" }
}

pub fn geometric_mean(ratios: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = ratios.len() as f64;
    (ratios.map(f64::ln).sum::<f64>() / count).exp()
}
