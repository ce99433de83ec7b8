//! Games, round by round.
