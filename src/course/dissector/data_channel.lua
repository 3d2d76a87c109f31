---------------------------------------------------------------------------------------------------
-- The data channel

local KIND_NAMES = { "hello", "vote" }
local PHASE_NAMES = { [0] = "night", "day", "over" }
local ROLE_NAMES = { [0] = "unknown", "human", "ghost", "original ghost", "kicked off" }

local data_fields = {
    ticket = { "bytes", "Ticket" },
    kind = { "uint8", "Kind", base.DEC, KIND_NAMES },
    turn = { "uint8", "Turn" },
    counter = { "uint16", "Counter" },
    vote = { "uint8", "Vote" },
    sequence = { "uint32", "Sequence" },
    phase = { "uint8", "Phase", base.DEC, PHASE_NAMES },
    winner = { "uint8", "Winner", base.DEC, { [0] = "none yet", "humans", "ghosts" } },
    your_seat = { "uint8", "Your seat" },
    flags = { "uint8", "Flags", base.HEX },
    noise = { "bool", "Heard noise", 8, nil, 1 },
    choices = { "uint8", "Choices", base.HEX },
    your_vote = { "uint8", "Your vote (255 is none)" },
    millis_left = { "uint32", "Milliseconds left" },
    name = { "string", "Name" },
    role = { "uint8", "Role", base.DEC, ROLE_NAMES },
}
for seat, bit in pairs({ [0] = 1, 2, 4, 8, 16, 32 }) do
    data_fields["choice" .. seat] = { "bool", "Seat " .. seat, 8, nil, bit }
end
local data, d, data_malformed = new_protocol("nt_data", "Night Train data channel", data_fields)

local CLIENT_DATAGRAMS = {
    hello = { { d.ticket, 16 }, { d.kind, 1 } },
    vote = { { d.ticket, 16 }, { d.kind, 1 }, { d.turn, 1 }, { d.counter, 2 }, { d.vote, 1 } },
}
local STATE = {
    { d.sequence, 4 }, { d.turn, 1 }, { d.phase, 1 }, { d.winner, 1 }, { d.your_seat, 1 },
    { d.flags, 1, flags = { d.noise } },
    { d.choices, 1, flags = { d.choice0, d.choice1, d.choice2, d.choice3, d.choice4, d.choice5 } },
    { d.your_vote, 1 }, { d.millis_left, 4 },
}
local SEAT = { chars(d.name, 32), { d.role, 1 } }

function data.dissector(tvb, pinfo, root)
    local tree = root:add(data, tvb())
    local kind = is_from_client(pinfo) and tvb:len() > 16 and KIND_NAMES[tvb(16, 1):uint()]
    local seats_start, seat_size = layout_size(STATE), layout_size(SEAT)
    if kind and tvb:len() == layout_size(CLIENT_DATAGRAMS[kind]) then
        add_layout(tree, tvb(), CLIENT_DATAGRAMS[kind])
        add_to_list(pinfo, data, kind)
    elseif not is_from_client(pinfo) and tvb:len() == seats_start + 6 * seat_size then
        add_layout(tree, tvb(), STATE)
        for seat = 0, 5 do
            local range = tvb(seats_start + seat * seat_size, seat_size)
            add_layout(tree:add(range, "Seat " .. seat), range, SEAT)
        end
        add_to_list(pinfo, data, "state " .. tvb(0, 4):uint() .. ", " .. (PHASE_NAMES[tvb(5, 1):uint()] or "?"))
    else
        tree:add_proto_expert_info(data_malformed, "Not a hello, a vote or a state")
        add_to_list(pinfo, data, "unknown")
    end
    return tvb:len()
end

DissectorTable.get("udp.port"):add(ROOMS_PORT, data)
