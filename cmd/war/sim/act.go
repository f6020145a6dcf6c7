package sim

const (
	fleeingSpeed = 1.25 // times a unit's usual speed
	restFrames   = 5    // for each hit point
)

// obey carries out a unit's order for one frame. One that is killed meanwhile still has its turn.
func (w *World) obey(i uint32) {
	v, o := &w.Vitals[i], &w.Order[i]
	if v.Promoted {
		w.Kind[i], v.Promoted = Veteran, false
	}
	s := &kinds[w.Kind[i]]
	step := s.speed * Step.Seconds()
	switch o.Activity {
	case Marching:
		w.Position[i] = w.Position[i].toward(o.Place, step)
	case Fleeing:
		w.Position[i] = w.Position[i].toward(o.Place, step*fleeingSpeed)
	case Resting:
		if w.Frame%restFrames == 0 && v.HP > 0 {
			v.HP = min(v.HP+1, s.hp)
		}
	case Fighting, Healing:
		switch {
		case !w.alive(o.Target):
			*o = order{}
		case !w.Position[i].within(s.reach, w.Position[o.Target.Index]):
			w.Position[i] = w.Position[i].toward(w.Position[o.Target.Index], step)
		case int32(w.Frame) >= v.ReadyAt:
			v.ReadyAt = int32(w.Frame) + s.reload
			w.strike(i, o)
		}
	}
}

func (w *World) strike(i uint32, o *order) {
	power, target := kinds[w.Kind[i]].power, &w.Vitals[o.Target.Index]
	if o.Activity == Fighting {
		target.HP -= power
		w.Vitals[i].Blows++
	} else if w.Kind[i] == Medic && target.HP > 0 {
		target.HP = min(target.HP+power, kinds[w.Kind[o.Target.Index]].hp)
	}
}
