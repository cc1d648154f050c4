use std::net::{IpAddr, SocketAddr};

/// Paper logs every command that a player types, and some of those hold passwords.
const TYPED_COMMAND: &str = " issued server command: ";

/// A line of the log without network addresses, and without the arguments of players' commands.
pub fn redacted(text: &str) -> String {
    if let Some((who, command)) = text.split_once(TYPED_COMMAND) {
        return format!(
            "{}{TYPED_COMMAND}{}",
            redacted(who),
            command.split(' ').next().unwrap_or_default()
        );
    }
    let is_outside = |it: char| !it.is_ascii_hexdigit() && it != '.' && it != ':';
    let mask = |piece: &str| {
        let run = piece.trim_end_matches(is_outside).trim_end_matches(['.', ':']);
        let is_address = run.parse::<IpAddr>().is_ok() || run.parse::<SocketAddr>().is_ok();
        if is_address { format!("(address){}", &piece[run.len()..]) } else { piece.to_owned() }
    };
    text.split_inclusive(is_outside).map(mask).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_and_arguments_go_and_the_rest_stays() {
        for (line, expected) in [
            (
                "A[/203.0.113.7:5123] logged in at (1.5, 2.0)",
                "A[/(address)] logged in at (1.5, 2.0)",
            ),
            ("Banned IP 203.0.113.7: at 12:34:56 é", "Banned IP (address): at 12:34:56 é"),
            ("/[2001:db8:0:0:0:0:0:1]:5123 lost", "/[(address)]:5123 lost"),
            ("A issued server command: /login hunter2", "A issued server command: /login"),
        ] {
            assert_eq!(redacted(line), expected);
        }
    }
}
