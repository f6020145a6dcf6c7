package view

import (
	"context"
	"io/fs"
	"net"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
)

func cancelled(r *http.Request) *http.Request {
	ctx, cancel := context.WithCancel(r.Context())
	cancel()
	return r.WithContext(ctx)
}

func get(h http.Handler, r *http.Request) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	h.ServeHTTP(w, r)
	return w
}

func TestEveryRouteNeedsTheToken(t *testing.T) {
	r, other := newRig(t, sentry, 1, Options{}), newRig(t, sentry, 1, Options{})
	token := r.access.token
	for _, folder := range []string{"/", "//", "/" + other.Path(), "/" + token[1:] + "/", "/" + token + "x/", "/" + token + "/x/", "/%00/"} {
		for _, route := range []string{"", "main.js", "events", "command", "agents", "source", "failure", "?token=" + token} {
			if w := get(r, httptest.NewRequest("GET", "http://localhost"+folder+route, nil)); w.Code != http.StatusForbidden {
				t.Errorf("%s%s gives %d", folder, route, w.Code)
			} else if strings.Contains(w.Body.String(), token) {
				t.Errorf("%s%s tells the token", folder, route)
			}
		}
	}
}

func TestAForeignHostOrOriginIsRefused(t *testing.T) {
	r := newRig(t, sentry, 1, Options{Hosts: []string{"Devkit.example"}})
	for _, c := range []struct {
		host, origin string
		status       int
	}{
		{"localhost:80", "", 200}, {"127.0.0.1:9", "http://127.0.0.1:9", 200}, {"[::1]:9", "", 200}, {"192.0.2.7:9", "", 200},
		{"devkit.example:9", "https://devkit.example:9", 200}, {"localhost:9", "https://devkit.example", 200},
		{"", "", 403}, {"other.example", "", 403}, {"localhost.other.example", "", 403}, {"192.0.2.8:9", "", 403},
		{"other.example", "http://other.example", 403}, {"localhost:9", "http://other.example", 403},
		{"localhost:9", "http://localhost:10", 403}, {"localhost:9", "null", 403}, {"localhost:9", "file://localhost:9", 403},
	} {
		request := httptest.NewRequest("GET", r.url, nil)
		request = request.WithContext(context.WithValue(request.Context(), http.LocalAddrContextKey, &net.TCPAddr{IP: net.IPv4(192, 0, 2, 7)}))
		if request.Host = c.host; c.origin != "" {
			request.Header.Set("Origin", c.origin)
		}
		if w := get(r, request); w.Code != c.status || !strings.HasPrefix(w.Header().Get("Content-Security-Policy"), "default-src 'none'") {
			t.Errorf("%+v gives %d", c, w.Code)
		}
	}
}

func TestThePageWorksBelowAnyPrefixWithAnyToken(t *testing.T) {
	r := newRig(t, sentry, 1, Options{Token: "a/b c:é?"})
	for _, h := range []http.Handler{r, http.StripPrefix("/debug", r), http.StripPrefix("/debug/", r)} {
		url := "http://localhost/debug/" + r.Path()
		for route, kind := range map[string]string{"": "text/html", "main.js": "text/javascript", "page.css": "text/css"} {
			if w := get(h, httptest.NewRequest("GET", url+route, nil)); w.Code != 200 || !strings.HasPrefix(w.Header().Get("Content-Type"), kind) {
				t.Errorf("%q gives %d %s", route, w.Code, w.Header())
			}
		}
		if w := get(h, httptest.NewRequest("GET", strings.TrimSuffix(url, "/"), nil)); w.Header().Get("Location") != "./"+r.Path() {
			t.Errorf("without its slash it gives %d %s", w.Code, w.Header())
		}
	}
}

