"""Cameras on the network, served on 127.0.0.1 as a phone's camera app serves them: MJPEG over HTTP, and RTSP."""

import socket
import struct
import threading
import time
from base64 import b64encode
from contextlib import suppress
from itertools import count
from socketserver import StreamRequestHandler, ThreadingTCPServer

import cv2


class _Server(ThreadingTCPServer):
    """Sends each frame that it is shown, and goes on at `rate` frames a second unless that is None.

    Like a real sensor's, its frames differ a little, unless it has been given one JPEG to `send`.
    """

    allow_reuse_address = daemon_threads = True
    scheme = handler = None

    def __init__(self, frame, login=None, rate=50, tls=None):
        super().__init__(("127.0.0.1", 0), self.handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.host = f"127.0.0.1:{self.server_address[1]}"
        self.address = f"{self.scheme}://{f'{login}@' if login else ''}{self.host}/video"
        self.authorization = login and f"Basic {b64encode(login.encode()).decode()}"
        self.rate, self.stalled, self.clients = rate, False, []
        self.changed = threading.Condition()
        self.show(frame)
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.hang_up()
        self.server_close()

    def show(self, frame):
        takes = (cv2.add(frame, (noise,) * 3 + (0,)) for noise in (0, 1, 2))
        self.send(*(cv2.imencode(".jpg", take, [cv2.IMWRITE_JPEG_QUALITY, 90])[1].tobytes() for take in takes))

    def send(self, *takes):
        with self.changed:
            self.takes = takes
            self.changed.notify_all()

    def hang_up(self):
        """As when the app is closed and opened again."""
        for client in self.clients:
            with suppress(OSError):
                client.shutdown(socket.SHUT_RDWR)

    def jpegs(self):
        for number in count():
            takes = self.takes
            if not self.stalled:
                yield takes[number % len(takes)]
            with self.changed:
                self.changed.wait_for(lambda sent=takes: self.takes is not sent, self.rate and 1 / self.rate)


class _Handler(StreamRequestHandler):
    disable_nagle_algorithm = True

    def handle(self):
        self.server.clients.append(self.connection)
        with suppress(OSError):
            while request := self.rfile.readline().decode().split():
                lines = iter(lambda: self.rfile.readline().decode().strip(), "")
                headers = dict(line.split(": ", 1) for line in lines)
                self.path = request[1]
                self.answer(request[0], headers, headers.get("Authorization") == self.server.authorization)

    def write_head(self, *lines):
        self.wfile.write("\r\n".join((*lines, "", "")).encode())


class _Http(_Handler):
    def answer(self, method, headers, allowed):
        if not allowed:
            self.write_head("HTTP/1.0 401 Unauthorized", 'WWW-Authenticate: Basic realm="camera"', "Content-Length: 0")
            return
        if self.path != "/video":
            self.write_head("HTTP/1.0 200 OK", "Content-Type: text/html", "Content-Length: 4")
            self.wfile.write(b"<h1>")
            return
        self.write_head("HTTP/1.0 200 OK", "Content-Type: multipart/x-mixed-replace; boundary=frame")
        for jpeg in self.server.jpegs():
            self.write_head("--frame", "Content-Type: image/jpeg", f"Content-Length: {len(jpeg)}")
            self.wfile.write(jpeg + b"\r\n")


class _Rtsp(_Handler):
    """RTP interleaved in the same connection (RFC 2326), carrying JPEGs (RFC 2435)."""

    DESCRIPTION = "v=0\r\ns=Camera\r\nt=0 0\r\nm=video 0 RTP/AVP 26\r\na=control:video\r\n"
    PIECE_BYTES = 1400

    def answer(self, method, headers, allowed):
        sequence = f"CSeq: {headers['CSeq']}"
        ok = ("RTSP/1.0 200 OK", sequence, "Session: 1")
        if not allowed:
            self.write_head("RTSP/1.0 401 Unauthorized", sequence, 'WWW-Authenticate: Basic realm="camera"')
        elif method == "DESCRIBE":
            self.write_head(*ok, "Content-Type: application/sdp", f"Content-Length: {len(self.DESCRIPTION)}")
            self.wfile.write(self.DESCRIPTION.encode())
        elif method == "SETUP" and "TCP" not in headers["Transport"]:
            self.write_head("RTSP/1.0 461 Unsupported Transport", sequence)
        else:
            self.write_head(*ok, "Transport: RTP/AVP/TCP;unicast;interleaved=0-1")
        if allowed and method == "PLAY":
            self.play()

    def play(self):
        numbers, began = count(), time.monotonic()
        for jpeg in self.server.jpegs():
            ticks, pieces = round(90_000 * (time.monotonic() - began)), self.pieces(jpeg)
            for piece in pieces:
                kind = 26 | (0x80 if piece is pieces[-1] else 0)  # the marker bit ends a frame
                packet = struct.pack("!BBHII", 0x80, kind, next(numbers) % 2**16, ticks, 1) + piece
                self.wfile.write(struct.pack("!cBH", b"$", 0, len(packet)) + packet)

    def pieces(self, jpeg):
        """The JPEG's headers are left out: the receiver makes them again from the size and the quality."""
        height, width = struct.unpack_from("!HH", jpeg, jpeg.index(b"\xff\xc0") + 5)
        scan = jpeg[jpeg.index(b"\xff\xda") + 14 : -2]
        return [
            struct.pack("!I4B", offset, 1, 90, width // 8, height // 8) + scan[offset : offset + self.PIECE_BYTES]
            for offset in range(0, len(scan), self.PIECE_BYTES)
        ]


class MjpegServer(_Server):
    scheme, handler = "http", _Http


class RtspServer(_Server):
    scheme, handler = "rtsp", _Rtsp
