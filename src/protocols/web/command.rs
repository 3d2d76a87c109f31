//! The values of an envelope's `cmd`.

// From the client.
pub const LOGIN: &str = "login";
pub const RESUME: &str = "resume";
pub const RENAME: &str = "rename";
pub const WHISPER: &str = "whisper";
pub const CREATE_LOBBY: &str = "createLobby";
pub const JOIN_LOBBY: &str = "joinLobby";
pub const LEAVE_LOBBY: &str = "leaveLobby";
pub const LIST_LOBBIES: &str = "listLobbies";
pub const LIST_PLAYERS: &str = "listPlayers";
pub const LIST_GAMES: &str = "listGames";
pub const START_GAME: &str = "startGame";
pub const VOTE: &str = "vote";
pub const PING: &str = "ping";
pub const QUIT: &str = "quit";
pub const READY: &str = "ready";
pub const LIST_MESSAGES: &str = "listMessages";
pub const WATCH_LOBBY: &str = "watchLobby";
pub const FOLLOW_LOBBY: &str = "followLobby";
pub const REMOVE_MEMBER: &str = "removeMember";
pub const MAKE_ADMIN: &str = "makeAdmin";
pub const RENAME_LOBBY: &str = "renameLobby";
pub const LOCK_LOBBY: &str = "lockLobby";
pub const SET_TIMES: &str = "setTimes";
pub const TEACH: &str = "teach";

// From both sides.
pub const CHAT: &str = "chat";
pub const HIGH_SCORES: &str = "highScores";

// From the server.
pub const WELCOME: &str = "welcome";
pub const RENAMED: &str = "renamed";
pub const NOTICE: &str = "notice";
pub const CHATS: &str = "chats";
pub const LOBBY: &str = "lobby";
pub const LOBBIES: &str = "lobbies";
pub const LOBBY_CHANGED: &str = "lobbyChanged";
pub const LOBBY_CLOSED: &str = "lobbyClosed";
pub const GAME: &str = "game";
pub const GAMES: &str = "games";
pub const PONG: &str = "pong";
pub const ERROR: &str = "error";
pub const BYE: &str = "bye";
pub const DONE: &str = "done";
pub const MESSAGES: &str = "messages";
pub const CONNECTIONS: &str = "connections";
