//! The game's crash reports. Only an admin gets them with their addresses.

use std::io;

use minecraft::CrashReports;
use model::{
    CrashList, CrashReport, ErrorCode, ListCrashReports, Permission, ReadCrashReport, Result,
    quoted, shortened,
};

use super::{ConsoleFeature, unreadable_folder};
use crate::core::call::Call;
use crate::core::clock::time_zone;
use crate::core::registry::Handlers;

/// A tool's result needs this much room for the note on how to read on.
const NOTE_CHARS: usize = 100;

pub(super) fn register(handlers: &mut Handlers<'_, ConsoleFeature>) {
    handlers.add(ConsoleFeature::list_crash_reports);
    handlers.add(ConsoleFeature::read_crash_report);
}

impl ConsoleFeature {
    async fn list_crash_reports(&self, call: &Call, which: ListCrashReports) -> Result<CrashList> {
        self.with_reports(call, move |it| it.list(which.skip, ListCrashReports::PAGE_SIZE)).await
    }

    async fn read_crash_report(&self, call: &Call, which: ReadCrashReport) -> Result<CrashReport> {
        let ReadCrashReport { name, skip } = which;
        let missing = ErrorCode::NotFound.because(format!(
            "There is no crash report named {}. Take a name from the list of crash reports.",
            quoted(&name)
        ));
        let found = self.with_reports(call, move |reports| reports.read(&name)).await?;
        let (summary, text) = found.ok_or(missing)?;
        let (text, next_skip) =
            part(&text, skip, call.max_output_chars().saturating_sub(NOTE_CHARS));
        Ok(CrashReport { summary, text, next_skip })
    }

    async fn with_reports<T: Send + 'static>(
        &self,
        call: &Call,
        read: impl FnOnce(CrashReports) -> io::Result<T> + Send + 'static,
    ) -> Result<T> {
        let is_redacted = !call.caller.may(Permission::Administer);
        self.read_in_turn(move |dir| {
            read(CrashReports { dir: dir.crash_reports_dir(), zone: time_zone(), is_redacted })
                .map_err(|cause| unreadable_folder("crash-reports", &cause))
        })
        .await
    }
}

/// The lines after the first `skip` that fit into `max_chars`, and the `skip` for those that do not.
fn part(text: &str, skip: usize, max_chars: usize) -> (String, Option<usize>) {
    let mut part = String::new();
    for (number, line) in text.split_inclusive('\n').enumerate().skip(skip) {
        if !part.is_empty() && part.len() + line.len() > max_chars {
            return (part, Some(number));
        }
        part.push_str(&shortened(line, max_chars));
    }
    (part, None)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_part_moves_on_even_past_a_line_that_is_too_long() {
        let parts = [0, 2, 3, 9].map(|skip| part("a\nb\nfar too long\nc", skip, 5));
        let expected = [("a\nb\n", Some(2)), ("far t…", Some(3)), ("c", None), ("", None)];
        assert_eq!(parts, expected.map(|(text, next)| (text.to_owned(), next)));
    }
}
