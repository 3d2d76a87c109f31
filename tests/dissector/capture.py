"""Clients of the real server that write what they send and receive into a capture file.

Sniffing would need root, and would not let us choose where TCP cuts the stream.
"""

import itertools
import socket
import struct

CLIENT_IP, SERVER_IP = bytes([10, 0, 0, 2]), bytes([10, 0, 0, 1])
TEXT_PORT, ROOMS_PORT = 1873, 1875


def ip_packet(from_client, protocol, payload):
    addresses = CLIENT_IP + SERVER_IP if from_client else SERVER_IP + CLIENT_IP
    return struct.pack("!BBHIBBH", 0x45, 0, 20 + len(payload), 0, 64, protocol, 0) + addresses + payload


def write_pcap(path, messages, segment_sizes):
    """Each message is (transport, server's port, from_client, bytes).

    What one side sends in a row on TCP is joined, and then cut into segments of the given sizes.
    """
    sizes = itertools.cycle(segment_sizes)
    sent = {}
    packets = []
    for (transport, port, from_client), group in itertools.groupby(messages, lambda m: m[:3]):
        ports = struct.pack("!HH", *((50000, port) if from_client else (port, 50000)))
        payloads = [message[3] for message in group]
        if transport == "udp":
            for data in payloads:
                packets.append(ip_packet(from_client, 17, ports + struct.pack("!HH", 8 + len(data), 0) + data))
            continue
        stream = b"".join(payloads)
        while stream:
            size = next(sizes)
            segment, stream = stream[:size], stream[size:]
            sequence, acknowledged = sent.get((port, from_client), 1), sent.get((port, not from_client), 1)
            header = ports + struct.pack("!IIBBHI", sequence, acknowledged, 5 << 4, 0x18, 65535, 0)
            packets.append(ip_packet(from_client, 6, header + segment))
            sent[port, from_client] = sequence + len(segment)

    raw_ip = 101
    with open(path, "wb") as file:
        file.write(struct.pack("!IHHIIII", 0xA1B2C3D4, 2, 4, 0, 0, 65535, raw_ip))
        for number, packet in enumerate(packets):
            file.write(struct.pack("!IIII", *divmod(number * 1000, 10**6), len(packet), len(packet)) + packet)


def frame(frame_type, payload=b""):
    return struct.pack("!IB", 1 + len(payload), frame_type) + payload


def chars(text, size):
    return text.encode().ljust(size, b"\0")


def play_text(port):
    """Plays one game, and returns its messages."""
    messages = []
    with socket.create_connection(("127.0.0.1", port), timeout=20) as server:

        def send(*lines):
            for line in lines:
                messages.append(("tcp", TEXT_PORT, True, line.encode() + b"\n"))
                server.sendall(messages[-1][3])

        send("LOGIN$Győző\r", "WHISP$Győző$Tea is 2$ a cup", "CRTLB", "STGAM")
        for line in server.makefile("rb"):
            messages.append(("tcp", TEXT_PORT, False, line))
            if line[1:5] == b"VOTR":
                send(*(f"CVOTE${chr(line[6])}${seat}" for seat in range(6)))
            elif line.startswith(b"CONSM$Game over:"):
                send("QUITR")
    return messages


def play_rooms(port):
    """Plays one game, and returns its frames and datagrams."""
    messages = []
    with (
        socket.create_connection(("127.0.0.1", port), timeout=20) as server,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
    ):
        incoming = server.makefile("rb")

        def send(*frames):
            messages.extend(("tcp", ROOMS_PORT, True, data) for data in frames)
            server.sendall(b"".join(frames))

        def receive(frame_type):
            while True:
                length = incoming.read(4)
                data = length + incoming.read(int.from_bytes(length, "big"))
                messages.append(("tcp", ROOMS_PORT, False, data))
                if data[4] == frame_type:
                    return data[5:]

        def send_datagram(data):
            messages.append(("udp", ROOMS_PORT, True, data))
            udp.send(data)

        send(frame(1, chars("Sleeper", 32)))
        room = receive(0x80)
        send(frame(2, chars("Anna", 32) + room), frame(8, chars("Jó estét", 128)), frame(10))
        send(frame(5), frame(6, struct.pack("!I", 99)), frame(6, room), frame(7, room), frame(4, room))
        channel = receive(0x91)
        ticket = channel[19:]
        udp.settimeout(20)
        udp.connect(("127.0.0.1", int.from_bytes(channel[17:19], "big")))
        send_datagram(ticket + b"\x01")
        while True:
            state = udp.recv(1000)
            messages.append(("udp", ROOMS_PORT, False, state))
            turn, phase, choices, vote = state[4], state[5], state[9], state[10]
            if phase == 2:
                return messages
            if choices and vote == 255:
                send_datagram(ticket + struct.pack("!BBHB", 2, turn, 258, choices.bit_length() - 1))
