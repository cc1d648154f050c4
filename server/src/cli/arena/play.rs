//! The maze in a terminal, by keys or by typed commands.

use std::io::{self, BufRead, IsTerminal, Read, Write};

use anyhow::Result;
use arena::Game;
use model::arena::{Direction, Effect, GameAction, World};
use nix::sys::termios::{self, LocalFlags, SetArg, Termios};

use super::Place;
use super::show::describe;

/// Room for a whole world's solution.
const MAX_LINE_BYTES: u64 = 64 * 1024;

const KEYS: &str = "arrows/wasd move  ijkl camera  u undo  r reset\n: type a command  q quit";
const COMMANDS: &str = "Type up, down, left, right, undo, reset, quit,\n\
                        rotate_camera_left and so on, or go_to_level CxD.";

pub fn run(place: &Place, typed: bool) -> Result<()> {
    let world = arena::generate(place.seed);
    let game = Game::begin(&world, place.level)?;
    let mut session = Session { world, game, last_result: "Collect the gems.".to_owned() };
    let (mut input, mut output) = (io::stdin().lock(), io::stdout().lock());
    if typed || !input.is_terminal() || !output.is_terminal() {
        writeln!(output, "{COMMANDS}\n")?;
        session.play_by_lines(&mut input, &mut output)?;
    } else {
        session.play_by_keys(&mut input, &mut output)?;
    }
    let Session { world, game, .. } = session;
    let (gems, total, actions) = (game.gems(), world.rooms.len(), game.actions());
    Ok(writeln!(output, "\n{gems} of {total} gems in {actions} actions.")?)
}

struct Session {
    world: World,
    game: Game,
    /// What came of the last action.
    last_result: String,
}

impl Session {
    fn play_by_lines(&mut self, input: &mut impl BufRead, output: &mut impl Write) -> Result<()> {
        while !self.game.is_won(&self.world) {
            write!(output, "{}\n> ", self.screen()?)?;
            output.flush()?;
            if !self.play_line(input)? {
                break;
            }
        }
        Ok(())
    }

    fn play_by_keys(&mut self, input: &mut impl BufRead, output: &mut impl Write) -> Result<()> {
        let mut keyboard = Some(Keyboard::take()?);
        while !self.game.is_won(&self.world) {
            let screen = format!("{}\n{KEYS}", self.screen()?);
            // Each line is cleared after its text, so that nothing flickers.
            write!(output, "\x1b[H{}\x1b[J", coloured(&screen).replace('\n', "\x1b[K\n"))?;
            output.flush()?;
            match read_key(input)? {
                Key::Action(action) => _ = self.act(action),
                Key::Command => {
                    drop(keyboard.take());
                    write!(output, "\r\x1b[K: ")?;
                    output.flush()?;
                    if !self.play_line(input)? {
                        break;
                    }
                    keyboard = Some(Keyboard::take()?);
                }
                Key::Quit => break,
                Key::Other => {}
            }
        }
        Ok(())
    }

    fn screen(&self) -> Result<String> {
        Ok(format!("{}\n{}", describe(&self.game.observe(&self.world)?), self.last_result))
    }

    /// Reads a line and does its actions. Gives false if the player has left.
    fn play_line(&mut self, input: &mut impl BufRead) -> Result<bool> {
        let mut line = Vec::new();
        let has_ended = input.take(MAX_LINE_BYTES).read_until(b'\n', &mut line)? == 0;
        let line = String::from_utf8_lossy(&line).replace("go_to_level ", "go_to_level:");
        for word in line.split([' ', ',', '\t', '\r', '\n']).filter(|word| !word.is_empty()) {
            match word.parse() {
                _ if matches!(word, "q" | "quit" | "exit") => return Ok(false),
                Ok(action) if self.act(action) => continue,
                Ok(_) => {}
                Err(error) => self.last_result = error.message,
            }
            break;
        }
        Ok(!has_ended)
    }

    /// Does `action`, and says whether another may follow at once.
    fn act(&mut self, action: GameAction) -> bool {
        let effect = self.game.act(&self.world, action);
        self.last_result = match &effect {
            Ok(Effect::Died) => "You fell into a hole. Undo, or reset.".to_owned(),
            Ok(effect) => format!("{}. {action}: {effect}", self.game.actions()),
            Err(refusal) => refusal.message.clone(),
        };
        effect.is_ok_and(|effect| effect != Effect::Died)
    }
}

/// Colours the glyphs of the views, which are the lines that are indented.
fn coloured(screen: &str) -> String {
    let paint = |glyph: char| {
        let colour = match glyph {
            '@' => "1;93",
            'G' | 'X' => "1;95",
            'C' | 'c' | '=' => "33",
            '~' => "96",
            'O' => "91",
            '.' | '?' => "90",
            _ => return glyph.to_string(),
        };
        format!("\x1b[{colour}m{glyph}\x1b[m")
    };
    let word = |word: &str| {
        if word.len() == 1 { word.chars().map(paint).collect() } else { word.to_owned() }
    };
    let line = |line: &str| match line.starts_with("  ") {
        true => line.split(' ').map(word).collect::<Vec<String>>().join(" "),
        false => line.to_owned(),
    };
    screen.lines().map(line).collect::<Vec<_>>().join("\n")
}

enum Key {
    Action(GameAction),
    Command,
    Quit,
    Other,
}

fn read_key(input: &mut impl BufRead) -> io::Result<Key> {
    use Direction::*;
    use GameAction::*;

    // A terminal sends each sequence whole, so an escape with nothing after it is the key itself.
    let (length, key) = match *input.fill_buf()? {
        [] => (0, b'q'),
        [0x1b, b'[' | b'O', arrow @ b'A'..=b'D', ..] => (3, b"wsda"[usize::from(arrow - b'A')]),
        ref sequence @ [0x1b, ..] => (sequence.len(), 0x1b),
        [key, ..] => (1, key.to_ascii_lowercase()),
    };
    input.consume(length);
    Ok(Key::Action(match key {
        b'w' => Move(Up),
        b's' => Move(Down),
        b'a' => Move(Left),
        b'd' => Move(Right),
        b'i' => RotateCamera(Up),
        b'k' => RotateCamera(Down),
        b'j' => RotateCamera(Left),
        b'l' => RotateCamera(Right),
        b'u' | b'z' => Undo,
        b'r' => Reset,
        b':' | b'/' => return Ok(Key::Command),
        // Ctrl+C and Ctrl+D.
        b'q' | 3 | 4 => return Ok(Key::Quit),
        _ => return Ok(Key::Other),
    }))
}

/// The terminal, giving each key at once for as long as this lives.
struct Keyboard(Termios);

impl Keyboard {
    fn take() -> Result<Self> {
        let usual = termios::tcgetattr(io::stdin())?;
        let mut by_key = usual.clone();
        // Ctrl+C comes as a key too, since its signal would leave the terminal like this.
        by_key.local_flags.remove(LocalFlags::ICANON | LocalFlags::ECHO | LocalFlags::ISIG);
        termios::tcsetattr(io::stdin(), SetArg::TCSANOW, &by_key)?;
        Ok(Self(usual))
    }
}

impl Drop for Keyboard {
    fn drop(&mut self) {
        _ = termios::tcsetattr(io::stdin(), SetArg::TCSANOW, &self.0);
    }
}
