//! On loopback: a server that only answers a login, and a proxy that cuts a commit.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::thread;

use url::Url;

fn listen() -> (TcpListener, u16) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    (listener, port)
}

pub fn closed_port() -> u16 {
    listen().1
}

fn utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

fn sized(size: usize, content: &[u8]) -> Vec<u8> {
    [&u16::try_from(size).unwrap().to_le_bytes(), content].concat()
}

fn token(kind: u8, content: &[u8]) -> Vec<u8> {
    [vec![kind], sized(content.len(), content)].concat()
}

fn read_packet(socket: &mut TcpStream) -> Option<Vec<u8>> {
    let mut packet = vec![0; 8];
    socket.read_exact(&mut packet).ok()?;
    packet.resize(usize::from(u16::from_be_bytes([packet[2], packet[3]])), 0);
    socket.read_exact(&mut packet[8..]).ok()?;
    Some(packet)
}

pub fn error(number: u32, message: &str) -> Vec<u8> {
    let (state_and_severity, no_place) = ([1, 16], [0; 6]);
    token(
        0xAA,
        &[&number.to_le_bytes()[..], &state_and_severity, &sized(message.len(), &utf16(message)), &no_place].concat(),
    )
}

pub fn redirect(host: &str, port: u16) -> Vec<u8> {
    let route = [&[0][..], &port.to_le_bytes(), &sized(host.len(), &utf16(host))].concat();
    token(0xE3, &[&[20][..], &sized(route.len(), &route), &[0, 0]].concat())
}

/// The port of a server without encryption, which answers one login with this token.
pub fn answering(token: Vec<u8>) -> u16 {
    let (listener, port) = listen();
    let no_encryption = vec![0, 0, 11, 0, 6, 1, 0, 17, 0, 1, 0xFF, 16, 0, 0, 0, 0, 0, 2];
    let done = [&[0xFD][..], &[0; 12]].concat();
    thread::spawn(move || {
        let (mut socket, _) = listener.accept().unwrap();
        for answer in [no_encryption, [token, done].concat()] {
            let Some(_) = read_packet(&mut socket) else { return };
            let length = u16::try_from(answer.len() + 8).unwrap().to_be_bytes();
            socket.write_all(&[&[4, 1, length[0], length[1], 0, 0, 1, 0], answer.as_slice()].concat()).unwrap();
        }
    });
    port
}

/// The URL of a proxy that hangs up on the client at its COMMIT, which may still reach the server.
pub fn cutting_the_commit(server: &Url, reaches_the_server: bool) -> Url {
    let (listener, port) = listen();
    let address = (server.host_str().unwrap().to_owned(), server.port().unwrap_or(1433));
    thread::spawn(move || {
        let (mut client, mut server) = (listener.accept().unwrap().0, TcpStream::connect(address).unwrap());
        let (mut answers, mut back) = (server.try_clone().unwrap(), client.try_clone().unwrap());
        let answering = thread::spawn(move || std::io::copy(&mut answers, &mut back));
        let commit = utf16("COMMIT TRANSACTION");
        while let Some(packet) = read_packet(&mut client) {
            if packet.ends_with(&commit) {
                client.shutdown(Shutdown::Both).unwrap();
                if reaches_the_server {
                    server.write_all(&packet).unwrap();
                    let _ = answering.join();
                }
                break;
            }
            server.write_all(&packet).unwrap();
        }
        let _ = server.shutdown(Shutdown::Both);
    });
    let mut url = server.clone();
    url.set_host(Some("127.0.0.1")).unwrap();
    url.set_port(Some(port)).unwrap();
    url.set_query(Some("encrypt=false"));
    url
}
