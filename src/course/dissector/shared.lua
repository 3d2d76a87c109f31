-- A Wireshark dissector for Night Train to Budapest, as PROTOCOL.txt describes it:
--
--   nt_text    part 1: lines on TCP
--   nt_rooms   part 3: binary frames on TCP
--   nt_data    section 3.5: the data channel on UDP
--
-- Try it:   wireshark -X lua_script:night_train.lua
-- Keep it:  put it in the folder under Help > About Wireshark > Folders > Personal Lua Plugins.

local TEXT_PORT = 1873
local ROOMS_PORT = TEXT_PORT + 2

---------------------------------------------------------------------------------------------------
-- Shared by all three

-- Makes a protocol. Each entry of `fields` is {ProtoField type, label, more arguments...}.
local function new_protocol(name, title, fields)
    local protocol = Proto(name, title)
    local made = {}
    for key, field in pairs(fields) do
        made[key] = ProtoField[field[1]](name .. "." .. key, field[2], field[3], field[4], field[5])
    end
    local malformed = ProtoExpert.new(name .. ".malformed", "Malformed message",
        expert.group.MALFORMED, expert.severity.WARN)
    protocol.fields = made
    protocol.experts = { malformed }
    return protocol, made, malformed
end

local function is_from_client(pinfo)
    return pinfo.dst_port == pinfo.match_uint
end

-- Adds a message to the packet list. One packet can hold several.
local function add_to_list(pinfo, protocol, summary)
    if pinfo.private.nt_listed then
        pinfo.cols.info:append(", " .. summary)
    else
        pinfo.private.nt_listed = "yes"
        pinfo.cols.protocol:set(protocol.name)
        pinfo.cols.info:set((is_from_client(pinfo) and "client: " or "server: ") .. summary)
    end
end

-- TCP has no message boundaries. `size_of` gives the size of the message that starts its range, or
-- nil if it is not all there yet. Wireshark then calls us again with the next segment added.
local function stream_dissector(size_of, dissect_message)
    return function(tvb, pinfo, tree)
        local offset = 0
        while offset < tvb:len() do
            local size = size_of(tvb(offset), pinfo)
            if not size then
                pinfo.desegment_offset = offset
                pinfo.desegment_len = DESEGMENT_ONE_MORE_SEGMENT
                break
            end
            dissect_message(tvb(offset, size), pinfo, tree)
            offset = offset + size
        end
        return tvb:len()
    end
end

-- A layout lists {field, size in bytes}. An entry may also list the flags inside that field.
local function layout_size(layout)
    local size = 0
    for _, part in ipairs(layout) do
        size = size + part[2]
    end
    return size
end

local function add_layout(tree, range, layout)
    local offset = 0
    for _, part in ipairs(layout) do
        local bytes = range(offset, part[2])
        local item = tree:add_packet_field(part[1], bytes, part.is_text and ENC_UTF_8 or ENC_BIG_ENDIAN)
        for _, flag in ipairs(part.flags or {}) do
            item:add(flag, bytes)
        end
        offset = offset + part[2]
    end
end

-- UTF-8 text, filled up with zeros.
local function chars(field, size)
    return { field, size, is_text = true }
end
