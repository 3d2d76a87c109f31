//! The usual mistakes behind the failures of a rooms client.

pub const SAYS_NOTHING: &str = "The client sends no request. Perhaps it does not flush, or waits for \
    a greeting, which never comes. If it waits for its user, say what to type with --type.";
pub const LITTLE_ENDIAN: &str = "The client sends a number with its low byte first. Send the high \
    byte first: htonl and htons in C, \"!\" in Python's struct.";
pub const NOT_A_FRAME: &str = "The client's bytes do not start with a length. Does it speak the text \
    protocol? Then leave out --rooms.";
pub const WRONG_LENGTH: &str = "A frame's length or size is wrong. The length counts the type byte \
    and the payload, but not itself. Fill text fields with zeros, and pack a C struct.";
pub const INVALID_FRAME: &str = "The client sends a frame that a server must refuse. Compare it with \
    section 3.2 of PROTOCOL.txt.";
pub const WRONG_ID: &str = "The client misreads the id of its new room. It has four bytes, with the \
    high byte first.";
pub const NO_PONG: &str = "The client does not answer ping with pong. Perhaps it reads the length \
    with the low byte first, or waits for the keyboard and does not read the socket meanwhile.";
pub const SHORT_READ: &str = "The client expects a read to bring all that it asked for. Read in a \
    loop until you have the 4 bytes of the length, and again until you have that many more.";
pub const LOSES_FRAMES: &str = "The client handles only one frame of each read. Take as many bytes \
    as the length says, and keep the rest. Note that select cannot see what a reader has buffered.";
pub const LONG_RESPONSE: &str = "The client cannot read a long response in pieces. A frame can have \
    more than 8,192 bytes: use all four bytes of the length, and read until you have them all.";
pub const EXPECTS_RESPONSE: &str = "The client takes the next frame for the response to its request. \
    Only ok and ko are responses. Handle any other frame as an event, and read on.";
pub const FULL_FIELD: &str = "The client expects a zero at the end of a text field. Text that fills \
    its field has none: stop at the field's size.";
pub const NOT_IN_A_ROOM: &str = "The client has joined no room, so it may not expect this. If its \
    user must type a command to join room 1, give it with --type.";
pub const NO_HELLO: &str = "No hello came to the address in data_channel. Its port has the high \
    byte first, and an IPv4 address is only the first four of the 16 bytes.";
pub const WRONG_TICKET: &str = "The datagram does not start with the ticket. Copy all 16 bytes from \
    offset 24 of data_channel: a ticket is not text, and can hold zeros.";
pub const INVALID_DATAGRAM: &str = "A hello has 17 bytes and kind 1, and a vote has 21 and kind 2. \
    A datagram has no length field, and a C struct must be packed.";
pub const ONE_HELLO: &str = "The client says hello once, but UDP can lose it. Wait for a state with \
    a timeout, and send hello every second.";
pub const STOPS_HELLO: &str = "The client stops its hellos at the first state. A later state can be \
    lost too, and only a hello fetches it again. Go on until the game is over.";
pub const ANSWERS_STATES: &str = "The client answers each state, and the server answers each \
    datagram, so they never rest. Send on a timer instead.";
pub const FORGETS_TCP: &str = "The client reads only UDP during a game. Wait for both sockets, with \
    poll or with a thread for each.";
pub const TAKES_OLD_STATE: &str = "The client uses a state that came late. Drop each whose sequence \
    is not higher than the highest so far, and read that number with the high byte first.";
pub const NO_VOTE: &str = "The client does not vote when choices is not 0. If its user votes, say \
    how with --type-vote.";
pub const WRONG_TURN: &str = "A vote must carry the turn of the newest state, at offset 17.";
pub const WRONG_SEAT: &str = "The client votes for a seat that is not in choices. Seat n can be \
    chosen if choices & (1 << n) is not 0.";
pub const SAME_COUNTER: &str = "The client changes its vote and does not raise its counter, so a \
    server cannot tell which is newer. Choose once in a turn: a state can come twice.";
pub const ONE_VOTE: &str = "The client sends its vote once, but UDP can lose it. Repeat it every \
    second until your_vote shows the seat.";
