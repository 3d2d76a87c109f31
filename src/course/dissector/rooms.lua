---------------------------------------------------------------------------------------------------
-- The rooms protocol

local TYPE_NAMES = {
    "create_room", "join_room", "leave_room", "start_room", "get_rooms", "get_room", "get_chats",
    "post_message", "ping", "pong", "ready",
    [0x80] = "ok", [0x81] = "ko", [0x90] = "new_message", [0x91] = "data_channel", [0x92] = "server_ping",
}
local ERROR_NAMES = {
    "malformed", "unknown_command", "not_logged_in", "no_such_lobby", "lobby_full", "already_in_lobby",
    "not_in_lobby", "not_admin", "game_running", "no_such_player", "bad_vote", "too_long", "too_fast",
    "server_full", "bad_token", "unsupported", "lobby_locked", "watching", "muted", "server_locked", "not_teacher",
}

local rooms, r, rooms_malformed = new_protocol("nt_rooms", "Night Train rooms", {
    length = { "uint32", "Length" },
    type = { "uint8", "Type", base.HEX, TYPE_NAMES },
    answers = { "uint8", "Answers a request of type", base.HEX, TYPE_NAMES },
    request_in = { "framenum", "The request is in packet" },
    payload = { "bytes", "Payload" },
    id = { "uint32", "Room" },
    name = { "string", "Name" },
    sender = { "string", "Sender" },
    content = { "string", "Content" },
    count = { "uint32", "Items in the list" },
    players = { "uint8", "Players" },
    capacity = { "uint8", "Capacity" },
    state = { "uint8", "State", base.DEC, { [0] = "open", "playing" } },
    flags = { "uint8", "Flags", base.HEX },
    admin = { "bool", "Admin", 8, nil, 1 },
    you = { "bool", "You", 8, nil, 2 },
    lost = { "bool", "Connection lost", 8, nil, 4 },
    error = { "uint16", "Error", base.DEC, ERROR_NAMES },
    reason = { "string", "Reason" },
    family = { "uint8", "IP version" },
    ipv4 = { "ipv4", "Address" },
    ipv6 = { "ipv6", "Address" },
    padding = { "bytes", "Padding" },
    port = { "uint16", "UDP port" },
    ticket = { "bytes", "Ticket" },
})

local ID, NAME = { r.id, 4 }, chars(r.name, 32)
local CHAT = { chars(r.sender, 32), chars(r.content, 128) }
local PAYLOADS = {
    create_room = { NAME },
    join_room = { NAME, ID },
    leave_room = { ID },
    start_room = { ID },
    get_room = { ID },
    get_chats = { ID },
    post_message = { chars(r.content, 128) },
    ko = { { r.error, 2 }, chars(r.reason, 128) },
    new_message = CHAT,
    data_channel = { { r.family, 1 }, { r.ipv4, 4 }, { r.padding, 12 }, { r.port, 2 }, { r.ticket, 16 } },
}
local DATA_CHANNEL_IPV6 = { { r.family, 1 }, { r.ipv6, 16 }, { r.port, 2 }, { r.ticket, 16 } }
-- The items in the ok to each request for a list.
local LIST_ITEMS = {
    get_rooms = { ID, NAME, { r.players, 1 }, { r.capacity, 1 }, { r.state, 1 } },
    get_room = { NAME, { r.flags, 1, flags = { r.admin, r.you, r.lost } } },
    get_chats = CHAT,
}

-- An ok does not say what it answers, so we keep each connection's unanswered requests. Wireshark
-- reads the packets in order only once, so we also remember what each response was matched with.
local unanswered, matched
function rooms.init()
    unanswered, matched = {}, {}
end

local function queue_of(pinfo)
    local is_request = is_from_client(pinfo)
    local client = tostring(is_request and pinfo.src or pinfo.dst)
        .. " " .. (is_request and pinfo.src_port or pinfo.dst_port)
    unanswered[client] = unanswered[client] or {}
    return unanswered[client]
end

local function request_answered(pinfo)
    pinfo.private.nt_responses = (pinfo.private.nt_responses or "") .. "+"
    local key = pinfo.number .. pinfo.private.nt_responses
    if not pinfo.visited then
        matched[key] = table.remove(queue_of(pinfo), 1)
    end
    return matched[key]
end

-- Returns whether the payload has the right size.
local function add_payload(tree, frame, layout)
    local fits = frame:len() == 5 + layout_size(layout)
    if fits and #layout > 0 then
        add_layout(tree, frame(5), layout)
    end
    return fits
end

local function add_ok_payload(tree, frame, request)
    local item = LIST_ITEMS[request]
    if not item then
        return add_payload(tree, frame, request == "create_room" and { ID } or {})
    end
    local size = layout_size(item)
    if frame:len() < 9 or frame:len() ~= 9 + frame(5, 4):uint() * size then
        return false
    end
    tree:add(r.count, frame(5, 4))
    for index = 1, frame(5, 4):uint() do
        local range = frame(9 + (index - 1) * size, size)
        add_layout(tree:add(range, "Item " .. index), range, item)
    end
    return true
end

local function frame_size(range, pinfo)
    if range:len() < 4 then
        return nil
    end
    local length = range(0, 4):uint()
    -- Such a length is a mistake, and waiting for that many bytes would hide it.
    if length > (is_from_client(pinfo) and 8192 or 2 ^ 20) then
        return range:len()
    end
    return range:len() >= 4 + length and 4 + length or nil
end

local function dissect_frame(frame, pinfo, root)
    local tree = root:add(rooms, frame)
    tree:add(r.length, frame(0, 4))
    local has_type = frame:len() > 4 and frame:len() == 4 + frame(0, 4):uint()
    local frame_type = has_type and frame(4, 1):uint() or 0
    local name = TYPE_NAMES[frame_type] or "unknown"
    if is_from_client(pinfo) and name ~= "pong" and not pinfo.visited then
        table.insert(queue_of(pinfo), { type = frame_type, packet = pinfo.number })
    end
    add_to_list(pinfo, rooms, name)
    if not has_type then
        tree:add_proto_expert_info(rooms_malformed, "Impossible length. Is it big-endian?")
        return
    end
    tree:append_text(", " .. name):add(r.type, frame(4, 1))

    local request = (name == "ok" or name == "ko") and request_answered(pinfo)
    if request then
        tree:add(r.answers, request.type):set_generated()
        tree:add(r.request_in, request.packet):set_generated()
    end
    local is_understood
    if name == "ok" then
        is_understood = request and add_ok_payload(tree, frame, TYPE_NAMES[request.type])
    elseif name == "data_channel" and frame:len() > 5 and frame(5, 1):uint() == 6 then
        is_understood = add_payload(tree, frame, DATA_CHANNEL_IPV6)
    else
        is_understood = name ~= "unknown" and add_payload(tree, frame, PAYLOADS[name] or {})
    end
    if not is_understood and frame:len() > 5 then
        tree:add(r.payload, frame(5))
    end
    -- An ok whose request came before the capture began is not at fault.
    if not is_understood and (name ~= "ok" or request) then
        tree:add_proto_expert_info(rooms_malformed, "Unknown type, or a payload of the wrong size")
    end
end

rooms.dissector = stream_dissector(frame_size, dissect_frame)
DissectorTable.get("tcp.port"):add(ROOMS_PORT, rooms)
