//! One game, round by round.
