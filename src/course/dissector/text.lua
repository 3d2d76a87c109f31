---------------------------------------------------------------------------------------------------
-- The text protocol

local text, t, text_malformed = new_protocol("nt_text", "Night Train text", {
    code = { "string", "Code" },
    name = { "string", "Name" },
    text = { "string", "Text" },
    lobby = { "uint32", "Lobby" },
    position = { "uint32", "Own seat" },
    vote = { "uint32", "Vote" },
    train = { "string", "Train" },
    token = { "string", "Token" },
    night_seconds = { "uint32", "Seconds in a night" },
    day_seconds = { "uint32", "Seconds in a day" },
})
local IS_NUMBER = { lobby = true, position = true, vote = true, night_seconds = true, day_seconds = true }

-- For each code: its meaning, and then its fields.
local CODES = {
    LOGIN = { "log in", "name" },
    NAMEC = { "change name", "name" },
    CHATA = { "chat to all", "text" },
    CHATL = { "chat in lobby", "text" },
    WHISP = { "whisper", "name", "text" },
    CRTLB = { "create lobby", "name" },
    JOINL = { "join lobby", "lobby" },
    LEAVL = { "leave lobby" },
    LISTL = { "list lobbies" },
    LISTP = { "list members" },
    STGAM = { "start game" },
    CVOTE = { "vote", "position", "vote" },
    LISTG = { "list games" },
    CPING = { "client's ping" },
    PINGB = { "answer to a ping" },
    QUITR = { "quit" },
    CONSM = { "announcement", "text" },
    CHATM = { "chat line", "text" },
    CHNAM = { "your name", "name" },
    GVOTR = { "ghost, vote!", "position", "train" },
    HVOTR = { "human, vote!", "position", "train" },
    SPING = { "server's ping" },
    QUITC = { "goodbye" },
    TOKEN = { "token", "token" },
    RSUME = { "resume", "token" },
    CHATH = { "chat history" },
    HSCOR = { "high scores" },
    READY = { "ready for the next phase" },
    KICKL = { "remove a member", "name" },
    ADMIN = { "hand the lobby over", "name" },
    NAMEL = { "rename lobby", "name" },
    LOCKL = { "lock lobby" },
    OPENL = { "unlock lobby" },
    TIMES = { "set the lobby's times", "night_seconds", "day_seconds" },
    WATCH = { "watch lobby", "lobby" },
}

local function line_size(range)
    return (range:raw():find("\n", 1, true))
end

local function add_text_field(tree, name, range)
    local digits = range:raw():match("^%s*(%d+)%s*$")
    if not IS_NUMBER[name] then
        tree:add_packet_field(t[name], range, ENC_UTF_8)
    elseif digits and tonumber(digits) < 2 ^ 32 then
        tree:add(t[name], range, tonumber(digits))
    else
        tree:add_proto_expert_info(text_malformed, "The field " .. name .. " is not a number")
    end
end

local function dissect_line(range, pinfo, root)
    local line = range:raw():gsub("\r?\n$", "")
    local code = line:sub(1, 5)
    local entry = CODES[code]
    local tree = root:add(text, range)
    tree:add_packet_field(t.code, range(0, #code), ENC_UTF_8):append_text(entry and " (" .. entry[1] .. ")" or "")
    add_to_list(pinfo, text, entry and code or "unknown code")
    if not entry then
        tree:add_proto_expert_info(text_malformed, "Unknown code")
        return
    end
    tree:append_text(", " .. code)
    -- The sixth character is skipped. In UTF-8 it can take several bytes.
    local first = line:match("^......[\128-\191]*()")
    for index = 2, #entry do
        if not first then
            break
        end
        -- The last field runs to the end of the line, so it can hold a $.
        local separator = index < #entry and line:find("$", first, true)
        add_text_field(tree, entry[index], range(first - 1, (separator or #line + 1) - first))
        first = separator and separator + 1
    end
end

text.dissector = stream_dissector(line_size, dissect_line)
DissectorTable.get("tcp.port"):add(TEXT_PORT, text)
