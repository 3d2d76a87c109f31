// The shapes of what the server sends, as PROTOCOL.txt describes them.

export const SEAT_COUNT = 6;
export const MAX_CHAT_CHARACTERS = 1000;

/** @typedef {'human' | 'ghost' | 'originalGhost' | 'kickedOff'} Role */
/** @typedef {'humans' | 'ghosts' | null} Winner */
/** @typedef {{name: string, npc: boolean, role: Role | null}} Passenger */
/** @typedef {{victim: number, heard: number[]}} Night */
/** @typedef {'nobody' | 'human' | 'ghost' | 'originalGhost'} Verdict */
/** @typedef {{accused: number | null, verdict: Verdict}} Day */
/** @typedef {{name: string, games: number, wins: number, originalGhostWins: number}} Score */
/** @typedef {{game: number, lobby: {id: number, name: string}, turn: number}} RunningGame */

/**
 * @typedef {object} Lobby
 * @property {number} id
 * @property {string} name
 * @property {'open' | 'playing'} state
 * @property {string | null} admin null in a room that nobody has joined yet
 * @property {{name: string, connected: boolean}[]} players
 */

/**
 * @typedef {object} Chat
 * @property {string} from
 * @property {string} text
 * @property {'all' | 'lobby' | 'whisper'} scope
 * @property {string} [to] a whisper's recipient
 * @property {number} [number] counts the lines said in one lobby, from 1
 */

/**
 * One seat's view of a game.
 * @typedef {object} Game
 * @property {number} id
 * @property {number} turn 1 is the first night, 2 the first day, and so on
 * @property {'night' | 'day' | 'over'} phase
 * @property {number} seat
 * @property {Role} role
 * @property {boolean} heardNoise
 * @property {number[]} choices the seats that this one may vote for now
 * @property {number | null} vote
 * @property {number} secondsLeft
 * @property {Passenger[]} seats
 * @property {Winner} winner
 * @property {boolean[]} noise whether this seat heard any, for each night that has passed
 * @property {Day[]} days
 * @property {Night[] | null} nights secret until the game is over
 */

/**
 * @typedef {object} FinishedGame
 * @property {number} game
 * @property {string} finishedAt
 * @property {{id: number, name: string}} lobby
 * @property {Passenger[]} passengers with their roles at the end
 * @property {Night[]} nights
 * @property {Day[]} days
 * @property {Winner} winner null if it was abandoned
 * @property {boolean} saved
 */

/**
 * The data of each command that the page listens to.
 * @typedef {object} Messages
 * @property {{name: string, token: string}} welcome
 * @property {{name: string}} renamed
 * @property {{reason: string}} bye
 * @property {{code: string, reason: string, cmd: string | null}} error
 * @property {{text: string, topic: 'server' | 'lobby' | 'game' | 'teacher'}} notice
 * @property {Chat} chat
 * @property {{chats: Chat[]}} chats
 * @property {Lobby | null} lobby
 * @property {{lobbies: Lobby[], outside: string[]}} lobbies
 * @property {Lobby} lobbyChanged
 * @property {{id: number}} lobbyClosed
 * @property {Game} game
 * @property {{running: RunningGame[], finished: FinishedGame[]}} games
 * @property {{scores: Score[]}} highScores
 */
