//! Lists, pushes and pulls the files of computers.

use model::{
    Computer, ComputerListing, ComputerPath, Error, ErrorCode, FileContents, Label,
    ListComputerFiles, MAX_COMPUTER_FILE_BYTES, ProgrammableComputer, PullFile, PushFile,
    PushedFile, Result, quoted,
};

use super::Computers;
use super::program_link::{Order, ProgramLink, ServePrograms, garbled};
use crate::core::call::Call;
use crate::core::caller::Actor;
use crate::core::error::OrInternal;
use crate::core::registry::Handlers;
use crate::core::secret;

pub(super) fn register(handlers: &mut Handlers<'_, Computers>) {
    handlers.add(Computers::serve_programs);
    handlers.add(Computers::list_files);
    handlers.add(Computers::push);
    handlers.add(Computers::pull);
}

impl Computers {
    async fn serve_programs(&self, call: &Call, _: ServePrograms) -> Result<ProgramLink> {
        let Actor::Computer { id, .. } = call.caller.actor else {
            return Err("the caller is not a computer").or_internal("take a computer's link");
        };
        Ok(self.links.connect(id))
    }

    async fn programmable(&self) -> Result<Vec<Computer>> {
        Ok(self.all().await?.into_iter().filter(|it| it.grants.programs).collect())
    }

    /// The computer with this label or number. One that was paired again also has an earlier row.
    pub(super) async fn named(&self, name: &Label) -> Result<Computer> {
        let number = name.as_str().trim_start_matches('#').parse().ok();
        let mut named = self.programmable().await?;
        named.retain(|it| {
            Some(it.computer_id) == number
                || it.label.to_lowercase() == name.as_str().to_lowercase()
        });
        named.sort_by_key(|it| it.programs);
        let name = quoted(name.as_str());
        let Some(one) = named.pop() else {
            return Err(ErrorCode::NotFound.because(format!(
                "No computer with the label or number {name} has been granted programs. An admin \
                 does that on the Terminals page."
            )));
        };
        match named.iter().find(|it| it.computer_id != one.computer_id) {
            Some(other) => Err(ErrorCode::Conflict.because(format!(
                "{name} fits both {} (#{}) and {} (#{}). Use a label or a number that only one has.",
                other.label, other.computer_id, one.label, one.computer_id
            ))),
            None => Ok(one),
        }
    }

    async fn list_files(&self, _: &Call, request: ListComputerFiles) -> Result<ComputerListing> {
        let Some(name) = request.computer else {
            let describe = |it: Computer| ProgrammableComputer {
                label: it.label,
                number: it.computer_id,
                connected: it.programs,
                turtle: it.turtle,
            };
            let computers = self.programmable().await?.into_iter().map(describe).collect();
            return Ok(ComputerListing::Computers { computers });
        };
        let path = request.path.as_ref().map_or("/", ComputerPath::as_str);
        let answer = self.links.ask(self.named(&name).await?.id, Order::List { path }, &[]).await?;
        let listing = serde_json::from_slice(&answer.bytes).ok();
        listing.filter(|it| matches!(it, ComputerListing::Files { .. })).ok_or_else(garbled)
    }

    async fn push(&self, call: &Call, request: PushFile) -> Result<PushedFile> {
        let bytes = match (request.text, request.base64) {
            (Some(text), None) => text.into_bytes(),
            (None, Some(encoded)) => FileContents::Base64(encoded).into_bytes()?,
            _ => return Err(Error::invalid("Give the file as either text or base64.")),
        };
        if bytes.len() > MAX_COMPUTER_FILE_BYTES {
            return Err(ErrorCode::TooLarge.because(format!(
                "The file has {} bytes, and the limit is {MAX_COMPUTER_FILE_BYTES}.",
                bytes.len()
            )));
        }
        let computer = self.named_for_code(call, &request.computer).await?;
        self.links.ask(computer.id, Order::Write { path: &request.path }, &bytes).await?;
        Ok(PushedFile { size: bytes.len() })
    }

    async fn pull(&self, _: &Call, PullFile { computer, path }: PullFile) -> Result<FileContents> {
        let order = Order::Read { path: &path, limit: MAX_COMPUTER_FILE_BYTES };
        let mut bytes = self.links.ask(self.named(&computer).await?.id, order, &[]).await?.bytes;
        if secret::mask_computer_tokens(&mut bytes) {
            return Err(ErrorCode::Forbidden
                .because(format!("{path} holds a computer's token, and is private.")));
        }
        Ok(FileContents::new(bytes))
    }
}
