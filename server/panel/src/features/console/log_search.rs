//! The search of all the logs.

use jiff::civil::Date;
use minecraft::ServerDir;
use minecraft::log::LogSearch;
use model::{ConsoleFilter, Error, LogMatches, Permission, Result, SearchLogs, quoted};

use super::{ConsoleFeature, unreadable_folder};
use crate::core::call::Call;
use crate::core::clock::time_zone;
use crate::core::registry::Handlers;

pub(super) fn register(handlers: &mut Handlers<'_, ConsoleFeature>) {
    handlers.add(ConsoleFeature::search_logs);
}

impl ConsoleFeature {
    async fn search_logs(&self, call: &Call, search: SearchLogs) -> Result<LogMatches> {
        self.find_in_logs(search, !call.caller.may(Permission::Administer)).await
    }

    /// Searches the logs as they are on disk, or as they read once they are redacted.
    pub async fn find_in_logs(&self, search: SearchLogs, is_redacted: bool) -> Result<LogMatches> {
        let search = checked(search, is_redacted)?;
        self.read_in_turn(move |dir: &ServerDir| {
            search.run(&dir.logs_dir()).map_err(|cause| unreadable_folder("logs", &cause))
        })
        .await
    }
}

fn checked(search: SearchLogs, is_redacted: bool) -> Result<LogSearch> {
    let SearchLogs { q, show, from, to, around, limit, skip_latest } = search;
    let limit = limit.unwrap_or(SearchLogs::MAX_MATCHES);
    for (field, value, max) in
        [("limit", limit, SearchLogs::MAX_MATCHES), ("around", around, SearchLogs::MAX_AROUND)]
    {
        if value > max {
            return Err(Error::invalid(format!("{field} can be at most {max}.")));
        }
    }
    let days = day("from", &from)?.unwrap_or(Date::MIN)..=day("to", &to)?.unwrap_or(Date::MAX);
    if days.is_empty() {
        return Err(Error::invalid("from is a later day than to. Swap them."));
    }
    let filter = ConsoleFilter { q, show };
    Ok(LogSearch { filter, days, zone: time_zone(), skip_latest, limit, around, is_redacted })
}

fn day(field: &str, text: &str) -> Result<Option<Date>> {
    let unreadable = |_| {
        Error::invalid(format!("{field}: {} is not a day. Write it like 2026-03-31.", quoted(text)))
    };
    let text = Some(text.trim()).filter(|text| !text.is_empty());
    text.map(|text| Date::strptime("%Y-%m-%d", text).map_err(unreadable)).transpose()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_refusal_names_the_field() {
        let days = |from: &str, to: &str| SearchLogs {
            from: from.into(),
            to: to.into(),
            ..SearchLogs::default()
        };
        for (search, start) in [
            (days("", "2026-02-30"), "to: \"2026-02-30\" is not a day."),
            (days("2026-02-02", "2026-02-01"), "from is a later day"),
            (SearchLogs { around: 11, ..days("", "") }, "around can be at most 10."),
            (SearchLogs { limit: Some(201), ..days("", "") }, "limit can be at most 200."),
        ] {
            let message = checked(search, false).unwrap_err().message;
            assert!(message.starts_with(start), "{message}");
        }
    }
}
