//! The headline as a bar chart, on a card of its own so that any page's background suits it.

use std::fmt::{self, Write};

use super::table::{geometric_mean, number};

const WIDTH: usize = 744;
const MARGIN: usize = 24;
const FIRST_ROW: usize = 116;
const ROW: usize = 21;
const LONGEST_BAR: f64 = 164.0;

/// Each panel's class, title and left edge.
const PANELS: [(&str, &str, usize); 2] = [("text", "from text", 286), ("packed", "from packed", 514)];

const STYLE: &str = "\
svg{--card:#fff;--edge:#d1d9e0;--ink:#1f2328;--dim:#59636e;--base:#afb8c1;--text:#0969da;--packed:#0e8a6e}
@media (prefers-color-scheme:dark){\
svg{--card:#0d1117;--edge:#3d444d;--ink:#f0f6fc;--dim:#9198a1;--base:#656c76;--text:#4493f8;--packed:#2fbf9b}}
svg{font:13px -apple-system,'Segoe UI','Noto Sans',Helvetica,Arial,sans-serif;fill:var(--ink)}
.card{fill:var(--card);stroke:var(--edge)}.dim{fill:var(--dim);font-size:12px}.base{fill:var(--base)}
.text{fill:var(--text)}.packed{fill:var(--packed)}.title{font-size:15px;font-weight:600}
.mean{font-size:34px;font-weight:700}";

/// Draws each workload's title and its speed-ups from text and from packed.
pub fn draw(rows: &[(String, [f64; 2])], machine: &str) -> Result<String, fmt::Error> {
    let footer = FIRST_ROW + ROW * rows.len() + 16;
    let height = footer + 38;
    let means = [0, 1].map(|panel| geometric_mean(rows.iter().map(|(_, speed_ups)| speed_ups[panel])));
    let [text, packed] = means.map(number);
    let mut svg = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}" role="img">
<title>bitfall is {text} times as fast as the baseline from text, and {packed} times from packed files</title>
<style>{STYLE}</style>
<rect class="card" x=".5" y=".5" width="{}" height="{}" rx="8"/>
"#,
        WIDTH - 1,
        height - 1,
    );
    label(&mut svg, "title", (MARGIN, 42), "Speed-up on one thread")?;
    label(&mut svg, "dim", (MARGIN, 61), "over a tuned byte-array solver,")?;
    label(&mut svg, "dim", (MARGIN, 78), "with validation and checksums on")?;
    let heights = (FIRST_ROW..).step_by(ROW);
    for ((title, _), y) in rows.iter().zip(heights.clone()) {
        label(&mut svg, "", (MARGIN, y), title)?;
    }
    for (panel, (class, title, x)) in PANELS.into_iter().enumerate() {
        let mean = format!(r#"<tspan class="mean {class}">{}×</tspan> {title}"#, number(means[panel]));
        label(&mut svg, "title", (x, 58), &mean)?;
        label(&mut svg, "dim", (x, 78), "geometric mean")?;
        let speed_ups = rows.iter().map(|(_, speed_ups)| speed_ups[panel]);
        let unit = LONGEST_BAR / speed_ups.clone().fold(1.0, f64::max);
        for (speed_up, y) in speed_ups.zip(heights.clone()) {
            bar(&mut svg, class, (x, y), speed_up, unit)?;
        }
    }
    label(&mut svg, "dim", (MARGIN, footer), "Grey is the baseline's speed. Each half has its own scale.")?;
    label(&mut svg, "dim", (MARGIN, footer + 17), &machine.replace('&', "&amp;").replace('<', "&lt;"))?;
    Ok(svg + "</svg>\n")
}

fn label(svg: &mut String, class: &str, (x, y): (usize, usize), markup: &str) -> fmt::Result {
    writeln!(svg, r#"<text class="{class}" x="{x}" y="{y}">{markup}</text>"#)
}

/// A bar beside the line of text at `y`, of which the first `unit` is the baseline's.
fn bar(svg: &mut String, class: &str, (x, y): (usize, usize), speed_up: f64, unit: f64) -> fmt::Result {
    let length = speed_up * unit;
    write!(svg, r#"<g transform="translate({x} {y})">"#)?;
    for (class, width) in [(class, length), ("base", unit.min(length))] {
        write!(svg, r#"<rect class="{class}" y="-11" width="{width:.1}" height="13"/>"#)?;
    }
    writeln!(svg, r#"<text x="{:.1}">{}×</text></g>"#, length + 6.0, number(speed_up))
}
