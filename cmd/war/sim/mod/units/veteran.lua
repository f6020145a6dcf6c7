local tactics = require "tactics"

return tactics.soldier("veteran", tactics.charge)
