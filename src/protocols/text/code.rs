//! The codes of the text protocol.

// From the client.
pub const LOGIN: &str = "LOGIN";
pub const RENAME: &str = "NAMEC";
pub const CHAT_TO_ALL: &str = "CHATA";
pub const CHAT_TO_LOBBY: &str = "CHATL";
pub const WHISPER: &str = "WHISP";
pub const CREATE_LOBBY: &str = "CRTLB";
pub const JOIN_LOBBY: &str = "JOINL";
pub const LEAVE_LOBBY: &str = "LEAVL";
pub const LIST_LOBBIES: &str = "LISTL";
pub const LIST_PLAYERS: &str = "LISTP";
pub const START_GAME: &str = "STGAM";
pub const LIST_GAMES: &str = "LISTG";
pub const VOTE: &str = "CVOTE";
pub const CLIENT_PING: &str = "CPING";
pub const QUIT_REQUEST: &str = "QUITR";

// From both sides.
pub const PING_BACK: &str = "PINGB";

// From the server.
pub const ANNOUNCEMENT: &str = "CONSM";
pub const CHAT_LINE: &str = "CHATM";
pub const YOUR_NAME: &str = "CHNAM";
pub const GHOST_VOTE_REQUEST: &str = "GVOTR";
pub const HUMAN_VOTE_REQUEST: &str = "HVOTR";
pub const SERVER_PING: &str = "SPING";
pub const QUIT_CONFIRMED: &str = "QUITC";

// Extensions, which the original does not know.
pub const TOKEN: &str = "TOKEN";
pub const RESUME: &str = "RSUME";
pub const CHAT_HISTORY: &str = "CHATH";
pub const HIGH_SCORES: &str = "HSCOR";
pub const READY: &str = "READY";
pub const WATCH: &str = "WATCH";
pub const REMOVE_MEMBER: &str = "KICKL";
pub const MAKE_ADMIN: &str = "ADMIN";
pub const RENAME_LOBBY: &str = "NAMEL";
pub const LOCK_LOBBY: &str = "LOCKL";
pub const UNLOCK_LOBBY: &str = "OPENL";
pub const SET_TIMES: &str = "TIMES";
