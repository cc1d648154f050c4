//! Runs the built binary as its users do: over HTTP, MCP and sockets, in Chromium, and from Lua.
//!
//! tmux, SQLite, the terminal programs and the MCP client are real. Minecraft and CC:Tweaked are
//! the stand-ins in `support`.

#![allow(clippy::unwrap_used, reason = "in a test's helpers too, a panic is the report")]

mod access;
mod alerts;
mod arena;
mod audit;
mod backups;
mod bans;
mod blocks;
mod blueprints;
mod browser;
mod building;
mod computer;
mod computer_programs;
mod console;
mod crash_reports;
mod dialects;
mod doctor;
mod edits;
mod full_disk;
mod fuzz;
mod hung_game;
mod items;
mod live_edits;
mod live_reads;
mod live_watches;
mod log_search;
mod logs;
mod map;
mod mcp;
mod metrics;
mod mojang;
mod monitors;
mod openapi;
mod overview;
mod pages;
mod pairing;
mod people;
mod placing;
mod players;
mod programs;
mod proxy;
mod rcon;
mod release;
mod restores;
mod sampling;
mod schedules;
mod search;
mod self_test;
mod server_folders;
mod service;
mod simulator;
mod soak;
mod start;
mod support;
mod tools;
mod trust;
mod ttyd;
mod turtle;
mod typed_input;
mod undo_order;
mod world_pages;
mod worlds;
