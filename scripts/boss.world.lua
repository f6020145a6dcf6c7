-- The heroes wound the boss, then slay it.
local hp_at = { [14] = 40, [32] = 0 }

return {
  dt = 0.25,
  ticks = 34,
  host = function()
    return {
      hp = 100,
      say = function(_, text) print(text) end,
      strike = function(_, attack, damage) print(attack .. " hits for " .. damage) end,
    }
  end,
  update = function(boss, tick)
    boss.host.hp = hp_at[tick] or boss.host.hp
  end,
}
