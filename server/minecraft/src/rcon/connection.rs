use std::io;
use std::time::Duration;

use model::{ErrorCode, Result};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::time::timeout;

use super::checked_stream::{CheckedStream, FRAMING_BYTES, UNITS_PER_PACKET};
use super::target::{self, Target};

/// For connecting, and again for logging in. Neither waits for the game's tick.
const OPEN_TIMEOUT: Duration = Duration::from_secs(3);

/// Two thousand full packets of ASCII.
const MAX_REPLY_BYTES: usize = 8 * 1024 * 1024;

/// A request type that the game does not know, and so answers at once, without running anything.
const MARKER_TYPE: i32 = 100;

/// The `rcon` crate counts its ids up from 1, and -1 is the game's "not logged in".
const MARKER_ID: i32 = 0;

/// A logged-in connection. After any error it must be dropped, since it may be mid-packet.
pub(super) struct Connection {
    client: rcon::Connection<CheckedStream>,
    /// The same socket again, for the packets that the client knows nothing of.
    socket: CheckedStream,
}

impl Connection {
    /// `is_known` says that the game has been at this address, so that silence means a hang.
    pub async fn open(target: &Target, is_known: bool) -> Result<Self> {
        let address = target.address();
        let (stream, socket) =
            within(OPEN_TIMEOUT, connect_twice(target)).await.map_err(|cause| {
                if target.switched_off {
                    return target::disabled();
                }
                ErrorCode::RconUnreachable.because(format!(
                    "Nothing answers at {address}: {cause}. Start the Minecraft server; if it is \
                 running, check that it was restarted after enable-rcon=true was set, and that \
                 this is its rcon.port."
                ))
            })?;
        // The crate's default mode sends its end marker without waiting for the reply, which
        // costs the connection whenever the game reads late. This mode reads a single packet.
        let builder = rcon::Connection::builder().enable_factorio_quirks(true);
        match timeout(OPEN_TIMEOUT, builder.handshake(stream, &target.password)).await {
            Ok(Ok(client)) => Ok(Self { client, socket }),
            Ok(Err(rcon::Error::Auth)) => Err(ErrorCode::RconPassword.because(format!(
                "The server at {address} refused the RCON password. Compare RCON_PASSWORD, if \
                 it is set, with rcon.password in server.properties, and restart the Minecraft \
                 server if that has changed."
            ))),
            Err(_) if is_known => {
                Err(ErrorCode::GameNotAnswering.because("The game does not answer a login."))
            }
            Err(_) => Err(ErrorCode::NotRcon.because(format!(
                "Something accepts connections at {address}, but has not answered a login for {} \
                 seconds. Either the game is hung, or this does not speak RCON. Check that this is \
                 the server's rcon.port (usually 25575), and not the port that players join.",
                OPEN_TIMEOUT.as_secs()
            ))),
            Ok(Err(_)) => Err(ErrorCode::NotRcon.because(format!(
                "Something answers at {address}, but it does not speak RCON. Use the server's \
                 rcon.port (usually 25575), not the port that players join."
            ))),
        }
    }

    /// Resolves when the game closes the idle connection, or sends something unasked.
    pub async fn broken(&self) {
        _ = self.socket.get_ref().peek(&mut [0]).await;
    }

    pub async fn execute(&mut self, text: &str, limit: Duration) -> io::Result<String> {
        within(limit, async {
            let mut reply = self.client.cmd(text).await.map_err(io::Error::other)?;
            if reply.encode_utf16().count() >= UNITS_PER_PACKET {
                self.read_rest(&mut reply).await?;
            }
            Ok(reply)
        })
        .await
    }

    /// Nothing marks the end of a reply. But the game answers in order, so the reply is over when
    /// the answer to a later request arrives.
    async fn read_rest(&mut self, reply: &mut String) -> io::Result<()> {
        let header = [FRAMING_BYTES as i32, MARKER_ID, MARKER_TYPE].map(i32::to_le_bytes);
        self.socket.write_all(&[header.as_flattened(), &[0, 0]].concat()).await?;
        while reply.len() <= MAX_REPLY_BYTES {
            let length = self.socket.read_u32_le().await? as usize;
            let id = self.socket.read_i32_le().await?;
            let mut rest = vec![0; length - size_of::<i32>()];
            self.socket.read_exact(&mut rest).await?;
            if id == MARKER_ID {
                return Ok(());
            }
            reply.push_str(&String::from_utf8_lossy(&rest[size_of::<i32>()..rest.len() - 2]));
        }
        Err(io::Error::other("the reply went on past 8 MiB"))
    }
}

async fn connect_twice(target: &Target) -> io::Result<(CheckedStream, CheckedStream)> {
    let stream = TcpStream::connect((target.host.as_str(), target.port)).await?;
    stream.set_nodelay(true)?;
    let stream = stream.into_std()?;
    let clone = TcpStream::from_std(stream.try_clone()?)?;
    Ok((CheckedStream::new(TcpStream::from_std(stream)?), CheckedStream::new(clone)))
}

async fn within<T>(limit: Duration, work: impl Future<Output = io::Result<T>>) -> io::Result<T> {
    let late = |_| {
        io::Error::new(io::ErrorKind::TimedOut, format!("timed out after {} s", limit.as_secs()))
    };
    timeout(limit, work).await.map_err(late)?
}
