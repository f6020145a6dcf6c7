package sim

// Kind is a sort of unit. The mod has a tree of the same name for each.
type Kind uint8

// The kinds. A recruit can be promoted to a veteran.
const (
	Recruit Kind = iota
	Veteran
	Archer
	Medic
	Captain
	Scout
)

type stats struct {
	name   string
	hp     int32
	power  int32   // hit points that one blow takes, or that a medic gives
	reload int32   // frames between two blows
	reach  float64 // in metres
	speed  float64 // in metres a second
	threat float64
}

var kinds = [...]stats{
	Recruit: {"recruit", 100, 9, 40, 1.5, 4, 1},
	Veteran: {"veteran", 140, 14, 35, 1.5, 4, 2},
	Archer:  {"archer", 70, 7, 50, 9, 4, 2.5},
	Medic:   {"medic", 80, 6, 40, 3, 4, 1.5},
	Captain: {"captain", 180, 12, 40, 1.5, 4, 3},
	Scout:   {"scout", 60, 10, 30, 1.5, 7, 0.5},
}

func (k Kind) String() string { return kinds[k].name }

// Activity is what a unit was last ordered to do.
type Activity uint8

// The activities.
const (
	Standing Activity = iota
	Marching
	Fighting
	Healing
	Fleeing
	Resting
)

func (a Activity) String() string {
	return [...]string{"standing", "marching", "fighting", "healing", "fleeing", "resting"}[a]
}