func TestBadRequestsAreRefusedWithTheirReason(t *testing.T) {
	r := watched(t, 1)
	for _, c := range []struct {
		route, body string
		status      int
		reason      string
	}{
		{"command", `pause`, 400, "one JSON object"},
		{"command", `{"do": "pause"} {}`, 400, "something follows"},
		{"command", `{"do": "pause", "sped": 1}`, 400, "sped"},
		{"command", `{"do": "jump"}`, 400, "not one of"},
		{"command", `{"do": "speed"}`, 400, "from 0.015625 to 16"},
		{"command", `{"do": "pick", "agent": 2}`, 400, "no agent 2"},
		{"command", `{"do": "break", "tree": 1, "node": -1}`, 400, "no node -1"},
		{"command", `{"do": "break", "tree": 1, "on": ["tick"]}`, 400, "not one of"},
		{"command", `{"do": "send", "agent": 1}`, 400, "name is missing"},
		{"command", `{"do": "set", "agent": 1, "name": "total"}`, 400, "expected a value"},
		{"command", `{"do": "set", "agent": 1, "name": "total", "value": "os.exit()"}`, 400, "expected a value"},
		{"command", `{"do": "set", "agent": 1, "name": "total", "value": "{ function }"}`, 400, "not data"},
		{"command", `{"do": "set", "value": "` + strings.Repeat("1", maxCommandBytes) + `"}`, 413, "at most"},
		{"command", `{"do": "seek", "update": 1}`, 400, "only a replay"},
		{"failure?id=1", "", 400, "no such error"},
		{"command", "", 405, "POST"},
		{"events", "{}", 405, "GET"},
		{"agents?from=x", "", 400, "whole number"},
		{"agents?running=7", "", 400, "no node 7"},
		{"source?file=../main.lua", "", 400, "no file"},
		{"source?file=main.lua&line=-1", "", 400, "whole number"},
		{"viewer.go", "", 404, ""},
	} {
		method := map[bool]string{true: "GET", false: "POST"}[c.body == ""]
		if status, reply := r.request(method, c.route, c.body); status != c.status || !strings.Contains(reply, c.reason) {
			t.Errorf("%s %.80s gives %d %s", c.route, c.body, status, reply)
		}
	}
	if r.frame() != 1 || r.last().key("total").Value != "2" {
		t.Errorf("the game was changed: %+v", r.last())
	}
}

func TestAReadOnlyViewTakesNoEditsAndNoViewTakesCommandsWithoutABrowser(t *testing.T) {
	r := newRig(t, sentry, 1, Options{ReadOnly: true})
	if status, _ := r.request("POST", "command", `{"do": "pause"}`); status != http.StatusConflict {
		t.Errorf("a pause without a stream gives %d", status)
	}
	r.connect()
	r.frame()
	r.do(`{"do": "pause"}`)
	for _, do := range []string{"set", "send"} {
		if status, _ := r.request("POST", "command", `{"do": "`+do+`", "agent": 1, "name": "x", "value": "1"}`); status != http.StatusForbidden {
			t.Errorf("%s gives %d", do, status)
		}
	}
}

func TestServeBindsToLoopbackAndCloseEndsItsStreams(t *testing.T) {
	for _, addr := range []string{"", "0", ":0"} {
		r := newRig(t, sentry, 1, Options{})
		url, err := r.Serve(addr)
		if err != nil || !regexp.MustCompile(`^http://127\.0\.0\.1:\d+/[0-9a-f]{32}/$`).MatchString(url) {
			t.Fatalf("%q gives %s, %v", addr, url, err)
		}
		if _, err := r.Serve(strings.Split(url, "/")[2]); err == nil {
			t.Error("a port was taken twice")
		}
		lines, _ := openStream(t, url)
		r.Close()
		for lines.Scan() {
			continue
		}
		status, _ := r.request("GET", "", "")
		if _, err := r.Serve(""); err == nil || status != http.StatusServiceUnavailable {
			t.Errorf("a closed viewer gives %d and %v", status, err)
		}
	}
}

func TestThePageMakesNoMarkupAndNamesNoOtherSite(t *testing.T) {
	forbidden := regexp.MustCompile(`innerHTML|outerHTML|insertAdjacentHTML|document\.write|eval\(|https?://`)
	names, _ := fs.Glob(assets, "assets/*.[jch][st]*")
	for _, name := range names {
		if text, _ := assets.ReadFile(name); forbidden.Match(text) {
			t.Errorf("%s has %s", name, forbidden.Find(text))
		}
	}
	if len(names) < 20 {
		t.Errorf("only %v were read", names)
	}
}
