"""Two kinds of web process share one port, so that no researcher's request can hold up a judge.

The judges' workers hold every connection, and look at the start of each request without reading it. If the request is
not a judge's, they pass the connection itself to the researchers' workers, which answer at low priority and pass it
back. So such a request takes none of the judges' threads, however long it waits, uploads, computes or downloads.
"""

import re
import socket
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from selectors import EVENT_READ

from gunicorn import util
from gunicorn.workers.gthread import TConn, ThreadWorker

from workspace.jobs.priority import lower_priority

FOR_JUDGES = re.compile(rb"[A-Z]+ /(s/|static/|healthz)")
MESSAGE_SIZE = 2**18  # bytes; it also limits the queue, to some hundreds of connections
BUSY = "The server is busy. Wait a few seconds, then reload this page."


def channel() -> tuple[socket.socket, socket.socket]:
    """The queue between the two kinds. The server keeps both ends open, so it outlasts any worker."""
    ends = socket.socketpair(type=socket.SOCK_DGRAM)
    for end in ends:
        end.setblocking(False)
        for size in (socket.SO_SNDBUF, socket.SO_RCVBUF):
            end.setsockopt(socket.SOL_SOCKET, size, MESSAGE_SIZE)
    return ends


def read_ahead(conn: TConn) -> bytes:
    """What gunicorn has already read of the connection's next request. Usually that is nothing."""
    return conn.parser.unreader.buf.getvalue() if conn.parser else b""


class WebWorker(ThreadWorker):
    """A connection gets a thread only when its request has begun. Browsers connect ahead of need, and by default
    each of those connections holds a thread for seconds."""

    def enqueue_req(self, conn: TConn) -> None:
        try:
            start = read_ahead(conn) or conn.sock.recv(32, socket.MSG_PEEK | socket.MSG_DONTWAIT)
        except BlockingIOError:
            return self.wait_for_request(conn)
        except OSError:
            start = b""
        return self.route(conn, start) if start else self.drop(conn)

    def wait_for_request(self, conn: TConn) -> None:
        conn.set_timeout()
        self.keepalived_conns.append(conn)
        self.poller.register(conn.sock, EVENT_READ, partial(self.on_client_socket_readable, conn))

    def route(self, conn: TConn, start: bytes) -> None:
        self.answer(conn)

    def answer(self, conn: TConn) -> None:
        conn.data_ready = True
        super().enqueue_req(conn)

    def drop(self, conn: TConn) -> None:
        """Close this process's copy of the connection. One that was passed on stays open."""
        self.nr_conns -= 1
        conn.close()


class PassingWorker(WebWorker):
    channel: socket.socket  # this kind's end; the supervisor sets it
    sockets: list[socket.socket]  # where gunicorn waits for connections

    def pass_on(self, conn: TConn) -> None:
        # A message cannot be empty, so it begins with a byte that means nothing.
        socket.send_fds(self.channel, [b"." + read_ahead(conn)], [conn.sock.fileno()])

    def received(self) -> TConn | None:
        """None if another worker took the connection first, or if the visitor has left."""
        with suppress(OSError):
            message, descriptors, _, _ = socket.recv_fds(self.channel, MESSAGE_SIZE, 1)
            for descriptor in descriptors:
                client = socket.socket(fileno=descriptor)
                conn = TConn(self.cfg, client, client.getpeername(), client.getsockname())
                conn.init()
                conn.parser.unreader.unread(message[1:])
                self.nr_conns += 1
                return conn
        return None


class JudgesWorker(PassingWorker):
    def init_process(self) -> None:
        self.sockets = [*self.sockets, self.channel]
        super().init_process()

    def accept(self, listener: socket.socket) -> None:
        if listener is not self.channel:
            super().accept(listener)
        elif conn := self.received():
            self.enqueue_req(conn)

    def route(self, conn: TConn, start: bytes) -> None:
        if FOR_JUDGES.match(start):
            return self.answer(conn)
        try:
            self.pass_on(conn)
        except OSError:  # the queue is full
            with suppress(OSError):
                util.write_error(conn.sock, 503, "Service Unavailable", BUSY)
        return self.drop(conn)


class ResearchersWorker(PassingWorker):
    """It can answer any request, so a judge's whose first bytes came in pieces is answered here too."""

    def init_process(self) -> None:
        lower_priority()
        self.sockets = [self.channel]
        self.worker_connections = self.cfg.threads  # further requests stay in the queue, for the first free thread
        super().init_process()

    def accept(self, listener: socket.socket) -> None:
        if conn := self.received():
            self.answer(conn)

    def finish_request(self, conn: TConn, fs: Future[object]) -> None:
        """The connection's next request may be a judge's, so it must not wait here."""
        if fs.cancelled() or fs.exception() or not fs.result():
            return super().finish_request(conn, fs)
        with suppress(OSError):
            self.pass_on(conn)
        return self.drop(conn)
