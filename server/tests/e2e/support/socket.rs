//! A WebSocket client.

use futures_util::{SinkExt, StreamExt};
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::{Error, Message};
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async};

use super::DEADLINE;
use super::http::Client;

#[derive(Debug)]
pub struct Socket(WebSocketStream<MaybeTlsStream<TcpStream>>);

impl Client {
    /// Opens a socket, or gives the status that it was refused with.
    pub async fn socket(&self, path: &str) -> Result<Socket, u16> {
        let mut request =
            format!("{}{path}", self.url.replace("http", "ws")).into_client_request().unwrap();
        request.headers_mut().extend(self.headers.clone());
        match connect_async(request).await {
            Ok((socket, _)) => Ok(Socket(socket)),
            Err(Error::Http(response)) => Err(response.status().as_u16()),
            Err(error) => panic!("{error}"),
        }
    }

    /// Opens a terminal as ttyd's own client does, and waits until tmux has drawn it.
    pub async fn ttyd(&self, terminal: &str, columns: u16, rows: u16) -> Socket {
        let client = self.clone().header("sec-websocket-protocol", "tty");
        let mut socket = client.socket(&format!("/session/{terminal}")).await.unwrap();
        socket.send(format!(r#"{{"AuthToken":"","columns":{columns},"rows":{rows}}}"#)).await;
        socket.output_until("\x1b[").await;
        socket
    }
}

impl Socket {
    pub async fn send(&mut self, message: impl AsRef<[u8]>) {
        self.0.send(Message::binary(message.as_ref().to_vec())).await.unwrap();
    }

    pub async fn next(&mut self) -> Message {
        timeout(DEADLINE, self.0.next()).await.unwrap().unwrap().unwrap()
    }

    /// What the panel sends before it answers a ping, and so before it has seen any later message.
    pub async fn sent_so_far(&mut self) -> Vec<Message> {
        self.0.send(Message::Ping(Default::default())).await.unwrap();
        let mut messages = Vec::new();
        loop {
            match self.next().await {
                Message::Pong(_) => return messages,
                message => messages.push(message),
            }
        }
    }

    /// Reads ttyd's output messages until they have held `wanted`.
    pub async fn output_until(&mut self, wanted: &str) -> String {
        let mut output = Vec::new();
        while !String::from_utf8_lossy(&output).contains(wanted) {
            let next = timeout(DEADLINE, self.0.next()).await.ok().flatten().and_then(Result::ok);
            let next = next.unwrap_or_else(|| {
                panic!("no {wanted:?} in {:?}", String::from_utf8_lossy(&output))
            });
            output.extend(next.into_data().strip_prefix(b"0").unwrap_or_default());
        }
        String::from_utf8_lossy(&output).into_owned()
    }

    /// Runs a line in the shell, and gives what it printed, which must fit on one row.
    pub async fn ask_shell(&mut self, line: &str) -> String {
        let (start, end) =
            (format!("<{}", rand::random::<u32>()), format!("{}>", rand::random::<u32>()));
        // The quotes keep the marks out of the echo of the line itself.
        let split = |mark: &str| format!("{}''{}", &mark[..1], &mark[1..]);
        self.send(format!("0clear; echo '{}'\"$({line})\"'{}'\r", split(&start), split(&end)))
            .await;
        let output = self.output_until(&end).await;
        let before_end = &output[..output.find(&end).unwrap()];
        before_end.rsplit_once(&start).unwrap().1.to_owned()
    }

    /// Reads to the close frame, and gives its code and its reason.
    pub async fn closing(&mut self) -> (u16, String) {
        loop {
            if let Message::Close(Some(frame)) = self.next().await {
                return (frame.code.into(), frame.reason.to_string());
            }
        }
    }
}
