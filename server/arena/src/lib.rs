//! The arena's maze.
