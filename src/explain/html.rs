//! A game as a page that steps through it. The page's script draws one round at a time, so the file
//! holds only the cells that change.

use serde_json::json;

use super::Game;
use super::escape::markup;
use super::frame::Cell;
use super::palette::HUES;

pub(super) fn page(game: &Game) -> String {
    let details: Vec<_> =
        game.details().iter().map(|detail| format!("<li>{}</li>", markup(detail))).collect();
    format!(
        include_str!("page/page.html"),
        title = game.title(),
        puzzle = game.puzzle,
        details = details.concat(),
        data = data(game),
        style = include_str!("page/page.css"),
        script = include_str!("page/page.js"),
    )
}

/// The `Game` of `page.js`. It holds none of the user's text.
fn data(game: &Game) -> serde_json::Value {
    let mut shown = vec![Cell::default(); game.size.cells()];
    let rounds = game.rounds().map(|(heading, frame)| {
        let (mut changes, mut unchanged) = (Vec::new(), 0);
        for (old, (.., new)) in shown.iter_mut().zip(frame.cells()) {
            if std::mem::replace(old, new) == new {
                unchanged += 1;
            } else {
                changes
                    .extend([std::mem::take(&mut unchanged), usize::from(new.value) * 8 + new.mark as usize]);
            }
        }
        let filled: Vec<_> =
            frame.boxes.iter().filter(|piece| piece.is_filled).map(|piece| piece.id).collect();
        json!({ "heading": heading, "notes": frame.notes, "changes": changes, "filled": filled })
    });
    let boxes = game.frames[0].boxes.iter();
    json!({
        "rows": game.size.rows(),
        "cols": game.size.cols(),
        "hues": HUES.map(|hue| [hue.pale.0, hue.deep.0]),
        "hueOf": game.palette.0[..],
        "boxes": boxes.map(|it| [it.id.into(), it.top, it.left, it.bottom, it.right]).collect::<Vec<_>>(),
        "rounds": rounds.collect::<Vec<_>>(),
    })
}
