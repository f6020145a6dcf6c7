-- Makes the random tree of a seed. Its facts a to d read the inputs of the same names, a switch
-- goes by the input job, and options score the inputs p and q. No node changes any of those.
local bt = require "bt"

return function(seed)
  local state, count = seed * 7919 % 2147483647, 0
  local function draw(n)
    state = state * 16807 % 2147483647
    return math.floor(state / 7) % n + 1
  end
  local function pick(list) return list[draw(#list)] end
  local function named(options)
    count = count + 1
    options.name = options.name or "n" .. count
    return options
  end

  local function fact(depth)
    local form = depth > 0 and draw(6) or 0
    if form == 1 then return bt.sequence { fact(depth - 1), fact(depth - 1) } end
    if form == 2 then return bt.selector { fact(depth - 1), fact(depth - 1) } end
    if form == 3 then return bt.invert { fact(depth - 1) } end
    local key = pick { "a", "b", "c", "d" }
    return bt.condition { name = key, function(bb) return bb[key] end }
  end

  local function leaf()
    local form = draw(6)
    if form <= 3 then return bt.wait(named { form * 2 }) end
    return pick { bt.idle, bt.fail, bt.succeed }(named {})
  end

  local node
  local function children(options, depth)
    for _ = 1, 1 + draw(2) do options[#options + 1] = draw(6) == 1 and fact(1) or node(depth) end
    options[#options + 1] = leaf()
    return named(options)
  end
  local function case(name, depth) return bt.sequence { name = name, node(depth) } end

  local forms = {
    function(d) return bt.priority(children({ bt.sequence { fact(1), node(d) } }, d)) end,
    function(d) return bt.priority(named { bt.when(named { fact(2), node(d) }), node(d), leaf() }) end,
    function(d) return bt.selector(children({ reactive = draw(3) == 1 }, d)) end,
    function(d) return bt.sequence(children({ reactive = draw(3) == 1 }, d)) end,
    function(d) return pick { bt.random_selector, bt.parallel }(children({}, d)) end,
    function(d) return bt.when(named { fact(2), node(d), grace = pick { 0, 0, 2 } }) end,
    function(d) return bt.conditional(named { fact(2), node(d) }) end,
    function(d) return bt.on(named { "bell", node(d) }) end,
    function(d) return pick { bt.cooldown, bt.time_limit }(named { node(d), seconds = 3 }) end,
    function(d) return pick { bt.limit, bt.loop, bt.retry }(named { node(d), times = 3 }) end,
    function(d) return pick { bt.invert, bt.force_success, bt.force_failure }(named { node(d) }) end,
    function(d) return bt.switch(named { "job", case("x", d), case(pick { "y", "default" }, d) }) end,
    function(d)
      return bt.utility(named { every = draw(3) == 1 and 3 or nil, inertia = pick { 0, 0.25 },
        bt.option { "p", node(d) }, bt.option { "q", node(d) }, bt.option { 0.4, leaf() } })
    end,
    function(d)
      return bt.states(named { "phase" .. draw(1000000), bt.go { on = "bell", to = "two" },
        bt.state { name = "one", node(d), bt.go { fact(1), to = "two" } }, bt.go { fact(0), to = "one" },
        bt.state { name = "two", node(d), next = "one" } })
    end,
  }
  function node(depth)
    if depth == 0 or draw(8) == 1 then return leaf() end
    return pick(forms)(depth - 1)
  end

  return bt.tree { inputs = { "a", "b", "c", "d", "job", "p", "q" }, forms[draw(2)](3) }
end
