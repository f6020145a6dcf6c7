package view

import (
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

var (
	errToken  = errors.New("this address has no valid token; open the one that the game gave, which ends in /TOKEN/")
	errHost   = errors.New("this host name is not allowed; use localhost, or add the name to live.Options.Hosts")
	errOrigin = errors.New("requests from other pages are not allowed")
)

// access decides whose requests are served, and whether they may change an agent.
type access struct {
	token    string
	hosts    []string
	readOnly bool
}

func randomToken() string {
	var secret [16]byte
	if _, err := rand.Read(secret[:]); err != nil {
		panic("live: the system has no random numbers for a token: " + err.Error())
	}
	return hex.EncodeToString(secret[:])
}

// isToken takes the same time for every wrong token, as far as the right one is concerned.
func (a access) isToken(segment string) bool {
	token, _ := url.PathUnescape(segment)
	got, want := sha256.Sum256([]byte(token)), sha256.Sum256([]byte(a.token))
	return subtle.ConstantTimeCompare(got[:], want[:]) == 1
}

// checkSender refuses a request that a foreign page made, or that came under a name which a foreign page
// may have pointed at this machine.
func (a access) checkSender(r *http.Request) error {
	if name := (&url.URL{Host: r.Host}).Hostname(); !a.lists(name) && !isOwn(name, r) {
		return errHost
	}
	for _, origin := range r.Header.Values("Origin") {
		page, err := url.Parse(origin)
		if err != nil || page.Scheme != "http" && page.Scheme != "https" {
			return errOrigin
		}
		if !strings.EqualFold(page.Host, r.Host) && !a.lists(page.Hostname()) {
			return errOrigin
		}
	}
	return nil
}

func (a access) lists(name string) bool {
	return name != "" && slices.ContainsFunc(a.hosts, func(host string) bool { return strings.EqualFold(host, name) })
}

// isOwn reports whether name is loopback, or the address that r arrived at.
func isOwn(name string, r *http.Request) bool {
	ip, err := netip.ParseAddr(name)
	if err != nil {
		return strings.EqualFold(name, "localhost")
	}
	local, ok := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	return ip.IsLoopback() || ok && local.IP.Equal(ip.AsSlice())
}
