//! Keeps the number of open connections within a limit, in a way that locks nobody out.
//!
//! At the limit, a new connection is accepted and an old one is closed: one without a login if
//! there is any, and otherwise one of the caller who has the most.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use panel::LogThrottle;
use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;

/// For each listener. A WebSocket stops counting here once it is open.
const MAX_CONNECTIONS: usize = 512;

#[derive(Default)]
pub struct Connections {
    table: Mutex<Table>,
    log: LogThrottle,
}

#[derive(Default)]
struct Table {
    /// By number, and so the oldest first.
    open: BTreeMap<u64, Open>,
    accepted: u64,
}

struct Open {
    caller: Option<String>,
    close: CancellationToken,
}

/// One connection's entry, which is removed when this is dropped. Its requests carry it along.
pub struct Connection {
    connections: Arc<Connections>,
    number: u64,
    /// Cancelled when the connection has to make room for another.
    pub close: CancellationToken,
}

impl Connections {
    pub fn add(self: &Arc<Self>) -> Connection {
        let (mut table, close) = (self.table.lock(), CancellationToken::new());
        if table.open.len() >= MAX_CONNECTIONS
            && let Some(closed) =
                table.first_to_close().and_then(|number| table.open.remove(&number))
        {
            closed.close.cancel();
            if self.log.is_due() {
                let whose = closed
                    .caller
                    .map_or("that have no login".to_owned(), |caller| format!("of {caller}"));
                tracing::warn!(
                    "{MAX_CONNECTIONS} connections are open. To make room for new ones, the panel closes the oldest {whose}."
                );
            }
        }
        table.accepted += 1;
        let number = table.accepted;
        table.open.insert(number, Open { caller: None, close: close.clone() });
        Connection { connections: self.clone(), number, close }
    }
}

impl Table {
    fn first_to_close(&self) -> Option<u64> {
        let mut counts = HashMap::<_, usize>::new();
        self.open.values().for_each(|open| *counts.entry(open.caller.as_deref()).or_default() += 1);
        let (caller, _) = counts.into_iter().max_by_key(|&(caller, count)| match caller {
            // Those without a login go first, but only when they are many, since a few are just new.
            None if count > MAX_CONNECTIONS / 8 => usize::MAX,
            _ => count,
        })?;
        self.open
            .iter()
            .find(|(_, open)| open.caller.as_deref() == caller)
            .map(|(&number, _)| number)
    }
}

impl Connection {
    pub fn signed_in(&self, caller: String) {
        if let Some(open) = self.connections.table.lock().open.get_mut(&self.number) {
            open.caller = Some(caller);
        }
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.connections.table.lock().open.remove(&self.number);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Opens a connection for each caller and then one more, and gives the places of those closed.
    fn closed_among(callers: &[(Option<&str>, usize)]) -> Vec<usize> {
        let connections = Arc::<Connections>::default();
        let callers =
            callers.iter().flat_map(|&(caller, count)| std::iter::repeat_n(caller, count));
        let open = |caller: Option<&str>| {
            let connection = connections.add();
            caller.inspect(|caller| connection.signed_in(caller.to_string()));
            connection
        };
        let open: Vec<_> = callers.chain([None]).map(open).collect();
        (0..open.len()).filter(|&place| open[place].close.is_cancelled()).collect()
    }

    #[test]
    fn connections_without_a_login_are_closed_first() {
        assert_eq!(closed_among(&[(Some("admin"), 400), (None, 112)]), [400]);
    }

    #[test]
    fn a_caller_who_holds_the_most_cannot_push_out_others_or_newcomers() {
        assert_eq!(closed_among(&[(Some("admin"), 6), (None, 6), (Some("computer"), 500)]), [12]);
    }

    #[test]
    fn nothing_is_closed_below_the_limit() {
        assert_eq!(closed_among(&[(None, 511)]), [0; 0]);
    }
}
