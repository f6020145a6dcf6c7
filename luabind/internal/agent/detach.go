package agent

// Detach closes the agent without running Lua, and returns what save made of it. If that fails, the
// agent goes on. If a service's Cancel panics, there is both a save and an error.
func (a *Agent) Detach(save func(*Agent) ([]byte, error)) ([]byte, error) {
	if err := a.ready(); err != nil {
		return nil, err
	}
	a.program.mail.seal(a)
	defer a.flags.And(^sealed)
	saved, err := save(a)
	if err == nil && a.Closed() { // by the codec
		err = ErrClosed
	}
	if err != nil {
		return nil, err
	}
	var calls serviceCalls
	a.discard(&calls)
	return saved, calls.make()
}

// discard closes the agent without running Lua.
func (a *Agent) discard(calls *serviceCalls) {
	empty := Restoration{state: a.program.mod.emptyState()}
	empty.rareParts().membership.group = a.Group()
	a.install(&empty, calls)
	_ = a.Close() // nothing runs
}

// seal refuses the agent's mail as if it were closed, so that no other goroutine sends what its save lacks.
func (m *mailroom) seal(a *Agent) {
	m.mu.Lock()
	defer m.mu.Unlock()
	a.flags.Or(sealed)
}
