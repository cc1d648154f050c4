//! The numbers that name stored records. Each kind has its own type, so none passes for another.

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident,)+) => {$(
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        pub struct $name(pub i64);

        impl From<i64> for $name {
            fn from(number: i64) -> Self {
                Self(number)
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                self.0.fmt(f)
            }
        }
    )+};
}

ids! {
    /// Names an account.
    AccountId,
    /// Names a backup of the world.
    BackupId,
    /// Names a blueprint.
    BlueprintId,
    /// Names a paired computer. This is the panel's number for it, not the game's.
    ComputerId,
    /// Names a place to which alerts are sent.
    DestinationId,
    /// Names an edit.
    EditId,
    /// Names a stored give.
    GiftId,
    /// Names a job.
    JobId,
    /// Names an agent's request for a command.
    RequestId,
    /// Names the restore of a place.
    RestoreId,
    /// Names the return of one stack to its player.
    ReturnId,
    /// Names a schedule.
    ScheduleId,
    /// Names an agent's token without revealing it.
    TokenId,
    /// Names a world that the panel has served.
    WorldId,
}
