package view

import (
	"embed"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"path"
	"strings"
	"time"
)

//go:embed assets
var assets embed.FS

const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"

// Path returns the token and a slash.
func (v *Viewer) Path() string { return url.PathEscape(v.access.token) + "/" }

// Serve listens on addr in the background, until Close, and returns the page's address.
func (v *Viewer) Serve(addr string) (url string, err error) {
	if v.feed.isClosed() {
		return "", errClosed
	}
	if strings.Trim(addr, "0123456789") == "" {
		addr = ":" + addr
	}
	if strings.HasPrefix(addr, ":") {
		addr = "127.0.0.1" + addr
	}
	listener, err := net.Listen("tcp", addr)
	if err != nil {
		return "", fmt.Errorf("the live view needs a free address such as 127.0.0.1:8080: %w", err)
	}
	server := &http.Server{Handler: v, ReadTimeout: 30 * time.Second, MaxHeaderBytes: 64 << 10}
	v.servers = append(v.servers, server)
	go func() { _ = server.Serve(listener) }() // it ends with Close
	at := *listener.Addr().(*net.TCPAddr)
	if at.IP.IsUnspecified() {
		at.IP = net.IPv4(127, 0, 0, 1)
	}
	return "http://" + at.String() + "/" + v.Path(), nil
}

// ServeHTTP serves the page at Path below any prefix.
func (v *Viewer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	h := w.Header()
	h.Set("Content-Security-Policy", contentPolicy)
	h.Set("Cross-Origin-Resource-Policy", "same-origin")
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("Referrer-Policy", "same-origin")
	h.Set("Cache-Control", "no-store")
	folder, route := path.Split(r.URL.EscapedPath())
	switch err := v.access.checkSender(r); {
	case err != nil:
		http.Error(w, err.Error(), http.StatusForbidden)
	case v.access.isToken(path.Base(folder)):
		v.route(w, r, route)
	case v.access.isToken(route):
		h.Set("Location", "./"+v.Path()) // http.Redirect would lose a stripped prefix
		w.WriteHeader(http.StatusTemporaryRedirect)
	default:
		http.Error(w, errToken.Error(), http.StatusForbidden)
	}
}

func (v *Viewer) route(w http.ResponseWriter, r *http.Request, route string) {
	method := http.MethodGet
	if route == "command" {
		method = http.MethodPost
	}
	switch {
	case v.feed.isClosed():
		http.Error(w, errClosed.Error(), http.StatusServiceUnavailable)
	case r.Method != method:
		w.Header().Set("Allow", method)
		http.Error(w, "this route takes "+method, http.StatusMethodNotAllowed)
	case route == "events":
		v.stream(w, r)
	case route == "command":
		v.serveCommand(w, r)
	case route == "agents":
		v.serveAgents(w, r)
	case route == "source":
		v.serveSource(w, r)
	case route == "failure":
		v.serveFailure(w, r)
	case route == "":
		serveAsset(w, r, "index.html")
	default:
		serveAsset(w, r, route)
	}
}

// serveAsset names the types itself, as some systems' own tables have scripts as plain text.
func serveAsset(w http.ResponseWriter, r *http.Request, name string) {
	content, err := assets.ReadFile("assets/" + name)
	if err != nil {
		http.NotFound(w, r)
		return
	}
	types := map[string]string{".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
	w.Header().Set("Content-Type", types[path.Ext(name)]+"; charset=utf-8")
	_, _ = w.Write(content) // the browser has left
}

func serveJSON[T any](w http.ResponseWriter, data T) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(data) // the browser has left
}
