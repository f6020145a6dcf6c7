-- Response curves, for the scores of bt.option. Each is a plain function from a number to 0..1.
---@class bt.curve
local curve = {}

---Goes evenly from 0 at `from` to 1 at `to`, and stays there. It falls if `to` is the lower.
---@param x number
---@param from? number 0 if left out.
---@param to? number 1 if left out.
---@return number
function curve.linear(x, from, to)
  from, to = from or 0, to or 1
  if from == to then return curve.step(x, to) end
  local fraction = (x - from) / (to - from)
  if fraction >= 1 then return 1 end
  if fraction > 0 then return fraction end
  return 0
end

---As `linear`, raised to a power. Above 1 it starts slowly, and below 1 quickly.
---@param x number
---@param from? number
---@param to? number
---@param exponent? number Above 0; 2 if left out.
---@return number
function curve.power(x, from, to, exponent)
  return math.min(1, curve.linear(x, from, to) ^ (exponent or 2))
end

---As `linear`, but it starts and ends gently.
---@param x number
---@param from? number
---@param to? number
---@return number
function curve.smooth(x, from, to)
  local fraction = curve.linear(x, from, to)
  return fraction * fraction * (3 - 2 * fraction)
end

---An S that passes 0.5 at `middle`, and never quite levels off. It falls if `steepness` is negative.
---@param x number
---@param middle? number 0.5 if left out.
---@param steepness? number 10 if left out.
---@return number
function curve.logistic(x, middle, steepness)
  return 1 / (1 + math.exp(((middle or 0.5) - x) * (steepness or 10)))
end

---Is 1 at `middle`, and 0.5 at `width` to either side of it.
---@param x number
---@param middle? number 0.5 if left out.
---@param width? number Above 0; 0.25 if left out.
---@return number
function curve.bell(x, middle, width)
  local widths = (x - (middle or 0.5)) / (width or 0.25)
  return 0.5 ^ (widths * widths)
end

---Is 0 below `edge`, and 1 from there on.
---@param x number
---@param edge? number 0.5 if left out.
---@return number
function curve.step(x, edge)
  if x >= (edge or 0.5) then return 1 end
  return 0
end

return curve
