use std::io;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;

/// What a packet's length counts besides its body: the id, the type and two NULs.
pub(super) const FRAMING_BYTES: usize = 10;

/// The game cuts a reply into pieces of this many UTF-16 units, each up to three bytes long.
pub(super) const UNITS_PER_PACKET: usize = 4096;

/// A socket whose reads fail at a packet length that the game would never send.
///
/// The `rcon` crate trusts that field: a small one makes it panic, and the first bytes of another
/// protocol make it reserve gigabytes.
pub(super) struct CheckedStream {
    socket: TcpStream,
    framing: Framing,
}

impl CheckedStream {
    pub fn new(socket: TcpStream) -> Self {
        Self { socket, framing: Framing::default() }
    }

    pub fn get_ref(&self) -> &TcpStream {
        &self.socket
    }
}

/// The reader's place in a run of packets.
#[derive(Debug, Default)]
struct Framing {
    length_field: Vec<u8>,
    left_in_packet: usize,
}

impl Framing {
    fn check(&mut self, mut bytes: &[u8]) -> io::Result<()> {
        loop {
            let skipped = self.left_in_packet.min(bytes.len());
            self.left_in_packet -= skipped;
            let Some((&byte, rest)) = bytes[skipped..].split_first() else { return Ok(()) };
            bytes = rest;
            self.length_field.push(byte);
            if let Ok(field) = self.length_field[..].try_into() {
                self.length_field.clear();
                self.left_in_packet = u32::from_le_bytes(field) as usize;
                let possible = FRAMING_BYTES..=FRAMING_BYTES + 3 * UNITS_PER_PACKET;
                if !possible.contains(&self.left_in_packet) {
                    return Err(io::Error::other("what came is not an RCON packet"));
                }
            }
        }
    }
}

impl AsyncRead for CheckedStream {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buf: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let start = buf.filled().len();
        ready!(Pin::new(&mut self.socket).poll_read(cx, buf))?;
        let checked = self.framing.check(&buf.filled()[start..]);
        Poll::Ready(checked.inspect_err(|_| buf.set_filled(start)))
    }
}

impl AsyncWrite for CheckedStream {
    fn poll_write(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.socket).poll_write(cx, bytes)
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.socket).poll_flush(cx)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.socket).poll_shutdown(cx)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_bad_length_is_caught_after_any_packets_split_anywhere(
            lengths in prop::collection::vec(10..=12_298_u32, 0..4),
            bad in prop_oneof![0..10_u32, 12_299..=u32::MAX],
            step in 1..5000_usize,
        ) {
            let packet = |&n: &u32| [&n.to_le_bytes()[..], &vec![0xFF; n as usize]].concat();
            let good: Vec<u8> = lengths.iter().flat_map(packet).collect();
            let mut framing = Framing::default();
            for piece in good.chunks(step) {
                prop_assert!(framing.check(piece).is_ok());
            }
            prop_assert!(framing.check(&bad.to_le_bytes()).is_err());
        }
    }
}
