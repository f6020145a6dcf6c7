local story = {
  [22] = { "greeting", "Ada" },
  [27] = { "question", "dragons" },
  [34] = { "dusk" },
  [50] = { "dawn" },
}

return {
  dt = 0.25,
  ticks = 80,
  host = function()
    return { say = function(_, text) print(text) end }
  end,
  update = function(villager, tick)
    if story[tick] then villager:send(story[tick][1], story[tick][2]) end
  end,
}
