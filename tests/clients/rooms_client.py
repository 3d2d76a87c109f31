"""A student's client of the rooms protocol. Each word in the file `switches` changes one thing in it."""

import os
import pathlib
import random
import select
import socket
import struct
import sys
import time

SWITCHES = pathlib.Path("switches").read_text().split()
random.seed(1)  # A faulty vote must not be right by luck in some runs.


def has(switch):
    return switch in SWITCHES


def text(data, start, size):
    return data[start : None if has("needs-zero") else start + size].split(b"\0")[0].decode()


class Client:
    def __init__(self):
        self.tcp = socket.create_connection((os.environ["HOST"], int(os.environ["PORT"])))
        self.reader = self.tcp.makefile("rb")
        self.udp = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self.server = self.ticket = self.vote = None
        self.sequence = self.turn = 0
        self.next_call = None

    def send(self, kind, payload=b""):
        length = len(payload) + (5 if has("counts-length") else 1)
        self.tcp.sendall(struct.pack("<IB" if has("little-length") else "!IB", length, kind) + payload)

    def read(self, size):
        data = b""
        while len(data) < size:
            piece = self.reader.read(size) if has("select") else self.tcp.recv(size - len(data))
            if not piece and not has("spins"):
                sys.exit("The connection is lost.")
            data += piece
            if has("short-read"):
                break
        return data

    def read_frame(self):
        (length,) = struct.unpack("<I" if has("reads-little") else "!I", self.read(4))
        assert length <= 8192 or not has("small-buffer")
        return self.read(length)

    def request(self, kind, payload=b""):
        self.send(kind, payload)
        while (frame := self.read_frame())[0] >= 0x90 and not has("expects-response"):
            self.on_event(frame)
        assert frame[0] == 0x80
        return frame[1:]

    def on_event(self, frame):
        if frame[0] == 0x92 and not has("no-pong"):
            self.send(0x0A)
        elif frame[0] == 0x90 and not has("silent"):
            print(f"<{text(frame, 1, 32)}> {text(frame, 33, 128)}")
        elif frame[0] == 0x91:
            (port,) = struct.unpack("!H", frame[18:20])
            self.server, self.ticket = (socket.inet_ntoa(frame[2:6]), port), frame[20:]
            if has("ticket-as-text"):
                self.ticket = self.ticket.split(b"\0")[0].ljust(16, b"\0")
            if not has("no-hello"):
                self.call()

    def call(self):
        self.udp.sendto(self.ticket + (self.vote or b"\1") + b"\0" * has("padded"), self.server)
        self.next_call = None if has("one-hello") else time.monotonic() + 1
        if has("one-vote"):
            self.vote = None

    def on_state(self, state):
        (sequence,) = struct.unpack("<I" if has("little-sequence") else "!I", state[:4])
        if has("stops-hello"):
            self.next_call = None
        if has("answers-states"):
            self.call()
        if sequence <= self.sequence and not has("takes-old"):
            return
        self.sequence, turn, choices, your_vote = sequence, state[4], state[9], state[10]
        if turn != self.turn:
            self.turn, self.vote = turn, None
            if not has("silent"):
                print(turn, [text(state, 15 + 33 * seat, 32) for seat in range(6)])
            if choices and has("bot") and not has("never-votes"):
                seats = [seat for seat in range(6) if choices >> seat & 1]
                self.cast(5 if has("ignores-choices") else random.choice(seats))
                if has("same-counter"):
                    self.cast(next(seat for seat in seats if seat != self.vote[-1]))
            elif has("ready"):
                self.send(0x0B)
        elif your_vote != 255:
            self.vote = None

    def cast(self, seat):
        self.vote = struct.pack("!BBHB", 2, 1 if has("wrong-turn") else self.turn, 7, seat)
        self.call()

    def run(self):
        if has("creates") or has("one-byte-id"):
            room = self.request(0x01, struct.pack("32s", b"Mine"))
            room = bytes([0, 0, 0, room[3]]) if has("one-byte-id") else room
        else:
            room = self.request(0x05)[4:8]
        self.request(0x02, struct.pack("32s", b"Student") + (room[::-1] if has("little-id") else room))
        self.request(0x04, room)
        while True:
            sockets = [self.udp] if has("forgets-tcp") and self.server else [self.tcp, self.udp]
            wait = self.next_call and max(0, self.next_call - time.monotonic())
            for ready in select.select(sockets, [], [], wait)[0]:
                if ready is self.tcp:
                    self.on_event(self.read_frame())
                else:
                    self.on_state(self.udp.recv(512))
            if self.next_call and time.monotonic() >= self.next_call:
                self.call()


Client().run()
