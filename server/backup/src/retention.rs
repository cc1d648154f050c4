//! Which backups are kept.

use std::collections::{HashMap, HashSet};

use model::{BackupId, BackupInfo};

/// The length of a period in seconds, and in how many periods the newest backup is kept. Only
/// periods with a backup count, so a server on which nobody plays loses none.
const PERIODS: [(i64, usize); 3] = [(3600, 48), (86_400, 14), (7 * 86_400, 8)];

/// This many of the newest are all kept, so that one made by hand outlasts its hour.
const NEWEST: usize = 24;

/// Those of `backups`, which come newest first, that are no longer kept. Each world counts alone.
pub(crate) fn expired(backups: &[BackupInfo]) -> Vec<BackupId> {
    let mut worlds = HashMap::<_, (usize, [HashSet<i64>; 3])>::new();
    let is_expired = |backup: &&BackupInfo| {
        let (count, periods) = worlds.entry(backup.seed.clone()).or_default();
        *count += 1;
        let is_newest_of = |(seen, (length, most)): (&mut HashSet<_>, (i64, usize))| {
            seen.len() < most && seen.insert(backup.at.0.div_euclid(length))
        };
        let periods = periods
            .iter_mut()
            .zip(PERIODS)
            .map(is_newest_of)
            .filter(|&is_newest| is_newest)
            .count();
        !backup.pinned && *count > NEWEST && periods == 0
    };
    backups.iter().filter(is_expired).map(|backup| backup.id).collect()
}

#[cfg(test)]
mod tests {
    use model::UnixTime;

    use super::*;

    #[test]
    fn a_year_of_hourly_backups_thins_out_and_a_pinned_one_stays() {
        let hours = 0..365 * 24;
        let backup = |hour| BackupInfo {
            id: BackupId(hour),
            at: UnixTime(hour * 3600),
            pinned: hour == 5,
            ..BackupInfo::default()
        };
        let expired: HashSet<_> =
            expired(&hours.clone().rev().map(backup).collect::<Vec<_>>()).into_iter().collect();
        let kept: Vec<_> = hours.filter(|&hour| !expired.contains(&BackupId(hour))).collect();
        assert_eq!((kept[0], kept.len()), (5, 1 + 5 + 12 + 48));
    }
}
