//! Runs programs on computers. The computer keeps the program and its output, and the panel asks.

use std::time::Duration;

use model::{
    ComputerId, ComputerPath, Error, ErrorCode, ProgramReport, ProgramState, Result, RunProgram,
    StopProgram, StoppedProgram,
};
use tokio::time::{Instant, sleep};
use tracing::Instrument;

use super::Computers;
use super::program_link::{Order, Program, ProgramLinks, garbled};
use crate::core::call::Call;
use crate::core::caller::Actor;
use crate::core::registry::Handlers;
use crate::core::secret;

const DEFAULT_WAIT_SECONDS: u32 = 10;
const MAX_WAIT_SECONDS: u32 = 120;
const MAX_ARGUMENTS_BYTES: usize = 8 * 1024;

/// A `from` that no output reaches, for when only the state is wanted. Lua holds it exactly.
const PAST_THE_END: u64 = 1 << 53;

const POLL_INTERVAL: Duration = Duration::from_millis(100);

/// How soon an agent's program is stopped after the agent is.
const RIGHTS_CHECK_INTERVAL: Duration = Duration::from_secs(1);

/// A computer that is silent for so many of those checks is off, and so is its program.
const MAX_MISSED_CHECKS: u32 = 60;

pub(super) fn register(handlers: &mut Handlers<'_, Computers>) {
    handlers.add(Computers::run);
    handlers.add(Computers::stop);
}

impl Computers {
    async fn run(&self, call: &Call, request: RunProgram) -> Result<ProgramReport> {
        let seconds = request.seconds.unwrap_or(DEFAULT_WAIT_SECONDS);
        if seconds > MAX_WAIT_SECONDS {
            let advice = format!("Wait at most {MAX_WAIT_SECONDS} s, and then ask again.");
            return Err(Error::invalid(advice).in_field("seconds"));
        }
        let (id, from) = match &request.program {
            Some(program) => (self.start(call, &request, program).await?, 0),
            None => (self.named(&request.computer).await?.id, request.from.unwrap_or(0)),
        };

        let deadline = Instant::now() + Duration::from_secs(seconds.into());
        let (first, _) = ask_program(&self.links, id, PAST_THE_END).await?;
        let mut state = first.state;
        while state == ProgramState::Running && Instant::now() < deadline {
            sleep(POLL_INTERVAL).await;
            call.check_still_wanted().await?;
            state = ask_program(&self.links, id, PAST_THE_END).await?.0.state;
        }
        // A token that `from` cuts in two has to be seen whole, to be masked.
        let earlier = from.saturating_sub(secret::COMPUTER_TOKEN_LENGTH as u64);
        let (program, output) = ask_program(&self.links, id, earlier).await?;
        if program.order != first.order {
            return Err(ErrorCode::Conflict
                .because("The program has ended, and someone has started another."));
        }
        // Half of the limit leaves room for JSON's escapes.
        Ok(report(program, output, from, call.max_output_chars() / 2))
    }

    async fn start(&self, call: &Call, request: &RunProgram, program: &str) -> Result<ComputerId> {
        let path = program.parse::<ComputerPath>().map_err(|error| error.in_field("program"))?;
        let arguments = request.args.as_deref().unwrap_or_default();
        if arguments.iter().map(|it| it.len() + 1).sum::<usize>() > MAX_ARGUMENTS_BYTES {
            let advice = format!("Give at most {MAX_ARGUMENTS_BYTES} bytes, or push a file.");
            return Err(Error::invalid(advice).in_field("args"));
        }
        let id = self.named_for_code(call, &request.computer).await?.id;
        let started = self.links.ask(id, Order::Run { path: &path, arguments }, &[]).await?;
        if matches!(call.caller.actor, Actor::Agent { .. }) {
            let guard = stop_with_its_agent(self.links.clone(), call.clone(), id, started.order);
            tokio::spawn(guard.in_current_span());
        }
        Ok(id)
    }

    async fn stop(
        &self,
        _: &Call,
        StopProgram { computer }: StopProgram,
    ) -> Result<StoppedProgram> {
        let id = self.named(&computer).await?.id;
        self.links.ask(id, Order::Stop, &[]).await?;
        Ok(StoppedProgram { state: ask_program(&self.links, id, PAST_THE_END).await?.0.state })
    }
}

async fn ask_program(
    links: &ProgramLinks,
    id: ComputerId,
    from: u64,
) -> Result<(Program, Vec<u8>)> {
    let answer = links.ask(id, Order::Output { from }, &[]).await?;
    Ok((answer.program.ok_or_else(garbled)?, answer.bytes))
}

/// A turtle must not dig on after an admin has stopped the agent that set it going.
async fn stop_with_its_agent(links: ProgramLinks, call: Call, id: ComputerId, order: u32) {
    let mut missed = 0;
    while missed < MAX_MISSED_CHECKS {
        sleep(RIGHTS_CHECK_INTERVAL).await;
        match ask_program(&links, id, PAST_THE_END).await {
            Ok((it, _)) if it.order == order && it.state == ProgramState::Running => missed = 0,
            Ok(_) => return,
            Err(_) => missed += 1,
        }
        let is_revoked =
            call.check_cancelled().await.is_err_and(|it| it.code == ErrorCode::Forbidden);
        if missed == 0
            && is_revoked
            && let Err(error) = links.ask(id, Order::Stop, &[]).await
        {
            tracing::warn!("Cannot stop an agent's program on computer {id}: {error}");
        }
    }
}

fn report(program: Program, mut output: Vec<u8>, from: u64, max_bytes: usize) -> ProgramReport {
    secret::mask_computer_tokens(&mut output);
    let wanted = program.length.saturating_sub(from);
    let kept = &output[output.len().saturating_sub(wanted.min(max_bytes as u64) as usize)..];
    let skipped = wanted - kept.len() as u64;
    let error = program.error.map(|error| {
        let mut bytes = error.into_bytes();
        secret::mask_computer_tokens(&mut bytes);
        printable(String::from_utf8_lossy(&bytes).chars())
    });
    ProgramReport {
        state: program.state,
        output: printable(kept.iter().copied().map(char::from)),
        skipped: (skipped > 0).then_some(skipped),
        error,
        next: program.length,
    }
}

/// The game draws control codes as symbols, and a shell would obey them.
fn printable(text: impl Iterator<Item = char>) -> String {
    let is_code = |it: char| it.is_control() && !matches!(it, '\n' | '\t');
    text.map(|it| if is_code(it) { char::REPLACEMENT_CHARACTER } else { it }).collect()
}
