package sim

import "fmt"

// Emigrant is a squad on its way to the next zone: its bodies and its minds. It can be sent with
// encoding/gob.
type Emigrant struct {
	ID     uint32
	Alone  bool
	Bodies []body
	Minds  [][]byte
}

// Emigrants removes the squads whose leader has crossed a border, and returns them.
func (w *World) Emigrants() (westward, eastward []Emigrant, err error) {
	west, east := w.borders()
	for index, s := range w.Squads {
		if len(s.Members) == 0 {
			continue
		}
		var way *[]Emigrant
		switch x := w.Position[s.Members[0].Index].X; {
		case x < west && w.Zone > 0:
			way = &westward
		case x > east && w.Zone < w.Config.Zones-1:
			way = &eastward
		default:
			continue
		}
		e := Emigrant{ID: s.ID, Alone: s.Alone}
		e.Minds, err = w.brains.detach(index)
		if err != nil {
			return nil, nil, fmt.Errorf("squad %d cannot leave zone %d: %w", s.ID, w.Zone, err)
		}
		for _, u := range s.Members {
			e.Bodies = append(e.Bodies, w.body(u.Index))
			w.delete(u)
		}
		w.disband(index)
		*way = append(*way, e)
	}
	return westward, eastward, nil
}

// Admit takes in squads that another zone's Emigrants gave at the same frame. They go on with what
// they were doing. The handles that they hold name units of the old zone, and so are gone.
func (w *World) Admit(arrivals []Emigrant) error {
	for _, e := range arrivals {
		s := squad{ID: e.ID, Alone: e.Alone}
		for _, b := range e.Bodies {
			s.Members = append(s.Members, w.insert(b))
		}
		if err := w.brains.attach(w.enlist(s), e.Minds); err != nil {
			return fmt.Errorf("squad %d cannot enter zone %d: %w", e.ID, w.Zone, err)
		}
	}
	return nil
}
