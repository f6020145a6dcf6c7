-- The heroes take 10 points off the boss every second.
return {
  dt = 0.25,
  ticks = 44,
  host = function()
    return {
      hp = 100,
      say = function(_, text) print(text) end,
      strike = function(_, attack, damage) print(attack .. " hits for " .. damage) end,
    }
  end,
  update = function(boss, tick)
    if tick % 4 == 0 then boss.host.hp = boss.host.hp - 10 end
  end,
}
